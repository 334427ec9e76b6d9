"""The sizes at which a cell can be drawn, and what each has room to say."""

from enum import IntEnum
from math import ceil
from typing import NamedTuple


class Detail(IntEnum):
    """Each includes those before it."""

    COLOUR = 0
    ARROW = 1
    NUMBERS = 2  # the value and the visits
    WEDGES = 3  # each action's Q


class Zoom(NamedTuple):
    """The distance from one cell to the next. It includes the gap to the left of a tile, and above it."""

    width: int
    height: int  # 0: half a line, so that a cell is one pixel
    stride: int = 1  # more than 1: only every so-many cells are drawn

    @property
    def detail(self) -> Detail:
        if not self.height:
            return Detail.COLOUR
        if self.width < 5:
            return Detail.ARROW
        return Detail.WEDGES if self.width >= 12 and self.height >= 5 else Detail.NUMBERS

    @property
    def pixel_rows(self) -> int:
        return 2 * self.height or 1

    @property
    def column_gap(self) -> int:
        return 1 if self.height >= 2 else 0

    @property
    def row_gap(self) -> int:
        """In pixels. It spoils the top line for text, so two lines of numbers leave no room for one."""
        return 1 if self.height >= 3 or (self.height == 2 and self.detail == Detail.ARROW) else 0

    @property
    def tile_width(self) -> int:
        return self.width - self.column_gap

    @property
    def text_lines(self) -> int:
        return self.height - self.row_gap

    @property
    def lane(self) -> tuple[int, int]:
        """Where in a cell, across and down, paths meet. They keep off the values' line, where a dash would
        read as a minus sign."""
        middle = self.column_gap + self.tile_width // 2
        if self.detail == Detail.WEDGES:
            return middle, self.height // 2 + 1
        if self.detail == Detail.NUMBERS and self.text_lines == 2:
            return self.column_gap, self.height - 1
        return middle, self.height // 2

    @property
    def merit(self) -> tuple[float, ...]:
        """For choosing among zooms: more detail, then gaps between rows, and then more area."""
        return self.detail, self.row_gap, self.width * self.pixel_rows / self.stride**2

    def size(self, rows: int, columns: int) -> tuple[int, int]:
        """The width and height, on screen, of a map."""
        rows, columns = ceil(rows / self.stride), ceil(columns / self.stride)
        return columns * self.width + self.column_gap, ceil(rows * self.pixel_rows / 2)


PIXEL, ARROWS_ONLY = Zoom(1, 0), Zoom(2, 1)
_SMALL = (*(Zoom(1, 0, stride) for stride in (32, 16, 8, 4, 2, 1)), ARROWS_ONLY, Zoom(3, 1), Zoom(4, 2))
# A character is twice as tall as it is wide, so these are all roughly square.
_LARGE = [
    Zoom(width, height)
    for height in range(2, 17)
    for width in range(max(ceil(1.6 * height), 5), min(int(2.4 * height) + 3, 3 * height + 2))
]
ZOOMS = tuple(sorted([*_SMALL, *_LARGE], key=lambda zoom: zoom.merit))
# Those that the zoom keys step through.
STEPS = (*_SMALL, Zoom(6, 2), Zoom(6, 3), Zoom(9, 4), Zoom(13, 6), Zoom(18, 9), Zoom(28, 14))


def fitting_zoom(shape: tuple[int, ...], width: int, height: int, least: Zoom = ZOOMS[0]) -> Zoom:
    """The best zoom at which a map of this shape fits whole, or else `least`."""
    for zoom in reversed(ZOOMS[ZOOMS.index(least) :]):
        wide, high = zoom.size(*shape)
        if wide <= width and high <= height:
            return zoom
    return least


def readable_zoom(shape: tuple[int, ...], width: int, height: int, in_colour: bool) -> Zoom:
    """The same, but a map that nearly fits with its arrows is better scrolled than shrunk to bare colour."""
    wide, high = ARROWS_ONLY.size(*shape)
    nearly_fits = wide <= 1.3 * width and high <= 1.3 * height
    return fitting_zoom(shape, width, height, ARROWS_ONLY if nearly_fits or not in_colour else PIXEL)


def stepped(zoom: Zoom, inwards: bool) -> Zoom:
    """The next of `STEPS`, or the same zoom if there is none."""
    if inwards:
        return next((step for step in STEPS if step.merit > zoom.merit), zoom)
    return next((step for step in reversed(STEPS) if step.merit < zoom.merit), zoom)
