"""A world and its panels. The world gets its best size, and as many panels as fit share the rest."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.containers import Container
from textual.geometry import Size
from textual.widget import Widget

_STRIP_HEIGHT, _BAND_HEIGHT = 7, 14
_COLUMN_WIDTHS, _SIDEBAR_WIDTH = (28, 38), 60
_ESSENTIAL_PANELS = 3  # those after them are shown only if they can be comfortable
_COMFORT = 1.12


class Fit(NamedTuple):
    """How a world would be drawn in some room."""

    width: int
    height: int
    detail: tuple[float, ...]  # more of it matters more than size, or than room for the panels


class Room(NamedTuple):
    """What a panel needs, with its frame."""

    width: int
    height: int
    most_height: int = 1000


class Stage(Container):
    """The panels go below the world in a `strip` or a taller `band`, or beside it in a `column` or a wider
    `sidebar`. Where there is room across that direction, the two panels of the pair share one place."""

    def __init__(self, world: Widget, pair: Sequence[Widget], *others: Widget) -> None:
        self._world, self._pair = world, Container(*pair, id="pair")
        self._paired, self._others = list(pair), list(others)
        self._panels = Container(self._pair, *others, id="panels")
        self._arranged: object = None
        super().__init__(world, self._panels)

    def add_panel(self, panel: Widget) -> None:
        self._others.append(panel)
        self._panels.mount(panel)

    def lay_out(self, size: Size, fit: Callable[[int, int], Fit], wanted: dict[Widget, Room]) -> None:
        """`wanted` has the most important panel first."""
        shape, world_size = choose_shape(size, fit)
        if self._arranged == (arrangement := (size, shape, world_size, list(wanted.items()))):
            return
        self._arranged = arrangement
        self.set_classes(f"-{shape}")
        self._world.styles.width, self._world.styles.height = world_size
        is_below = shape in ("strip", "band")
        length = size.width if is_below else size.height
        shown = self._those_that_fit(wanted, length, shape)
        for panel in (*self._paired, *self._others):
            panel.display = panel in shown
        paired = {panel: room for panel, room in shown.items() if panel in self._paired}
        self._pair.display = bool(paired)
        for panel, room in shown.items():
            is_in_a_row = shape in ("strip", "sidebar") if panel in paired else is_below
            _share(panel, room, is_in_a_row)
        if paired:
            _share(self._pair, _room_of_pair(list(paired.values()), shape), is_below)

    def _those_that_fit(self, wanted: dict[Widget, Room], length: int, shape: str) -> dict[Widget, Room]:
        shown: dict[Widget, Room] = {}
        for panel, room in wanted.items():
            trial = shown | {panel: room}
            paired = [room for panel, room in trial.items() if panel in self._paired]
            rooms = [room for panel, room in trial.items() if panel not in self._paired]
            rooms += [_room_of_pair(paired, shape)] if paired else []
            needs = [room.width if shape in ("strip", "band") else room.height for room in rooms]
            if sum(needs) * (_COMFORT if len(trial) > _ESSENTIAL_PANELS else 1) <= length:
                shown = trial
        return shown


def choose_shape(size: Size, fit: Callable[[int, int], Fit]) -> tuple[str, Size]:
    """The panels' shape and the world's size. Detail counts first, then roomy panels, then a large world."""
    choices = []
    for least in (_STRIP_HEIGHT, _BAND_HEIGHT):
        room = size.height - least
        found = fit(size.width, max(room, 1))
        height = min(found.height + (2 if room >= found.height + 4 else 0), room)
        shape = "band" if size.height - height >= _BAND_HEIGHT else "strip"
        is_whole = found.height <= room
        merit = is_whole, found.detail, shape == "band", found.width * found.height
        choices.append((merit, shape, Size(size.width, height)))
    for least in (*_COLUMN_WIDTHS, _SIDEBAR_WIDTH):
        room = size.width - least
        found = fit(max(room, 1), size.height)
        width = min(found.width + 2, room)
        shape = "sidebar" if size.width - width >= _SIDEBAR_WIDTH else "column"
        is_roomy = size.width - width >= _COLUMN_WIDTHS[-1]
        merit = found.width <= room, found.detail, is_roomy, found.width * found.height
        choices.append((merit, shape, Size(width, size.height)))
    _, shape, world_size = max(choices, key=lambda choice: choice[0])
    return shape, world_size


def _room_of_pair(rooms: list[Room], shape: str) -> Room:
    widths, heights, most_heights = zip(*rooms, strict=True)
    if shape in ("strip", "sidebar"):
        return Room(sum(widths), max(heights), max(most_heights))
    return Room(max(widths), sum(heights), sum(most_heights))


def _share(panel: Widget, room: Room, is_in_a_row: bool) -> None:
    """Its share of the spare room is in proportion to its need."""
    styles = panel.styles
    if is_in_a_row:
        styles.width, styles.height = f"{room.width}fr", "100%"
        styles.min_height = styles.max_height = None
    else:
        styles.width, styles.height = "100%", f"{room.height}fr"
        styles.min_height, styles.max_height = room.height, room.most_height
