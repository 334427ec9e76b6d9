"""A question with a typed answer. A refused answer stays, to be corrected."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, Static

from mcterm.support.errors import InputError
from mcterm.support.files import as_path
from mcterm.support.text import printable
from mcterm.tui.screens.dialog import Dialog


class Prompt(Dialog):
    """`accept` may return a function, which is called once the prompt has closed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel")]

    def __init__(self, question: str, initial: str, accept: Callable[[str], object]) -> None:
        super().__init__()
        self._question, self._initial, self._accept = question, initial, accept

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_subtitle = "enter accepts · esc cancels"
            yield Static(printable(self._question), markup=False)
            yield Input(printable(self._initial), select_on_focus=not self._initial.endswith("="))
            yield self.problem

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(lambda: self._accept(event.value.strip()))

    def action_cancel(self) -> None:
        self.app.pop_screen()


def confirm_overwrite(suffix: str, write: Callable[[Path], object]) -> Callable[[str], object]:
    """Accepts a file's name, and asks once more before replacing a file."""
    warned: list[Path] = []

    def accept(text: str) -> object:
        path = as_path(text)
        if not path.name:
            raise InputError("Give a file's name.")
        path = path if path.suffix else path.with_name(path.name + suffix)
        if os.path.lexists(path) and warned != [path]:
            warned[:] = [path]
            raise InputError(f"{path} exists. Press enter again to replace it.")
        return write(path)

    return accept
