"""The parts of a map that move by themselves: wind, and ripples on water."""

import numpy as np

from mcterm.render.board.terrain import RIPPLE, WATER, Scenery
from mcterm.render.board.window import Window
from mcterm.render.canvas import Canvas
from mcterm.render.palette import Line, Palette
from mcterm.worlds.board import Terrain

CHANGES_PER_SECOND = 5
_GUST_SPACING = 4  # half the lines from one to the next, in a wind of 1
_STREAM_SPACING = 9  # columns


def has_weather(window: Window, scenery: Scenery) -> bool:
    return bool(window.zoom.height) and (any(window.terrain.wind) or scenery.is_icy)


def draw_weather(canvas: Canvas, window: Window, scenery: Scenery, tick: int) -> None:
    """`tick` counts the changes so far. Nothing that is written on the canvas is covered."""
    if any(window.terrain.wind):
        _wind(canvas, window, tick)
    if scenery.is_icy and window.zoom.row_gap:
        _ripples(canvas, tick)


def _wind(canvas: Canvas, window: Window, tick: int) -> None:
    """Gusts travel along each windy column: the stronger, the denser and the faster."""
    lines, zoom = np.arange(canvas.height), window.zoom
    for index, column in enumerate(window.columns):
        wind = window.terrain.wind[column]
        if not wind:
            continue
        is_strong = abs(wind) > 1
        spacing = _GUST_SPACING // 2 if is_strong else _GUST_SPACING
        travelled = np.sign(wind) * (tick if is_strong else tick // 2)
        for across in range(0, zoom.width, _STREAM_SPACING):
            x = index * zoom.width + across
            is_free = np.isin(canvas.glyphs[:, x], (0, ord("│")))
            is_in_gust = (lines + travelled + column + across) % (2 * spacing) < 2
            heads = lines[is_in_gust & is_free & ~np.roll(is_in_gust, np.sign(wind))]
            canvas.scatter((lines[is_in_gust & is_free], x), "╎", canvas.palette.slip)
            if zoom.row_gap:  # or it would stand between two numbers
                canvas.scatter((heads, x), "^" if wind > 0 else "v", canvas.palette.slip)


def lines_below(terrain: Terrain) -> int:
    """Those that `wind_scale` takes."""
    return 1 if any(terrain.wind) else 0


def wind_scale(window: Window, palette: Palette) -> list[Line]:
    """Under each column, how far its wind blows."""
    zoom = window.zoom
    if not (any(window.terrain.wind) and zoom.height):
        return []
    labels = []
    for column in window.columns:
        wind = window.terrain.wind[column]
        gust = f"{'^' if wind > 0 else 'v'}{abs(wind)}" if wind else ""
        worded = f"wind {gust}" if gust and zoom.tile_width >= 8 else gust[: zoom.tile_width]
        labels.append(worded.center(zoom.tile_width).rjust(zoom.width))
    return [[palette("".join(labels).ljust(window.size[0]), "slip")]]


def _ripples(canvas: Canvas, tick: int) -> None:
    is_open_water = (canvas.pixels[0::2] == WATER) & (canvas.pixels[1::2] == WATER) & (canvas.glyphs == 0)
    lines, columns = np.nonzero(is_open_water)
    is_crest = (columns + 3 * lines + tick // 2) % 7 < 2
    canvas.scatter((lines[is_crest], columns[is_crest]), "~", RIPPLE)
