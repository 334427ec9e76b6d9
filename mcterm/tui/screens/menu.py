"""A short list to choose from."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from mcterm.support.text import printable
from mcterm.tui.screens.dialog import Dialog

Choice = tuple[str, str, Callable[[], object]]  # its name, what it means, and what it does


def two_columns(rows: Sequence[tuple[str, str]]) -> list[Text]:
    """Options that are each a name and a remark."""
    width = max(len(name) for name, _ in rows) + 2
    return [Text.assemble((printable(name).ljust(width), "bold"), printable(remark)) for name, remark in rows]


class Menu(Dialog):
    """A choice may return a function, which is called once the menu has closed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "app.pop_screen")]

    def __init__(self, title: str, introduction: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self._title, self._introduction, self._choices = title, introduction, choices

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = self._title, "enter chooses · esc cancels"
            yield Static(printable(self._introduction) + "\n", markup=False)
            yield OptionList(*two_columns([choice[:2] for choice in self._choices]))
            yield self.problem

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._choices[event.option_index][2])
