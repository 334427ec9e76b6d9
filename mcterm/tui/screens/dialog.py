"""What the dialogs that take an answer have in common."""

from collections.abc import Callable

from textual.screen import ModalScreen
from textual.widgets import Static

from mcterm.support.errors import McTermError
from mcterm.support.text import printable


class Dialog(ModalScreen[None]):
    """It composes `problem` wherever it wants a refusal to be shown."""

    def __init__(self) -> None:
        super().__init__()
        self.problem = Static(id="problem", markup=False)

    def answer(self, accept: Callable[[], object]) -> None:
        """Close, unless `accept` refuses. If it returns a function, that is called once this has closed."""
        if self.app.screen is not self:  # a second press came before the first had closed it
            return
        try:
            afterwards = accept()
        except McTermError as error:
            self.problem.update(printable(error))
            return
        self.app.pop_screen()
        if callable(afterwards):
            afterwards()
