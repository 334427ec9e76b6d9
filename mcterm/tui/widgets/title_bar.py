"""The top line: what this is, how far it has got, and what it is doing."""

from rich.segment import Segment

from mcterm.render.palette import SKY, chip, width_of
from mcterm.support.text import printable
from mcterm.tui.widgets.panel import Panel, clipped


class TitleBar(Panel):
    def show(
        self, name: str, detail: str = "", progress: str = "", status: str = "", colour: str = SKY
    ) -> None:
        palette = self.palette
        right = (
            [palette(f" {progress}  "), Segment(f" {status} ", chip(colour))]
            if status
            else [palette(f" {progress} ")]
        )
        room = self.box.width - width_of(right) - 1
        left = [palette(" " + clipped(printable(name), room), bold=True)]
        room -= width_of(left) + 2
        if detail and room > 5:
            left.append(palette(" · " + clipped(printable(detail), room), "faint"))
        self.put([self.apart(left, right)])
