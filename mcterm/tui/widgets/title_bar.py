"""The top line: what this is, how far it has got, and what it is doing."""

from dataclasses import replace
from functools import cache

from mcterm.render.palette import Palette, clipped, width_of
from mcterm.support.text import printable
from mcterm.tui.widgets.panel import Panel


@cache
def _on_the_bar(palette: Palette) -> Palette:
    return replace(palette, ground=palette.bar)


class TitleBar(Panel):
    def show(
        self, name: str, detail: str = "", progress: str = "", status: str = "", colour: str = "good"
    ) -> None:
        palette = _on_the_bar(self.palette)
        right = [palette(f" {progress}  ")]
        if status:
            right.append(palette.chip(f" {status} ", palette.colour(colour)))
        room = self.room.width - width_of(right)
        left = [palette(" " + clipped(printable(name), room - 1), bold=True)]
        if width_of(left) + 8 < room:
            left.append(palette("  " + clipped(printable(detail), room - width_of(left) - 2), "faint"))
        self.put([[*left, palette(" " * (room - width_of(left))), *right]])
