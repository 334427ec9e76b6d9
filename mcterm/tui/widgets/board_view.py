"""A map that zooms, scrolls and follows a cell."""

from collections.abc import Callable

from textual import events

from mcterm.render.board import ZOOMS, Overlay, draw_board
from mcterm.render.cell import Zoom
from mcterm.render.palette import Scale
from mcterm.render.picture import Picture
from mcterm.tui.layout import board_zoom
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level

_WHEEL_CELLS = 3


class BoardView(Panel):
    def __init__(self, clicked: Callable[[int], None] | None = None, drags: bool = False) -> None:
        super().__init__()
        self.rows = self.columns = range(0)  # the window
        self._clicked, self._drags = clicked, drags
        self._chosen_zoom: Zoom | None = None
        self._zoom = ZOOMS[0]
        self._shape = self._margins = (0, 0)
        self._corner = [0, 0]
        self._following = True

    def zoom_by(self, steps: int) -> None:
        self._chosen_zoom = ZOOMS[min(max(ZOOMS.index(self._zoom) + steps, 0), len(ZOOMS) - 1)]
        self._following = True

    def follow(self) -> None:
        self._following = True

    @property
    def window_text(self) -> str:
        """Which part of the map is in sight, if not all of it."""
        rows, columns = self.rows, self.columns
        if (len(rows), len(columns)) == self._shape or not rows:
            return ""
        return f"({rows[0]},{columns[0]})…({rows[-1]},{columns[-1]})"

    def show(self, picture: Picture, overlay: Overlay, focus: int) -> Scale:
        self._frame(picture.level, focus)
        lines, scale = draw_board(picture, self._zoom, self.palette, overlay, self.rows, self.columns)
        left, top = self._margins
        indent = self.palette(" " * left)
        self.put([[] for _ in range(top)] + [[indent, *line] for line in lines])
        return scale

    def _frame(self, level: Level, focus: int) -> None:
        assert level.board
        width, height = self.box.size
        zoom = self._chosen_zoom or board_zoom(level, width, height)
        self._zoom = zoom = Zoom(2, 1) if self.app.no_color and not zoom.height else zoom
        self._shape = level.board.terrain.height, level.board.terrain.width
        fits = (height // zoom.height if zoom.height else 2 * height), width // zoom.width
        window = []
        for axis, place in enumerate(divmod(focus, self._shape[1])):
            span, first = min(max(fits[axis], 1) * zoom.stride, self._shape[axis]), self._corner[axis]
            if self._following:
                first = min(max(first, place + span // 4 + 1 - span), place - span // 4)
            self._corner[axis] = first = min(max(first, 0), self._shape[axis] - span)
            window.append(range(first, first + span))
        self.rows, self.columns = window
        wide, high = zoom.size(len(self.rows), len(self.columns))
        self._margins = max(width - wide, 0) // 2, max(height - high, 0) // 2

    def _press(self, event: events.MouseEvent) -> None:
        zoom, x, y = self._zoom, event.x - self._margins[0], event.y - self._margins[1]
        row, column = (
            (y // zoom.height if zoom.height else 2 * y) * zoom.stride,
            x // zoom.width * zoom.stride,
        )
        if self._clicked and 0 <= row < len(self.rows) and 0 <= column < len(self.columns):
            self._following = False  # or the map would slide from under the pointer
            self._clicked(self.rows[row] * self._shape[1] + self.columns[column])

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._press(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drags and event.button:
            self._press(event)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(int(event.shift or event.ctrl), 1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(int(event.shift or event.ctrl), -1)

    def on_mouse_scroll_right(self) -> None:
        self._wheel(1, 1)

    def on_mouse_scroll_left(self) -> None:
        self._wheel(1, -1)

    def _wheel(self, axis: int, way: int) -> None:
        self._following = False
        self._corner[axis] += way * self._zoom.stride * (_WHEEL_CELLS if self._zoom.height < 2 else 1)
        self.changed()
