"""The agent as a character: a walker, or a car with its speed drawn as a vector."""

from math import atan2, floor, pi

import numpy as np

from mcterm.render.board.motion import Mood, Pose, pose_of
from mcterm.render.board.overlay import Actor
from mcterm.render.board.paths import draw_line
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import Zoom
from mcterm.render.canvas import Canvas
from mcterm.render.colours import blend, ink_on
from mcterm.render.palette import BOLD
from mcterm.support.arrays import Ints

_EMPTY, _BODY, _DARK = range(3)
_POINTERS = "▶◢▼◣◀◤▲◥"  # clockwise from the right
_Art = dict[Mood, str]  # rows of pixels, set apart by spaces: # is the body, and o is dark

_FACES = {Mood.STANDING: "•_•", Mood.STEPPING: "•_•", Mood.DAZED: "x_x", Mood.CHEERING: "^_^"}
_SMALL_WALKER: _Art = {
    Mood.STANDING: ".###. #o#o# ##### .#.#.",
    Mood.STEPPING: ".###. #o#o# ##### #...#",
    Mood.DAZED: "..... .###. #o#o# #####",
    Mood.CHEERING: "#...# ##### #o#o# ##### .#.#.",
}
_WALKER: _Art = {
    Mood.STANDING: ".#####. ####### ##o#o## ####### ####### .#...#.",
    Mood.STEPPING: ".#####. ####### ##o#o## ####### ####### ..#.#..",
    Mood.DAZED: "....... .#####. #oo#oo# ####### ###o### #.....#",
    Mood.CHEERING: "#.###.# ##o#o## ####### ##ooo## ###o### .#...#.",
}
_CAR = "..#.. o###o .#o#. .###. o###o"  # pointing up


def draw_actor(canvas: Canvas, window: Window, actor: Actor, progress: float) -> None:
    pose, zoom = pose_of(actor, window.terrain.width, progress), window.zoom
    colour = canvas.palette.colour(actor.colour)
    x, y = window.centre(pose.row, pose.column)
    x += actor.side * max(zoom.tile_width / 4, 0.5)
    if not pose.size:
        return
    if not zoom.height:
        canvas.fill(floor(x), floor(y), 1, 1, colour)
    elif _room(zoom, actor) < 5 or not canvas.palette.in_colour:
        _draw_glyph(canvas, zoom, actor, pose, (x, y))
    else:
        figure = _shrunk(_figure(zoom, actor, pose), pose.size)
        if window.terrain.tile(actor.cell).role == "fog" and progress >= 1:
            colour = blend(colour, canvas.palette.wall, 0.4)
        colours = np.where(figure == _DARK, ink_on(colour), colour)
        rows, columns = figure.shape
        canvas.stamp(floor(x - columns / 2 + 0.5), floor(y - rows / 2 + 0.5), figure != _EMPTY, colours)


def _draw_glyph(canvas: Canvas, zoom: Zoom, actor: Actor, pose: Pose, place: tuple[float, float]) -> None:
    """A face, if there is room for one and colour to tell whose it is."""
    room = max(zoom.tile_width // 2, 1) if actor.side else zoom.tile_width
    text = actor.glyph.center(min(room, 3))
    if room >= 3 and actor.speed is None and canvas.palette.in_colour:
        text = _FACES[pose.mood]
    elif room >= 3 and actor.speed and any(actor.speed) and canvas.palette.in_colour:
        text = f"o{_pointer(actor.speed)}o"
    if pose.size < 0.5:
        text = "·"
    x, y = floor(place[0] - len(text) / 2 + 0.5), floor(place[1] / 2)
    if canvas.contains(x, y):
        canvas.chip(x, y, text, canvas.palette.colour(actor.colour))


def _room(zoom: Zoom, actor: Actor) -> int:
    """The side of the square that it may fill, in pixels."""
    return min(zoom.tile_width // 2 if actor.side else zoom.tile_width, zoom.pixel_rows + 1)


def _figure(zoom: Zoom, actor: Actor, pose: Pose) -> Ints:
    """The largest that leaves room on its tile."""
    room = _room(zoom, actor)
    if actor.speed is not None:
        figure = _pixels(_CAR)
        down, right = actor.speed
        figure = np.rot90(figure, -(round(atan2(right, -down) / (pi / 2)) % 4))
    elif room >= 9:
        figure = _pixels(_WALKER[pose.mood])
        if pose.mood in (Mood.STANDING, Mood.STEPPING):  # its eyes lead the way
            eyes = np.roll(figure == _DARK, pose.looks, axis=(0, 1))
            figure = np.where(eyes, _DARK, figure.clip(_EMPTY, _BODY))
    else:
        figure = _pixels(_SMALL_WALKER[pose.mood])
    scale = max(room // (figure.shape[1] + 4), 1)
    return figure.repeat(scale, axis=0).repeat(scale, axis=1)


def _pixels(art: str) -> Ints:
    return np.array([[".#o".index(mark) for mark in row] for row in art.split()])


def _shrunk(figure: Ints, size: float) -> Ints:
    rows, columns = (
        np.linspace(0, length, max(round(length * size), 1), endpoint=False).astype(np.int64)
        for length in figure.shape
    )
    return figure[np.ix_(rows, columns)]


def draw_speed(canvas: Canvas, window: Window, actor: Actor, progress: float) -> None:
    """A line from a car to where it would be after one more move at its speed."""
    speed = actor.speed
    if not (speed and any(speed) and actor.shows_speed and window.zoom.height):
        return
    pose, colour = pose_of(actor, window.terrain.width, progress), canvas.palette.colour(actor.colour)
    if pose.size < 1:
        return
    down, right = speed
    ends = window.centre(pose.row, pose.column), window.centre(pose.row + down, pose.column + right)
    start, tip = ((floor(x), floor(y / 2)) for x, y in ends)
    draw_line(canvas, start, tip, colour)
    canvas.write(*tip, _pointer(speed), colour, BOLD)


def _pointer(speed: tuple[int, int]) -> str:
    return _POINTERS[round(atan2(*speed) / (pi / 4)) % 8]
