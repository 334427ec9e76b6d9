"""The cells that an agent can stand in: their colours, arrows and numbers."""

from collections.abc import Mapping
from functools import cache
from math import isnan

import numpy as np

from mcterm.render.board.window import Window
from mcterm.render.board.zoom import Detail, Zoom
from mcterm.render.canvas import Canvas
from mcterm.render.colours import blend
from mcterm.render.palette import BOLD, DIM, PLAIN
from mcterm.render.picture import Picture, trusted
from mcterm.render.scale import Scale
from mcterm.render.views import FEW_RETURNS, arrows
from mcterm.support.arrays import Ints
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import DIRECTIONS, STANDING_ROLES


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


class Tiles:
    """Those of one window of a picture."""

    def __init__(self, canvas: Canvas, window: Window, picture: Picture, chosen: Mapping[int, int]) -> None:
        self._canvas, self._window, self._picture = canvas, window, picture
        self._standing = window.having(*STANDING_ROLES)
        self._cells = window.cells[self._standing]
        states = shown_states(picture, self._cells, chosen).astype(np.int64)
        self._shown = picture.cells(picture.level.model.observations[states])
        self.scale: Scale = picture.scale(self._shown)
        palette = canvas.palette
        self._soft_ink = blend(palette.tile_ink, palette.floor, 0.3)
        self._faint_ink = blend(palette.tile_ink, palette.floor, 0.5)

    @property
    def has_wedges(self) -> bool:
        picture = self._picture
        are_directions = all(name in DIRECTIONS for name in picture.level.actions)
        has_room = self._window.zoom.detail == Detail.WEDGES
        return has_room and are_directions and picture.ready and picture.view.shows_each_action

    def paint(self) -> None:
        window, shown, palette, zoom = self._window, self._shown, self._canvas.palette, self._window.zoom
        if self.has_wedges:
            colours = trusted(self.scale.colours(shown.q, palette), shown.q_returns, palette)
            pattern = _wedges(zoom, tuple(self._picture.level.actions))
        else:
            amounts = self._picture.amounts(shown)
            colours = trusted(self.scale.colours(amounts, palette), shown.returns, palette)[:, None]
            pattern = np.zeros((zoom.pixel_rows, zoom.width), np.int64)
        if zoom.height == 2 and not zoom.row_gap:  # a darker lower half sets one row off from the next
            colours = np.column_stack([colours, blend(colours, palette.ground, 0.42)])
            pattern[2:] = 1
        if zoom.height == 1:  # with no gaps at all, they are chequered, so that they can be counted
            is_odd = np.add(*np.divmod(self._cells, window.terrain.width)) % 2 == 1
            colours[is_odd] = blend(colours[is_odd], palette.ground, 0.16)

        by_cell = np.zeros((*self._standing.shape, colours.shape[1]), np.int64)
        by_cell[self._standing] = colours
        area = window.separate(self._standing)
        pixels = by_cell[:, :, pattern].transpose(0, 2, 1, 3).reshape(area.shape)
        self._canvas.pixels[: area.shape[0], : area.shape[1]][area] = pixels[area]

    def write(self) -> None:
        zoom = self._window.zoom
        if zoom.detail == Detail.ARROW:
            self._write_arrows()
        elif zoom.detail >= Detail.NUMBERS:
            write = self._write_compass if self._has_compass else self._write_stack
            lefts, tops = (part.tolist() for part in self._window.corner(self._cells))
            for index, (left, top) in enumerate(zip(lefts, tops, strict=True)):
                write(index, left + zoom.column_gap, top)

    def arrow_place(self, cell: int) -> tuple[int, int]:
        """The character at which a cell's arrow is, or would be."""
        x, y = self._window.junction(cell)
        return (x, y - 1) if self._has_compass else (x, y)

    @property
    def _has_compass(self) -> bool:
        return self.has_wedges and len(self._picture.level.actions) == 4

    def _arrow(self, mask: int) -> str:
        if mask:
            return arrows(self._picture.level.glyphs, mask, 1)
        return "·" if self._picture.snapshot or self._picture.exact else ""

    def _write_arrows(self) -> None:
        """All at once: at this size there may be thousands."""
        shown, palette = self._shown, self._canvas.palette
        masks, which = np.unique(shown.greedy, return_inverse=True)
        bare = "\0" if palette.in_colour else "·"
        glyphs = np.array([ord(self._arrow(mask) or bare) for mask in masks.tolist()], np.uint32)[which]
        is_firm = shown.greedy > 0 if shown.returns is None else shown.returns >= FEW_RETURNS
        (x, y), (across, down) = self._window.corner(self._cells), self._window.zoom.lane
        self._canvas.scatter(
            (y + down, x + across), glyphs, np.where(is_firm, self._soft_ink, self._faint_ink)
        )
        if shown.better is not None:  # or colour would be the only signal
            wrong = shown.better > 0
            self._canvas.scatter((y[wrong] + down, x[wrong] + across - 1), "≠", palette.tile_ink)

    def _look(self, returns: int | None, attributes: int = PLAIN) -> tuple[int, int]:
        """The ink and attributes of an estimate."""
        if returns is not None and returns < FEW_RETURNS:
            return self._faint_ink, DIM
        return self._canvas.palette.tile_ink, attributes

    def _count_ink(self, returns: int | None) -> int:
        """Never brighter than the value beside it."""
        return int(self._faint_ink if returns is not None and returns < FEW_RETURNS else self._soft_ink)

    def _write_stack(self, index: int, left: int, top: int) -> None:
        """The value above the arrow, and the visits beside the arrow or below it."""
        canvas, zoom, shown = self._canvas, self._window.zoom, self._shown
        returns = None if shown.returns is None else int(shown.returns[index])
        across, down = zoom.lane
        x, y, width = left - zoom.column_gap + across, top + down, zoom.tile_width
        is_squat = zoom.text_lines == 2  # its first column is then the lane
        room = min(max(width - 1, 4), 6) if is_squat else min(max(width - 3, 5), 6)
        value, footnote = self._figures(index, room, footnote_room=min(width - 1, 4))

        if is_squat:  # the visits follow the arrow at once: a path between them would read as a minus sign
            places = (left + width - len(value), y - 1), (x + 1, y)
        else:
            places = (x - len(value) // 2, y - 1), (x - len(footnote) // 2, y + 1)
        canvas.write(*places[0], value, *self._look(returns, BOLD))
        canvas.write(*places[1], footnote, self._count_ink(returns), DIM)
        if arrow := self._arrow(int(shown.greedy[index])):
            canvas.scatter((y, x), arrow, *self._look(returns, BOLD))

    def _figures(self, index: int, room: int, footnote_room: int) -> tuple[str, str]:
        """What a cell says where its value goes, and where its visits go."""
        shown = self._shown
        value, visits = float(shown.value[index]), 0 if shown.visits is None else int(shown.visits[index])
        if self._picture.view.shows_counts:
            return tally(visits) if visits else "", ""
        text = "" if isnan(value) else fitted(value, room)
        if shown.better is not None and text:
            return text, "≠" + arrows(self._picture.level.glyphs, int(shown.better[index]), 1)
        return text, tally(visits, footnote_room) if visits else ""

    def _write_compass(self, index: int, left: int, top: int) -> None:
        """Each action's Q on its own wedge."""
        canvas, zoom, shown, level = self._canvas, self._window.zoom, self._shown, self._picture.level
        width, greedy = zoom.tile_width, int(shown.greedy[index])
        middle, margin = top + zoom.lane[1] - 1, max(width - 13, 0) // 3
        for action, q in enumerate(shown.q[index].tolist()):
            if isnan(q):
                continue
            down, right = DIRECTIONS[level.actions[action]]
            text = fitted(q, 4 if right and width < 13 else 5)
            xs = {-1: margin, 0: (width - len(text) + 1) // 2, 1: width - margin - len(text)}
            ys = {-1: top + 1 + margin // 3, 0: middle, 1: top + zoom.height - 1 - margin // 3}
            ink, attributes = self._look(
                None if shown.q_returns is None else int(shown.q_returns[index, action])
            )
            if attributes == PLAIN:
                ink, attributes = (ink, BOLD) if greedy >> action & 1 else (self._soft_ink, PLAIN)
            canvas.write(left + xs[right], ys[down], text, ink, attributes)
        returns = None if shown.returns is None else int(shown.returns[index])
        canvas.scatter((middle, left + width // 2), self._arrow(greedy), *self._look(returns, BOLD))
        if shown.visits is not None and shown.visits[index]:
            canvas.write(
                left, top + zoom.height - 2, "×" + tally(shown.visits[index]), self._count_ink(returns), DIM
            )


@cache
def _wedges(zoom: Zoom, actions: tuple[str, ...]) -> Ints:
    """For each pixel of a cell, the action that points most nearly at it from the middle of the tile."""
    rows, columns = zoom.pixel_rows - zoom.row_gap, zoom.tile_width
    down = (np.arange(zoom.pixel_rows) - zoom.row_gap + 0.5) / rows - 0.5
    right = (np.arange(zoom.width) - zoom.column_gap + 0.5) / columns - 0.5
    headings = np.array([DIRECTIONS[name] for name in actions], float)
    headings /= np.linalg.norm(headings, axis=1, keepdims=True)
    alignment = down[:, None, None] * headings[:, 0] + right[None, :, None] * headings[:, 1]
    nearest: Ints = alignment.round(9).argmax(axis=2)
    return nearest
