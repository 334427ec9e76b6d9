"""A screen's keys, and what its symbols mean."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

_EVERYWHERE = [("ctrl+p", "Search these commands"), ("ctrl+t", "Light or dark")]
_COLUMN = 36


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter,space", "app.pop_screen")]

    def __init__(self, about: str, keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self._about, self._keys = about, keys + _EVERYWHERE

    def compose(self) -> ComposeResult:
        entries = [
            Text.assemble((f"{keys:>6} ", "bold"), meaning.ljust(_COLUMN - 7)) for keys, meaning in self._keys
        ]
        half = -(-len(entries) // 2)
        rows = [Text("").join(entries[row::half]) for row in range(half)]
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "↓ scrolls to more · esc closes"
            yield Static(Text("\n").join(rows))
            yield Static("\n" + self._about, markup=False)
