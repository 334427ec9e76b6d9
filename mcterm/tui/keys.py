"""Declaring keys, so that the footer, the help and the command palette can all tell of them."""

from collections.abc import Mapping

from textual.binding import Binding, BindingType

KeysByTask = Mapping[str, list[Binding]]


def key(keys: str, action: str, shown_as: str, meaning: str = "", label: str = "") -> Binding:
    """`meaning` goes in the help and the command palette, and `label` in the footer."""
    return Binding(keys, action, label, show=bool(label), key_display=shown_as, tooltip=meaning)


def arrow_keys(action: str, meaning: str, label: str = "") -> list[Binding]:
    others = [key(way, f"{action}('{way}')", "") for way in ("right", "down", "left")]
    return [key("up", f"{action}('up')", "←↑↓→", meaning, label), *others]


def bindings_of(keys: KeysByTask) -> list[BindingType]:
    return [binding for bindings in keys.values() for binding in bindings]


ZOOM_KEYS = [key("z", "zoom(True)", "z", "Zoom in"), key("Z", "zoom(False)", "Z", "Zoom out")]
EVERYWHERE = {
    "Everywhere": [
        key("question_mark", "help", "?", "Help", "help"),
        key("ctrl+p", "app.command_palette", "ctrl+p", "Search the commands"),
        key("ctrl+t", "app.toggle_theme", "ctrl+t", "Light or dark"),
        key("q", "app.quit", "q", "Quit", "quit"),
    ]
}
