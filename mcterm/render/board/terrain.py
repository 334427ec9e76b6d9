"""What a map is made of: walls, cliffs, pits and goals, and the ice and fog that lie on its floor."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from rich.segment import Segment

from mcterm.render.board.window import Window
from mcterm.render.board.zoom import Detail
from mcterm.render.canvas import Canvas
from mcterm.render.colours import BLACK, WHITE, Colour, blend, ink_on
from mcterm.render.palette import BOLD, DIM, UNDERLINE, Palette
from mcterm.support.arrays import Bools
from mcterm.support.text import short
from mcterm.worlds.board import STANDING_ROLES, Board

ROLE_COLOURS = {"goal": 0xC8921A, "pit": 0x7D1F2B, "cliff": 0x8E2A2E}
WATER, RIPPLE = 0x0B2F7A, 0x5C9BF0
_ABYSS, _ON_DANGER, _FOG, _FROST = 0x2A1216, 0xFFC0C0, 0xA4A8B0, 0xE4F6FF
_ICE, _GRASS, _STARLIGHT = 0x9CCCF4, 0x3C8A3C, 0xFFDF70
_STAR = np.array(
    [
        [mark == "#" for mark in row]
        for row in ("...#...", "..###..", "#######", ".#####.", "..###..", ".##.##.")
    ]
)


class Scenery(NamedTuple):
    """How a kind of level wants its map to look."""

    is_icy: bool = False  # its floor is frosted, and its pits are holes full of water
    is_a_track: bool = False  # with a chequered finish, and grass for walls


def swatch(name: str, palette: Palette) -> Segment:
    """A small sample of a role's tile, or of a wind."""
    samples = {
        "wall": ("  " if palette.in_colour else "██", palette.wall),
        "cliff": ("▾▾" if palette.in_colour else "▒▒", ROLE_COLOURS["cliff"]),
        "pit": ("✖ ", ROLE_COLOURS["pit"]),
        "hole": ("≈ ", WATER),
        "goal": ("★ ", ROLE_COLOURS["goal"]),
        "start": ("S ", palette.floor),
        "fog": ("? ", _FOG),
        "wind up": ("^ ", palette.floor),
        "wind down": ("v ", palette.floor),
    }
    text, ground = samples.get(name, ("  ", palette.floor))
    return Segment(text, palette.paint(ink_on(ground), ground))


class TerrainPainter:
    def __init__(self, canvas: Canvas, window: Window, board: Board, scenery: Scenery) -> None:
        self._canvas, self._window, self._board, self._scenery = canvas, window, board, scenery
        self._zoom, self._palette = window.zoom, canvas.palette
        self._down, self._across = window.pixel_grid

    def paint(self) -> None:
        """Over the floor's colours, and before its numbers."""
        if not self._palette.in_colour:
            self._grid()
        elif self._scenery.is_icy:
            self._frost()
        if any(self._window.terrain.wind):
            self._draughts()
        painters = {
            "fog": self._fog,
            "wall": self._walls,
            "cliff": self._cliffs,
            "pit": self._water if self._scenery.is_icy else self._pits,
            "goal": self._finish_line if self._scenery.is_a_track else self._goals,
        }
        for role, painter in painters.items():
            if (chosen := self._window.having(role)).any():
                painter(chosen)

    def tag(self, canvas: Canvas) -> None:
        """Say which cells are starts, are in fog, or have a reward of their own. Over their paths."""
        if not self._zoom.height:
            return
        for index, tile in enumerate(self._window.terrain.legend):
            if tile.role not in STANDING_ROLES or (tile.role == "floor" and tile.reward is None):
                continue
            for cell in self._window.cells[self._window.tiles == index].tolist():
                if tile.reward is not None:
                    self._price_tag(canvas, cell, tile.reward)
                else:
                    self._letter_tag(canvas, cell, "S" if tile.role == "start" else "?")

    def underline(self, canvas: Canvas) -> None:
        """The lines of a grid, or cracks in ice, that have no gap of their own to be in. Over all else."""
        zoom = self._zoom
        is_in_colour = self._palette.in_colour
        if zoom.column_gap and not zoom.row_gap and (self._scenery.is_icy or not is_in_colour):
            canvas.attributes[zoom.height - 1 :: zoom.height] |= UNDERLINE
        elif zoom.row_gap and not is_in_colour:
            canvas.attributes[-1] |= UNDERLINE

    def _letter_tag(self, canvas: Canvas, cell: int, letter: str) -> None:
        x, y = self._window.corner(cell)
        place = y + self._zoom.row_gap, x + self._zoom.column_gap
        if canvas.words[place]:  # a long value has the corner, so it goes in the gap
            place = place[0], x
        canvas.scatter(place, letter, self._palette.tile_ink, BOLD)

    def _price_tag(self, canvas: Canvas, cell: int, reward: float) -> None:
        """In the top right corner, or on a squat tile in place of the visits."""
        zoom, (x, y) = self._zoom, self._window.corner(cell)
        colour = self._palette.reward if reward > 0 else self._palette.bad
        if zoom.detail < Detail.NUMBERS:
            canvas.chip(x + zoom.column_gap, y + zoom.row_gap, "$" if reward > 0 else "!", colour)
            return
        text = _price(reward, min(zoom.tile_width - 1, 5))
        canvas.chip(x + zoom.width - len(text), y if zoom.row_gap else y + 1, text, colour)

    def _cover(self, area: Bools, colours: Any, texture: str = "") -> None:
        """`texture` stands in for the colours where there are none."""
        rows, columns = area.shape
        self._canvas.pixels[:rows, :columns][area] = np.broadcast_to(colours, area.shape)[area]
        if texture and not self._palette.in_colour:
            self._canvas.scatter(np.nonzero(area[0::2] & area[1::2]), texture, 0)

    def _tint(self, area: Bools, colour: Colour, share: Any) -> None:
        rows, columns = area.shape
        self._cover(area, blend(self._canvas.pixels[:rows, :columns], colour, share))

    def _grid(self) -> None:
        """With no colour there are no tiles, so lines part the cells."""
        canvas, zoom = self._canvas, self._zoom
        if zoom.column_gap:
            canvas.scatter(np.s_[:, :: zoom.width], "│", 0, DIM)
        if zoom.row_gap:
            canvas.scatter(np.s_[:: zoom.height], "─", 0, DIM)
            canvas.scatter(np.s_[:: zoom.height, :: zoom.width], "┼", 0, DIM)

    def _frost(self) -> None:
        """Pale cracks between the tiles, and a glint on each."""
        window, zoom, palette = self._window, self._zoom, self._palette
        everywhere, floor = np.ones_like(window.cells, bool), window.having(*STANDING_ROLES)
        if zoom.column_gap:
            crack = blend(_ICE, palette.ground, 0.3)
            self._canvas.pixels[:, -1] = crack
            self._cover(window.spread(everywhere) & ~window.separate(everywhere), crack)
        if zoom.row_gap:
            from_corner = self._down % zoom.pixel_rows + self._across % zoom.width - 2
            glint = 3 if zoom.detail == Detail.WEDGES else 1
            self._tint(window.separate(floor) & (from_corner < glint), _FROST, 0.35)

    def _draughts(self) -> None:
        """The gap beside each windy column is tinted, the more the stronger its wind."""
        window = self._window
        strength = np.abs(window.terrain.wind).clip(0, 3)[window.cells % window.terrain.width]
        _, between_columns = window.gaps
        self._tint(window.spread(strength > 0) & between_columns, _ICE, 0.16 * window.spread(strength))

    def _fog(self, chosen: Bools) -> None:
        billows = np.sin(0.9 * self._down + np.sin(0.5 * self._across)) + np.sin(0.35 * self._across)
        area = self._window.joined(chosen)
        self._tint(area, blend(_FOG, self._palette.floor, 0.7), 0.8)
        if self._zoom.height:
            is_thick = area & (billows > 0)
            self._canvas.scatter(np.nonzero(is_thick[0::2] & is_thick[1::2]), "░", _FOG)

    def _walls(self, chosen: Bools) -> None:
        palette, area = self._palette, self._window.joined(chosen)
        if not self._zoom.height:  # with no glyphs to help, the usual grey would be lost among the values
            self._cover(area, palette.faint)
            return
        colours: Any = palette.wall
        if self._scenery.is_a_track:
            is_tuft = (self._across * 7 + self._down * 13) % 11 < 2
            colours = blend(_GRASS, palette.ground, np.where(is_tuft, 0.64, 0.72))
        elif self._zoom.row_gap:
            course = self._down // 2
            is_dark_brick = ((self._across + 2 * course) // 4 + course) % 3 == 0
            colours = np.where(is_dark_brick, blend(palette.wall, palette.ground, 0.14), palette.wall)
        self._cover(area, colours, "█")

    def _cliffs(self, chosen: Bools) -> None:
        """A jagged edge, and a drop into the dark."""
        zoom, area = self._zoom, self._window.joined(chosen)
        rows = np.arange(len(area))[:, None]
        depth = rows - np.maximum.accumulate(np.where(area, -1, rows), axis=0) - 1
        colours = blend(ROLE_COLOURS["cliff"], _ABYSS, (depth / max(zoom.pixel_rows, 4)).clip(0, 1))
        is_notch = (depth == 0) & (self._across * 7 % 11 < 5) & (zoom.height >= 2)
        self._cover(area & ~is_notch, colours, "▒")
        if zoom.height:
            self._name_the_cliffs(chosen)

    def _name_the_cliffs(self, chosen: Bools) -> None:
        """Once on each run of like cliffs, at the greatest length that fits."""
        window, zoom = self._window, self._zoom
        for row in np.flatnonzero(chosen.any(axis=1)).tolist():
            column = 0
            for tile, run in groupby(window.tiles[row].tolist()):
                length = len(list(run))
                if chosen[row, column]:
                    price, room = _price(self._board.rewards[tile], 5), length * zoom.width - zoom.column_gap
                    names = f" cliff: {price}, and back to the start ", f" cliff {price} ", price, ""
                    name = next(name for name in names if len(name) <= room)
                    x = column * zoom.width + zoom.column_gap + (room - len(name)) // 2
                    self._canvas.write(x, row * zoom.height + zoom.height // 2, name, _ON_DANGER)
                column += length

    def _from_middle(self) -> Any:
        """Each pixel's distance from the middle of its tile, where the middle of an edge is at 1."""
        zoom = self._zoom
        rows = zoom.pixel_rows - zoom.row_gap
        down = (self._down % zoom.pixel_rows - zoom.row_gap + 0.5) / rows * 2 - 1
        across = (self._across % zoom.width - zoom.column_gap + 0.5) / zoom.tile_width * 2 - 1
        return np.hypot(down, across)

    def _pits(self, chosen: Bools) -> None:
        depth = (1.3 - self._from_middle()).clip(0, 0.8) / 0.8 if self._zoom.row_gap else 0
        self._cover(self._window.separate(chosen), blend(ROLE_COLOURS["pit"], _ABYSS, depth))
        self._label(chosen, "✖", "pit", _ON_DANGER)

    def _water(self, chosen: Bools) -> None:
        """Open water, inside a broken rim of ice."""
        area, zoom = self._window.joined(chosen), self._zoom
        self._cover(area, WATER, "≈")
        if zoom.row_gap:
            inland = np.pad(area, 1)
            is_shore = area & ~(inland[:-2, 1:-1] & inland[2:, 1:-1] & inland[1:-1, :-2] & inland[1:-1, 2:])
            is_floe = (self._across * 5 + self._down * 3) % 7 < 2
            self._cover(is_shore & is_floe, blend(WATER, _FROST, 0.6))
        self._label(chosen, "≈", "hole", blend(RIPPLE, WHITE, 0.6))

    def _goals(self, chosen: Bools) -> None:
        self._cover(self._window.separate(chosen), ROLE_COLOURS["goal"])
        scale = min(self._zoom.tile_width // 9, self._zoom.pixel_rows // 12)
        if not (scale and self._palette.in_colour):
            self._label(chosen, "★", "goal", BLACK)
            return
        star = _STAR.repeat(scale, axis=0).repeat(scale, axis=1)
        for cell in self._window.cells[chosen].tolist():
            x, y = self._window.centre(*divmod(cell, self._window.terrain.width))
            top = int(y - star.shape[0] / 2) - 1
            self._canvas.stamp(int(x - star.shape[1] / 2), top, star, _STARLIGHT)
            words = self._words(cell, "goal")
            self._canvas.write(int(x - len(words) / 2), (top + len(star) + 2) // 2, words, BLACK, BOLD)

    def _finish_line(self, chosen: Bools) -> None:
        side = max(self._zoom.height // 2, 1)
        is_white = (self._down // side + self._across // side) % 2 == 0
        self._cover(self._window.joined(chosen), np.where(is_white, 0xF0F0F0, 0x202020), "▚")

    def _label(self, chosen: Bools, glyph: str, name: str, ink: Colour) -> None:
        """A glyph in the middle of each tile, and below it what the tile is."""
        zoom = self._zoom
        if not zoom.height:
            return
        for cell in self._window.cells[chosen].tolist():
            x, y = self._window.corner(cell)
            left, line = x + zoom.column_gap, y + zoom.row_gap + max(zoom.text_lines - 2, 0) // 2
            self._canvas.write(left + zoom.tile_width // 2, line, glyph, ink, BOLD)
            if zoom.detail >= Detail.NUMBERS:
                words = self._words(cell, name)
                self._canvas.write(left + (zoom.tile_width - len(words) + 1) // 2, line + 1, words, ink, BOLD)

    def _words(self, cell: int, name: str) -> str:
        """A goal that only costs the usual step is named, not priced: "★ −1" would read as a penalty."""
        tile, reward, room = (
            self._window.terrain.tile(cell),
            self._board.reward_at(cell),
            self._zoom.tile_width,
        )
        is_usual_goal = tile.role == "goal" and tile.reward is None and reward < 0
        if is_usual_goal or not reward:
            return name
        price = _price(reward, min(room, 6))
        return f"{name} {price}" if len(name + price) + 1 <= room else price


def _price(reward: float, width: int) -> str:
    return "+" + short(reward, width - 1) if reward > 0 else short(reward, width)
