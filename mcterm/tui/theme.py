"""The app's light and dark themes, and the palette that goes with each."""

from typing import Any

from textual.app import App
from textual.theme import Theme

from mcterm.render.palette import DARK, LIGHT, Palette


def palette_of(app: App[Any]) -> Palette:
    return DARK if app.current_theme.dark else LIGHT


def theme_of(palette: Palette) -> Theme:
    return Theme(
        name="mcterm-dark" if palette is DARK else "mcterm-light",
        dark=palette is DARK,
        primary=palette.accent_ink,
        accent=palette.gold_ink,
        error=palette.bad_ink,
        foreground=palette.ink,
        background=palette.ground,
        surface=palette.blank,
    )
