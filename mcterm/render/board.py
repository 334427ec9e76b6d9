"""Drawing any window of a map. The work grows with the window, not with the map."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import isnan

import numpy as np
from rich.segment import Segment

from mcterm.render.cell import FOUR_WIDE, TILE_COLOURS, Detail, Face, Mark, Zoom, state_face, tile_face
from mcterm.render.palette import BLACK, WHITE, Line, Palette, Scale, blend, paint
from mcterm.render.picture import Picture
from mcterm.render.views import Cells, Shading, arrows
from mcterm.support.arrays import Bools, Ints
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import STANDING_ROLES, Terrain, Tile
from mcterm.worlds.level import Level

ZOOMS = (
    *(Zoom(1, 0, stride) for stride in (32, 16, 8, 4, 2, 1)),
    *(
        Zoom(2, 1),
        Zoom(3, 1),
        Zoom(4, 2),
        Zoom(5, 2),
        Zoom(6, 2),
        Zoom(7, 2),
        Zoom(6, 3),
        Zoom(7, 3),
        Zoom(9, 3),
    ),
    *(Zoom(FOUR_WIDE, 4), Zoom(13, 4), Zoom(13, 5), Zoom(15, 6), Zoom(19, 8)),
)
SOLID_ARROWS = {"up": "▲", "right": "▶", "down": "▼", "left": "◀"}
KEYPAD = {"7": "up-left", "8": "up", "9": "up-right", "4": "left", "5": "coast", "6": "right"}
KEYPAD |= {"1": "down-left", "2": "down", "3": "down-right"}
_ROLE_TAGS = {"start": "S", "fog": "?"}
_WIND = {1: "⇡", 2: "⇈", -1: "⇣", -2: "⇊", 0: ""}


def fitting_zoom(level: Level, width: int, height: int, least: Zoom = ZOOMS[0]) -> Zoom:
    """The largest zoom at which the whole map fits, or else `least`."""
    assert level.board
    for zoom in reversed(ZOOMS[ZOOMS.index(least) :]):
        wide, high = zoom.size(*level.board.terrain.tiles.shape)
        if wide <= width and high <= height:
            return zoom
    return least


@dataclass
class Overlay:
    """What is drawn over the cells."""

    marks: dict[int, Mark] = field(default_factory=dict)  # by cell
    states: dict[int, int] = field(default_factory=dict)  # by cell: the speed to show, on a racetrack
    selected: int | None = None


def shown_states(picture: Picture, cells: Ints, chosen: Mapping[int, int]) -> Ints:
    """The state that each cell displays: on a racetrack, the chosen speed or else the most visited."""
    assert picture.level.board
    states = picture.level.board.states_at[cells]
    if states.shape[1] == 1:
        return states[:, 0]
    if picture.snapshot:
        merit = picture.snapshot.estimates["visits"][states].sum(axis=2)
    else:
        values = picture.exact.v[states] if picture.exact else 0
        merit = np.where(picture.level.model.reachable[states], values, -1e300)
    usual = states[np.arange(len(cells)), np.where(states >= 0, merit, -np.inf).argmax(axis=1)]
    return np.array(
        [chosen.get(cell, state) for cell, state in zip(cells.tolist(), usual.tolist(), strict=True)]
    )


def draw_board(
    picture: Picture,
    zoom: Zoom,
    palette: Palette,
    overlay: Overlay,
    rows: range | None = None,
    columns: range | None = None,
) -> tuple[list[Line], Scale]:
    level = picture.level
    assert level.board
    terrain = level.board.terrain
    rows, columns = rows or range(terrain.height), columns or range(terrain.width)
    window = np.add.outer(np.array(rows[:: zoom.stride]) * terrain.width, np.array(columns[:: zoom.stride]))
    cells = window.ravel()
    tiles = terrain.tiles.ravel()[cells]
    standing = np.array([tile.role in STANDING_ROLES for tile in terrain.legend])[tiles]
    states = shown_states(picture, cells[standing], overlay.states).astype(np.int64)
    shown, shading = picture.cells(level.model.observations[states])
    if not zoom.height:
        return _pixels(terrain, window, standing, shading, zoom, palette, overlay), shading.scale

    faces, drawn = iter(_faces(picture, cells[standing], shown, shading, zoom, palette)), []
    for cell, tile, stands in zip(cells.tolist(), tiles.tolist(), standing.tolist(), strict=True):
        mark, selected = overlay.marks.get(cell), cell == overlay.selected
        if stands:
            drawn.append(state_face(next(faces), zoom, mark, selected, palette))
        else:
            role, reward = terrain.legend[tile].role, level.board.rewards[tile]
            drawn.append(tile_face(role, reward, zoom, mark, selected, palette))
    across = window.shape[1]
    lines = [
        [segment for face in drawn[first : first + across] for segment in face[line]]
        for first in range(0, len(drawn), across)
        for line in range(zoom.height)
    ]
    return lines, shading.scale


def _faces(
    picture: Picture, cells: Ints, shown: Cells, shading: Shading, zoom: Zoom, palette: Palette
) -> list[Face]:
    """For the cells that an agent can stand in."""
    level = picture.level
    assert level.board
    terrain = level.board.terrain
    # Blank cells are chequered, so that they can be counted. They index the colours from the end.
    grounds = (*shading.scale.colours, palette.blank, blend(palette.blank, palette.wall, 0.12))
    rows, columns = np.divmod(cells, terrain.width)
    shades = np.where(shading.shades < 0, -1 - (rows + columns) % 2, shading.shades).tolist()
    room = 1 if zoom.detail in (Detail.ARROW, Detail.VISITS_BESIDE) else 3
    unvisited = "·" if picture.snapshot or picture.exact else ""
    glyphs = [arrows(level.glyphs, mask, room) if mask else unvisited for mask in shown.greedy.tolist()]
    tags = _tags(terrain, cells, zoom)
    if zoom.detail < Detail.VALUE and shown.better is not None:  # or colour would be the only signal
        tags = ["≠" if better else tag for better, tag in zip(shown.better.tolist(), tags, strict=True)]
    has_compass = zoom.detail == Detail.ALL_Q and len(level.actions) == 4 and shown.better is None

    has_numbers, faces = zoom.detail >= Detail.VALUE, []
    for index, (shade, glyph, tag) in enumerate(zip(shades, glyphs, tags, strict=True)):
        value, visits = _numbers(picture, shown, index, zoom) if has_numbers else ("", "")
        face = Face(grounds[shade], glyph, value, visits, tag=tag, faint=shade < 0)
        faces.append(_with_compass(face, level, shown, index, zoom) if has_compass and value else face)
    return faces


def _tags(terrain: Terrain, cells: Ints, zoom: Zoom) -> list[str]:
    by_tile = [_tag(tile) for tile in terrain.legend]
    tags = [by_tile[tile] for tile in terrain.tiles.ravel()[cells].tolist()]
    if not terrain.wind or zoom.width <= 2:
        return tags
    winds = np.array(terrain.wind).clip(-2, 2)[cells % terrain.width].tolist()
    return [tag or _WIND[wind] for tag, wind in zip(tags, winds, strict=True)]


def _tag(tile: Tile) -> str:
    if tile.role in _ROLE_TAGS:
        return _ROLE_TAGS[tile.role]
    if tile.reward is None:
        return ""
    return "$" if tile.reward > 0 else "!"


def _numbers(picture: Picture, shown: Cells, index: int, zoom: Zoom) -> tuple[str, str]:
    """What a cell says where its value goes, and where its visits go."""
    value, visits = float(shown.value[index]), 0 if shown.visits is None else int(shown.visits[index])
    count = tally(visits) if visits else ""
    if isnan(value):
        return "", count
    if picture.view.shows_counts and zoom.detail == Detail.VALUE:
        return count if len(count) < zoom.width else fitted(visits, 3), count
    text = fitted(value, min(zoom.width - 1, 6 if zoom.width > 7 else 5))
    if shown.better is None:
        return text, count
    return (text, "≠" + arrows(picture.level.glyphs, shown.better[index], 1)) if value else ("", "")


def _with_compass(face: Face, level: Level, shown: Cells, index: int, zoom: Zoom) -> Face:
    """With each action's Q on its own side."""
    actions = [level.actions.index(name) for name in SOLID_ARROWS]
    best = sum(1 << side for side, action in enumerate(actions) if int(shown.greedy[index]) >> action & 1)
    texts = []
    for side, q in enumerate(shown.q[index, actions].tolist()):
        # Beside the arrow there is room for only one long number.
        is_long = side % 2 == 0 or best == 1 << side or zoom.width > 13
        texts.append("·" if isnan(q) else fitted(q, 5 if is_long else 4))
    return face._replace(compass=tuple(texts), best=best)


def _pixels(
    terrain: Terrain,
    window: Ints,
    standing: Bools,
    shading: Shading,
    zoom: Zoom,
    palette: Palette,
    overlay: Overlay,
) -> list[Line]:
    """Each cell as half a character, in one colour."""
    # With no glyphs to help, the usual grey of a wall would be lost among the values.
    own = [TILE_COLOURS.get(tile.role, BLACK) for tile in terrain.legend]
    colours = [blend(palette.blank, palette.wall, 0.4), *shading.scale.colours, *own, palette.ground or BLACK]
    height, across = window.shape
    codes = np.full((height + height % 2, across), len(colours) - 1)
    flat = codes.ravel()[: window.size]
    flat[:] = 1 + len(shading.scale.colours) + terrain.tiles.ravel()[window.ravel()]
    flat[standing] = 1 + shading.shades
    top, left = divmod(int(window[0, 0]), terrain.width)
    dots = {cell: mark.colour for cell, mark in overlay.marks.items()}
    if overlay.selected is not None:
        dots[overlay.selected] = WHITE
    for cell, colour in dots.items():
        row, column = divmod(cell, terrain.width)
        row, column = (row - top) // zoom.stride, (column - left) // zoom.stride
        if 0 <= row < height and 0 <= column < across:
            if colour not in colours:
                colours.append(colour)
            codes[row, column] = colours.index(colour)
    return [_half_blocks(upper, lower, colours) for upper, lower in zip(codes[::2], codes[1::2], strict=True)]


def _half_blocks(upper: Ints, lower: Ints, colours: list[str]) -> Line:
    """Two rows of colours as one line, with a segment for each run that looks the same."""
    changes = np.flatnonzero((np.diff(upper) != 0) | (np.diff(lower) != 0)) + 1
    above, below = upper.tolist(), lower.tolist()
    return [
        Segment("▀" * (end - first), paint(colours[above[first]], colours[below[first]]))
        for first, end in pairwise([0, *changes.tolist(), len(above)])
    ]
