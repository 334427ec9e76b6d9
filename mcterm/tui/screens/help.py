"""How to read the picture, then the keys by task, and then the words."""

from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from mcterm.render.drawings import drawing_of
from mcterm.render.views import VIEWS
from mcterm.tui.glossary import TERMS
from mcterm.tui.keys import KeysByTask
from mcterm.tui.theme import palette_of
from mcterm.worlds.level import Level


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter,space", "app.pop_screen")]

    def __init__(self, about: str, level: Level | None, keys: KeysByTask) -> None:
        super().__init__()
        self._about, self._level, self._keys = about, level, keys

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = (
                "Help",
                "↓ or pgdn for the keys and words · esc closes",
            )
            yield Static(self._about, markup=False)
            if self._level:
                yield from self._section("How to read the picture", self._picture(self._level))
            for task, bindings in self._keys.items():
                yield from self._section(f"Keys: {task.lower()}", _keys_table(bindings))
            if self._level:
                yield from self._section(
                    "Views", _table({name: view.meaning for name, view in VIEWS.items()})
                )
                yield from self._section("Words", _table(TERMS))

    def _section(self, title: str, body: Table) -> ComposeResult:
        yield Static(Text("\n" + title), classes="section")
        yield Static(body)

    def _picture(self, level: Level) -> Table:
        table = Table.grid(padding=(0, 2))
        table.add_column(justify="right", no_wrap=True)
        for sample, meaning in drawing_of(level).picture_key(palette_of(self.app)):
            table.add_row(Text.assemble(*((part.text, part.style or "") for part in sample)), Text(meaning))
        return table


def _table(meanings: dict[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", justify="right", max_width=12)
    for term, meaning in meanings.items():
        table.add_row(Text(term), Text(meaning))
    return table


def _keys_table(bindings: list[Binding]) -> Table:
    """In two columns."""
    entries = [
        (Text(binding.key_display or "", "bold"), Text(binding.tooltip))
        for binding in bindings
        if binding.tooltip
    ]
    table, half = Table.grid(padding=(0, 1)), (len(entries) + 1) // 2
    for _ in range(2):
        table.add_column(justify="right", width=6)
        table.add_column(width=28)
    for row in range(half):
        table.add_row(*(text for entry in entries[row::half] for text in entry))
    return table
