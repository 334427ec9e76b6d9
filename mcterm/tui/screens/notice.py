"""A dialog that is only read, and scrolls if it is long."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from mcterm.render.palette import Line, Palette
from mcterm.tui.theme import as_text, palette_of

_WIDEST, _FRAME_WIDTH = 78, 8


class Notice(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,i,q,enter,space", "app.pop_screen")]

    def __init__(self, title: str, lines: Callable[[int, Palette], list[Line]]) -> None:
        """`lines` is given the width."""
        super().__init__()
        self._title, self._lines, self._body = title, lines, Static()

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = Text(self._title), "↓ scrolls · esc closes"
            yield self._body

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_resize())

    def on_resize(self) -> None:
        width = max(min(self.app.size.width, _WIDEST) - _FRAME_WIDTH, 30)
        self._body.update(as_text(self._lines(width, palette_of(self.app))))
