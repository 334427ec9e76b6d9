"""The card at the end of a match or a drill: how all of it went, and what to do next."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from mcterm.render.palette import Line, Palette
from mcterm.support.text import printable
from mcterm.tui.screens.dialog import Dialog
from mcterm.tui.screens.menu import Choice, two_columns
from mcterm.tui.theme import as_text, palette_of

Summary = Callable[[int, int, Palette], list[Line]]  # for a width and a height
_WIDEST, _FRAME_WIDTH, _FRAME_HEIGHT = 78, 6, 3


class ResultCard(Dialog):
    DEFAULT_CSS = """
    ResultCard #result {
        margin: 0 1 1 1;
        text-wrap: nowrap;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.pop_screen"), Binding("q", "app.quit")]

    def __init__(self, title: str, summary: Summary, choices: Sequence[Choice]) -> None:
        """A choice is acted on once the card has closed."""
        super().__init__()
        self._title, self._summary, self._choices = title, summary, choices
        self._result = Static(id="result")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Text(printable(self._title))
            dialog.border_subtitle = "enter chooses · esc closes"
            yield self._result
            yield OptionList(*two_columns([choice[:2] for choice in self._choices]))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        width = min(self.app.size.width, _WIDEST) - _FRAME_WIDTH
        height = self.app.size.height - _FRAME_HEIGHT - len(self._choices)
        lines = self._summary(max(width, 40), height, palette_of(self.app))
        self._result.update(as_text(lines))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        _, _, act = self._choices[event.option_index]
        self.answer(lambda: act)
