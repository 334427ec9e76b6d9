"""Learning curves, small enough for a corner of the screen."""

from collections.abc import Sequence
from itertools import product
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

from mcterm.render.canvas import Canvas
from mcterm.render.colours import Colour, blend
from mcterm.render.palette import BOLD, DIM, Line, Palette
from mcterm.render.value_axis import ValueAxis
from mcterm.support.arrays import Floats, Ints
from mcterm.support.text import round_count

_MARGIN = 6  # for the values' labels
_SPAN_FOR_A_LOG_AXIS = 100
_LONGEST_STEP = 5  # times the episodes at which it begins


class Series(NamedTuple):
    x: Ints
    y: Floats
    colour: Colour
    low: Floats | None = None
    high: Floats | None = None
    tag: str = ""  # one character, set on the line so that colour is not its only name
    in_steps: bool = False  # each value holds until the next, as a policy's does
    is_filled: bool = False


class Reference(NamedTuple):
    value: float
    labels: tuple[str, ...]  # the longest first: the first that fits is used


def spans_decades(series: Sequence[Series]) -> bool:
    drawn = [line.x for line in series if len(line.x)]
    return bool(drawn) and max(x[-1] for x in drawn) >= _SPAN_FOR_A_LOG_AXIS * min(x[0] for x in drawn)


def draw_curve(
    series: Sequence[Series],
    width: int,
    height: int,
    palette: Palette,
    references: Sequence[Reference] = (),
    marks: Sequence[tuple[int, str]] = (),
    log_episodes: bool = False,
    log_values: bool = False,
    unit: str = "episodes",
) -> list[Line]:
    """A plot of `height` lines, the last being the episode axis. −∞ has the floor to itself."""
    drawn = [line for line in series if len(line.x)]
    if width < _MARGIN + 6 or height < 2 or not drawn:
        return []
    references = [reference for reference in references if np.isfinite(reference.value)]
    values = np.concatenate([line.y for line in drawn])
    axis = ValueAxis(values, [reference.value for reference in references], log_values, height - 1)
    first, last = min(int(line.x[0]) for line in drawn), max(int(line.x[-1]) for line in drawn)
    plot = _Plot(Canvas(width, height, palette), axis, first if log_episodes else 0, last)
    plot.draw_axes(unit)
    for episode, label in marks[-20:]:
        plot.draw_mark(episode, label)
    for reference in references:
        plot.draw_reference(reference)
    for line in drawn:
        plot.draw_band(line)
    for line in drawn:
        plot.draw_series(line)
    plot.label_references(references)
    for index, line in enumerate(line for line in drawn if line.tag):
        plot.tag(line, index)
    return plot.canvas.lines()


class _Plot:
    """Its episode axis is logarithmic if `first` is above 0. Places are in braille dots."""

    def __init__(self, canvas: Canvas, axis: ValueAxis, first: int, last: int) -> None:
        self.canvas, self._axis, self._palette = canvas, axis, canvas.palette
        self._first, self._last = first, max(last, first + 1)
        self._rows, self._columns = canvas.height - 1, canvas.width - _MARGIN

    def _across(self, episodes: Any) -> Any:
        share = episodes / self._last
        if self._first:
            share = np.log(np.maximum(episodes, self._first) / self._first) / np.log(self._last / self._first)
        return 2 * _MARGIN + np.minimum(share, 1) * (2 * self._columns - 1)

    def draw_axes(self, unit: str) -> None:
        canvas, faint = self.canvas, self._palette.faint
        canvas.scatter(np.s_[: self._rows, _MARGIN - 1], "│", self._palette.rule, DIM)
        for row, label in self._axis.ticks(_MARGIN - 1).items():
            canvas.write(_MARGIN - 1 - len(label), row, label, faint, DIM)
        end = round_count(self._last)
        if len(end + unit) + 5 <= self._columns and self._last > 1:
            end = f"{end} {unit}"
        canvas.write(canvas.width - len(end), self._rows, end, faint, DIM)
        ticks = [self._first]
        if self._first:
            ticks += [10**power for power in range(ceil(log10(self._first)), floor(log10(self._last)) + 1)]
        for episodes in ticks:
            x, label = int(self._across(episodes)) // 2, round_count(episodes)
            if not canvas.words[self._rows, x - 2 : x + len(label) + 2].any():
                canvas.write(x, self._rows, label, faint, DIM)

    def draw_mark(self, episode: int, label: str) -> None:
        """Where a setting was changed."""
        x = int(self._across(episode)) // 2
        self.canvas.scatter(np.s_[: self._rows, x], "┆", self._palette.accent)
        self.canvas.write(x, self._rows - 1, label[0], self._palette.accent, BOLD)

    def draw_reference(self, reference: Reference) -> None:
        self.canvas.scatter(np.s_[self._row_of(reference), _MARGIN:], "┄", self._palette.exact)

    def label_references(self, references: Sequence[Reference]) -> None:
        """On its line if the curves leave room there. Otherwise just below, pointing up at it."""
        first_free_row = 0
        for reference in sorted(references, key=lambda reference: -reference.value):
            own_row = self._row_of(reference)
            top = max(own_row, first_free_row)
            attempts = [
                (row, f"{label} " if row == own_row else f"↑ {label}")
                for label, row in product(reference.labels, range(top, min(top + 2, self._rows)))
            ]
            places = [(self._free_place(row, len(label)), row, label) for row, label in attempts]
            if not first_free_row:  # the highest must be named, if need be over the curve's earliest part
                places += [
                    (_MARGIN, row, label) for row, label in attempts[-2:] if len(label) <= self._columns
                ]
            for x, row, label in places:
                if x is not None:
                    self.canvas.write(x, row, label, self._palette.exact)
                    first_free_row = row + 1
                    break
            else:
                if own_row >= first_free_row:  # a line with no name would only puzzle
                    self.canvas.erase((own_row, self.canvas.glyphs[own_row] == ord("┄")))

    def _free_place(self, row: int, length: int) -> int | None:
        """At either end of a row, where no curve and no other label is."""
        glyphs, words = self.canvas.glyphs[row], self.canvas.words[row]
        is_taken = (words > 0) | (glyphs >= ord("⠀"))
        for x in (_MARGIN, self.canvas.width - length):
            if _MARGIN <= x <= self.canvas.width - length and not is_taken[x : x + length].any():
                return x
        return None

    def _row_of(self, reference: Reference) -> int:
        return int(self._axis.place(np.array([reference.value]))[0]) // 4

    def _trace(self, line: Series, values: Floats) -> tuple[Ints, Ints]:
        """A height for every column of dots that the line spans."""
        x, heights = self._across(line.x), self._axis.place(values)
        across = np.arange(round(x[0]), round(x[-1]) + 1)
        if line.in_steps:
            return across, heights[(np.searchsorted(x.round(), across, side="right") - 1).clip(0)]
        return across, np.interp(across, x, heights).round().astype(np.int64)

    def draw_band(self, line: Series) -> None:
        shade = blend(line.colour, self._palette.ground, 0.5)
        for edge in (line.low, line.high):
            if edge is not None:
                across, down = self._trace(line, edge)
                self.canvas.dots(across[::2], down[::2], shade)

    def draw_series(self, line: Series) -> None:
        across, down = self._trace(line, line.y)
        if line.is_filled:
            self._fill(across // 2, down)
        before, rows = np.append(down[0], down[:-1]), np.arange(4 * self._rows)[:, None]
        is_on_line = (rows >= np.minimum(down, before + 1)) & (rows <= np.maximum(down, before - 1))
        if line.in_steps:
            is_on_line &= self._is_known(line, across)
        dot_rows, dot_columns = np.nonzero(is_on_line)
        self.canvas.dots(across[dot_columns], dot_rows, line.colour)
        if line.is_filled:  # the main curve is drawn twice as thick
            self.canvas.dots(across[dot_columns], np.minimum(dot_rows + 1, 4 * self._rows - 1), line.colour)

    def _is_known(self, line: Series, across: Ints) -> Any:
        """A step is not drawn on for long: a policy that was not looked at may have been anything."""
        before = (np.searchsorted(self._across(line.x).round(), across, side="right") - 1).clip(0)
        return across <= self._across(_LONGEST_STEP * line.x[before]).round()

    def _fill(self, columns: Ints, down: Ints) -> None:
        """Below the curve, faintly enough to write on."""
        rows, palette = np.arange(2 * self._rows)[:, None], self._palette
        self.canvas.pixels[: 2 * self._rows, columns] = np.where(
            2 * rows >= down, palette.bar, palette.ground
        )

    def tag(self, line: Series, index: int) -> None:
        across, down = self._trace(line, line.y)
        point = max(len(across) - 3 - 6 * index, 0)
        self.canvas.write(int(across[point]) // 2, int(down[point]) // 4, line.tag[-1], line.colour, BOLD)
