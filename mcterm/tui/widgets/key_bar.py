"""The bottom line: as many of the screen's keys as fit. They can be clicked."""

from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len
from textual import events
from textual.binding import Binding

from mcterm.tui.widgets.panel import Panel


class KeyBar(Panel):
    _ends: Sequence[tuple[int, str]] = ()

    def show(self, bindings: list[Binding]) -> None:
        """The last two always stay."""
        shown = list(bindings)
        widths = [cell_len(f" {binding.key_display} {binding.description} ") for binding in shown]
        while sum(widths) > self.box.width and len(shown) > 2:
            del shown[-3], widths[-3]
        self._ends = list(zip(accumulate(widths), (binding.action for binding in shown), strict=True))
        parts = [
            (
                self.palette(f" {binding.key_display}", "gold", True),
                self.palette(f" {binding.description} ", "faint"),
            )
            for binding in shown
        ]
        self.put([[segment for part in parts for segment in part]])

    async def on_click(self, event: events.Click) -> None:
        if action := next((action for end, action in self._ends if event.x < end), ""):
            await self.app.run_action(action, self.screen)
