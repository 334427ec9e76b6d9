"""The app's light and dark themes, and the palette that goes with each."""

from typing import Any

from rich.text import Text
from textual.app import App
from textual.theme import Theme

from mcterm.render.colours import blend, hex_of, ink_on
from mcterm.render.palette import DARK, LIGHT, MONOCHROME, Line, Palette


def palette_of(app: App[Any]) -> Palette:
    if app.no_color:
        return MONOCHROME
    return DARK if app.current_theme.dark else LIGHT


def theme_name(light: bool) -> str:
    return "mcterm-light" if light else "mcterm-dark"


def theme_of(light: bool) -> Theme:
    palette = LIGHT if light else DARK
    variables = {
        "rule": palette.rule,
        "faint": palette.faint,
        "bar": palette.bar,
        "raised": blend(palette.bar, palette.text, 0.14),
        "on-primary": ink_on(palette.accent),
        "footer-background": palette.bar,
        "footer-key-foreground": palette.accent,
        "footer-description-foreground": palette.text,
        "scrollbar": palette.rule,
        "scrollbar-background": palette.ground,
    }
    return Theme(
        name=theme_name(light),
        dark=not light,
        primary=hex_of(palette.accent),
        error=hex_of(palette.bad),
        foreground=hex_of(palette.text),
        background=hex_of(palette.ground),
        surface=hex_of(palette.bar),
        variables={name: hex_of(colour) for name, colour in variables.items()},
    )


def as_text(lines: list[Line]) -> Text:
    """Styled lines, for a widget of Textual's own."""
    return Text("\n").join(Text.assemble(*((part.text, part.style or "") for part in line)) for line in lines)
