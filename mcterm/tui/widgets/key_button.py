"""A one-line button that does what a key does."""

from rich.text import Text
from textual.widgets import Static


class KeyButton(Static):
    """Textual's own button takes the focus, and with it the space and enter keys."""

    def __init__(self, label: str, key: str, about: str) -> None:
        super().__init__(label, markup=False)
        self._key = key
        self.tooltip = Text(about)

    def relabel(self, label: str) -> None:
        if label != self.content:
            self.update(label, layout=False)

    def on_click(self) -> None:
        self.app.simulate_key(self._key)
