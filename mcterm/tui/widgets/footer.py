"""Textual's footer, with as many whole keys as fit."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

_ALWAYS_LAST = ("help", "quit")


class FittingFooter(Footer):
    def __init__(self, foremost: Callable[[], Sequence[str]]) -> None:
        """`foremost` gives the labels that matter most just now, in order."""
        super().__init__(show_command_palette=False, compact=True)
        self._foremost = foremost

    def compose(self) -> ComposeResult:
        keys = {key.description: key for key in super().compose() if isinstance(key, FooterKey)}
        last = [keys.pop(label) for label in _ALWAYS_LAST if label in keys]
        foremost = [keys.pop(label) for label in self._foremost() if label in keys]
        room = self.app.size.width - sum(map(_width, last))
        for key in (*foremost, *keys.values()):
            room -= _width(key)
            if room >= 0:
                yield key
        yield from last


def _width(key: FooterKey) -> int:
    return cell_len(f"{key.key_display} {key.description}  ")
