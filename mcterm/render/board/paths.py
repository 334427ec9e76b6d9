"""Paths as connected lines. They pass behind a cell's numbers, and leave its colour alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from mcterm.render.board.overlay import Link
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import Detail
from mcterm.render.canvas import Canvas
from mcterm.render.colours import Colour, blend
from mcterm.support.arrays import Ints
from mcterm.worlds.board import STANDING_ROLES

_ARMS = {(0, -1): 1, (1, 0): 2, (0, 1): 4, (-1, 0): 8}  # by the step across and down
# By the set of arms, as a bit mask.
HEAVY, DOUBLE = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋", " ║═╚║║╔╠═╝═╩╗╣╦╬"
_Place = tuple[int, int]


def draw_path(canvas: Canvas, window: Window, links: Sequence[Link], strokes: str = HEAVY) -> None:
    palette = canvas.palette
    arms: dict[_Place, int] = {}
    inks: dict[_Place, Colour] = {}
    for link in links:
        if link.source == link.target or not (window.shows(link.source) or window.shows(link.target)):
            continue
        ink = blend(palette.colour(link.colour), palette.floor, 0.7 * link.fade)
        if not window.zoom.height:
            _in_pixels(canvas, window, link, ink)
        elif link.is_straight:
            draw_line(canvas, window.junction(link.source), window.junction(link.target), ink)
        else:
            ends_at_the_edge = window.terrain.tile(link.target).role not in STANDING_ROLES
            for here, there in _steps(window.junction(link.source), window.junction(link.target)):
                across, down = there[0] - here[0], there[1] - here[1]
                arms[here] = arms.get(here, 0) | _ARMS[across, down]
                inks[here] = ink
                if ends_at_the_edge and window.is_on_tile(link.target, *there):
                    break
                arms[there] = arms.get(there, 0) | _ARMS[-across, -down]
                inks[there] = ink
    visible = [place for place in arms if canvas.contains(*place)]
    if visible:
        x, y = np.array(visible).T
        glyphs = np.array([ord(strokes[arms[place]]) for place in visible])
        _lay(canvas, window, x, y, glyphs, np.array([inks[place] for place in visible]))


def _lay(canvas: Canvas, window: Window, x: Ints, y: Ints, glyphs: Ints, inks: Ints) -> None:
    """An arrow or a count of visits in the lane takes the line's colour, and so carries it on."""
    zoom, there = window.zoom, canvas.glyphs[y, x]
    is_line = ((there >= ord("─")) & (there <= ord("╿"))) | (there == ord("░"))
    is_free = ((there == 0) | is_line) & (canvas.words[y, x] == 0)
    canvas.scatter((y[is_free], x[is_free]), glyphs[is_free], inks[is_free])
    carries = ~is_free & ((y % zoom.height == zoom.lane[1]) | (zoom.detail == Detail.ARROW))
    x, y, inks = x[carries], y[carries], inks[carries]
    canvas.inks[y, x] = blend(inks, canvas.palette.tile_ink, 0.5)
    for row in (2 * y, 2 * y + 1):
        canvas.pixels[row, x] = blend(canvas.pixels[row, x], inks, 0.18)


def _steps(start: _Place, end: _Place) -> Iterator[tuple[_Place, _Place]]:
    """Character by character: across, and then up or down."""
    x, y = start
    while (x, y) != end:
        here = x, y
        if x != end[0]:
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        yield here, (x, y)


def draw_line(canvas: Canvas, start: _Place, end: _Place, ink: Colour) -> None:
    """At any angle, between the middles of two characters."""
    count = 1 + max(2 * abs(end[0] - start[0]), 4 * abs(end[1] - start[1]))
    across = np.linspace(2 * start[0], 2 * end[0], count).round().astype(np.int64)
    down = np.linspace(4 * start[1], 4 * end[1], count).round().astype(np.int64)
    canvas.dots(np.concatenate([across, across + 1]), np.concatenate([down + 1, down + 2]), ink)


def _in_pixels(canvas: Canvas, window: Window, link: Link, ink: Colour) -> None:
    for cell in (link.source, link.target):
        canvas.fill(*window.pixel_corner(*divmod(cell, window.terrain.width)), 1, 1, ink)
