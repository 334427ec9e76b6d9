"""Drawing any window of a map. The work grows with the window, not with the map."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import isnan

import numpy as np
from rich.segment import Segment

from mcterm.analysis.route import Route
from mcterm.render.cell import FOUR_WIDE, TILE_COLOURS, Face, Mark, Zoom, state_face, tile_face
from mcterm.render.palette import BLACK, GOLD, RED, WHITE, Line, Palette, Scale, blend, paint
from mcterm.render.views import GLYPHS, Cells, Picture, arrows
from mcterm.support.arrays import Ints
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import STANDING_ROLES
from mcterm.worlds.level import Level
from mcterm.worlds.racetrack import crossed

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
_SOLID = {"up": "▲", "right": "▶", "down": "▼", "left": "◀"}
_WIND = {1: "⇡", 2: "⇈", -1: "⇣", -2: "⇊", 0: ""}


def fitting_zoom(level: Level, width: int, height: int, least: Zoom = ZOOMS[0]) -> Zoom:
    """The largest zoom at which the whole map fits, or else `least`."""
    assert level.board
    sizes = {zoom: zoom.size(*level.board.terrain.tiles.shape) for zoom in ZOOMS[ZOOMS.index(least) :]}
    return ([least] + [zoom for zoom, (wide, high) in sizes.items() if wide <= width and high <= height])[-1]


@dataclass
class Overlay:
    marks: dict[int, Mark] = field(default_factory=dict)  # by cell
    states: dict[int, int] = field(default_factory=dict)  # by cell: the speed to show, on a racetrack
    selected: int | None = None

    def add_route(self, level: Level, route: Route) -> None:
        assert level.board
        width = level.board.terrain.width
        for index, (state, action) in enumerate(route.moves):
            cell, name = int(level.board.cell_of[state]), level.actions[action]
            self.states[cell] = state
            if route.loop_from is not None and index >= route.loop_from:
                self.marks[cell] = Mark("↻", RED, "band")
            elif level.kind == "racetrack":
                self.marks[cell] = Mark("●", GOLD, "all", speed_text(level, state))
                landing = divmod(int(level.model.where[state, action, 0]), width)
                for down, right in crossed(landing[0] - cell // width, landing[1] - cell % width)[:-1]:
                    self.marks.setdefault(cell + down * width + right, Mark("·", GOLD, "arrow", "·"))
            else:
                glyph = _SOLID.get(name, GLYPHS[name])
                self.marks[cell] = Mark(glyph, GOLD, "arrow", glyph)


def speed_text(level: Level, state: int) -> str:
    """A car's speed, up and to the right, in two cells if it can be."""
    up, right = level.labels[state, 2:].tolist()
    return f"{abs(up)}{abs(right)}"


def shown_states(picture: Picture, cells: Ints, chosen: Mapping[int, int]) -> Ints:
    """The state that each cell displays: on a racetrack, the chosen speed or else the most visited."""
    assert picture.level.board
    states = picture.level.board.states_at[cells]
    if states.shape[1] == 1:
        return states[:, 0]
    if picture.snapshot:
        merit = picture.snapshot.estimates["visits"][states].sum(axis=2)
    else:
        merit = np.where(
            picture.level.model.reachable[states], picture.exact.v[states] if picture.exact else 0, -1e300
        )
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
    shown = picture.cells(
        level.model.observations[shown_states(picture, cells[standing], overlay.states).astype(np.int64)]
    )
    if not zoom.height:
        return _pixels(level, window, standing, shown, zoom, palette, overlay), shown.scale

    faces = iter(_faces(picture, cells[standing], shown, zoom, palette))
    solid = [(tile.role, _tile_reward(level, index)) for index, tile in enumerate(terrain.legend)]
    drawn = [
        state_face(next(faces), zoom, overlay.marks.get(cell), cell == overlay.selected, palette)
        if stands
        else tile_face(*solid[tile], zoom, overlay.marks.get(cell), cell == overlay.selected, palette)
        for cell, tile, stands in zip(cells.tolist(), tiles.tolist(), standing.tolist(), strict=True)
    ]
    across = window.shape[1]
    lines = [
        [segment for face in drawn[first : first + across] for segment in face[line]]
        for first in range(0, len(drawn), across)
        for line in range(zoom.height)
    ]
    return lines, shown.scale


def _tile_reward(level: Level, index: int) -> float:
    assert level.board
    tile = level.board.terrain.legend[index]
    if level.kind != "table":
        return level.spec.reward_for(tile)
    entering = (level.board.terrain.tiles.ravel()[level.model.where] == index) & level.model.possible
    paid = level.model.reward[entering & level.model.reachable[:, None, None]]
    return float(paid[0]) if len(paid) else 0.0


def _faces(picture: Picture, cells: Ints, shown: Cells, zoom: Zoom, palette: Palette) -> list[Face]:
    level = picture.level
    assert level.board
    terrain, actions, detail = level.board.terrain, tuple(level.actions), zoom.detail
    blanks = (
        palette.blank,
        blend(palette.blank, palette.wall, 0.12),
    )  # chequered, so that cells can be counted
    grounds = (*shown.scale.colours, *blanks)
    own_tags = [
        {"start": "S", "fog": "?"}.get(
            tile.role, "" if tile.reward is None else "$" if tile.reward > 0 else "!"
        )
        for tile in terrain.legend
    ]
    tags = [own_tags[tile] for tile in terrain.tiles.ravel()[cells].tolist()]
    if terrain.wind and zoom.width > 2:
        winds = np.array(terrain.wind).clip(-2, 2)[cells % terrain.width].tolist()
        tags = [tag or _WIND[wind] for tag, wind in zip(tags, winds, strict=True)]
    room = 1 if detail in (1, 3) else 3
    nothing = "·" if picture.snapshot or picture.exact else ""
    glyphs = [arrows(actions, mask, room) if mask else nothing for mask in shown.mask.tolist()]
    shades = np.where(shown.shade < 0, -1 - sum(np.divmod(cells, terrain.width)) % 2, shown.shade).tolist()
    if detail < 2:
        if shown.better is not None:  # with no room for the cost, colour would be the only signal
            tags = ["≠" if better else tag for better, tag in zip(shown.better.tolist(), tags, strict=True)]
        return [Face(grounds[s], g, tag=t, faint=s < 0) for s, g, t in zip(shades, glyphs, tags, strict=True)]

    compass_order = [actions.index(name) for name in _SOLID] if detail == 5 and len(actions) == 4 else []
    faces = []
    for index, value in enumerate(shown.value.tolist()):
        count = tally(shown.visits[index]) if shown.visits is not None and shown.visits[index] else ""
        text = "" if isnan(value) else fitted(value, min(zoom.width - 1, 5 + (zoom.width > 7)))
        if shown.better is not None and not isnan(value):
            text, count = (text, "≠" + arrows(actions, shown.better[index], 1)) if value else ("", "")
        elif picture.view == "visits" and detail == 2:
            text = (
                count
                if len(count) < zoom.width
                else fitted(shown.visits[index] if shown.visits is not None else 0, 3)
            )
        face = Face(
            grounds[shades[index]], glyphs[index], text, count, tag=tags[index], faint=shades[index] < 0
        )
        if compass_order and shown.better is None and not isnan(value):
            qs = shown.q[index, compass_order].tolist()
            best = sum(
                (int(shown.mask[index]) >> action & 1) << place for place, action in enumerate(compass_order)
            )
            # Beside the arrow there is room for one long number.
            widths = [
                5 if place % 2 == 0 or best == 1 << place or zoom.width > 13 else 4 for place in range(4)
            ]
            texts = ("·" if isnan(q) else fitted(q, width) for q, width in zip(qs, widths, strict=True))
            face = face._replace(compass=tuple(texts), best=best)
        faces.append(face)
    return faces


def _pixels(
    level: Level, window: Ints, standing: Ints, shown: Cells, zoom: Zoom, palette: Palette, overlay: Overlay
) -> list[Line]:
    assert level.board
    terrain = level.board.terrain
    # With no glyphs to help, the usual grey of a wall would be lost among the values.
    own = [TILE_COLOURS.get(tile.role, BLACK) for tile in terrain.legend]
    colours = [blend(palette.blank, palette.wall, 0.4), *shown.scale.colours, *own, palette.ground or BLACK]
    height, across = window.shape
    codes = np.full((height + height % 2, across), len(colours) - 1)
    flat = codes.ravel()[: window.size]
    flat[:] = 1 + len(shown.scale.colours) + terrain.tiles.ravel()[window.ravel()]
    flat[standing] = 1 + shown.shade
    top, left = divmod(int(window[0, 0]), terrain.width)
    dots = {cell: mark.colour for cell, mark in overlay.marks.items()}
    for cell, colour in (dots if overlay.selected is None else dots | {overlay.selected: WHITE}).items():
        row, column = (
            (cell // terrain.width - top) // zoom.stride,
            (cell % terrain.width - left) // zoom.stride,
        )
        if 0 <= row < height and 0 <= column < across:
            if colour not in colours:
                colours.append(colour)
            codes[row, column] = colours.index(colour)
    lines = []
    for pairs in codes[::2] * len(colours) + codes[1::2]:
        edges = [0, *(np.flatnonzero(np.diff(pairs)) + 1).tolist(), across]
        runs = zip(pairs[edges[:-1]].tolist(), pairwise(edges), strict=True)
        lines.append(
            [
                Segment(
                    "▀" * (end - first), paint(colours[pair // len(colours)], colours[pair % len(colours)])
                )
                for pair, (first, end) in runs
            ]
        )
    return lines
