"""One of Blackjack's two charts."""

from collections.abc import Callable

from textual import events

from mcterm.render.cell import Zoom
from mcterm.render.chart import observation_at
from mcterm.render.palette import Line
from mcterm.tui.widgets.panel import Panel


class ChartView(Panel):
    def __init__(self, soft: bool, clicked: Callable[[int], None] | None = None) -> None:
        super().__init__()
        self._soft, self._clicked = soft, clicked
        self._zoom = Zoom(2, 1)

    def show(self, lines: list[Line], zoom: Zoom) -> None:
        self._zoom = zoom
        self.put(lines)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        observation = observation_at(self._soft, self._zoom, event.x, event.y)
        if observation is not None and self._clicked:
            self._clicked(observation)
