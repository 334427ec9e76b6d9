"""Line plots in braille dots, small enough for a corner of the screen."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from rich.segment import Segment

from mcterm.render.palette import Line, Palette, blend, paint
from mcterm.support.arrays import Floats, Ints
from mcterm.support.text import fitted, tally

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_AXIS = 6


class Series(NamedTuple):
    x: Ints
    y: Floats
    colour: str
    low: Floats | None = None
    high: Floats | None = None
    tag: str = ""  # one character, set on the line so that colour is not its only name


class Reference(NamedTuple):
    value: float
    label: str
    colour: str


def draw_curve(
    series: Sequence[Series],
    width: int,
    height: int,
    palette: Palette,
    references: Sequence[Reference] = (),
    marks: Sequence[tuple[int, str]] = (),
    logarithmic: bool = False,
) -> list[Line]:
    """A plot of `height` lines, the last being the episode axis. −∞ has the floor to itself."""
    columns, rows = width - _AXIS, height - 1
    drawn = [line for line in series if len(line.x)]
    references = [reference for reference in references if np.isfinite(reference.value)]
    if columns < 6 or rows < 1 or not drawn:
        return []
    last = max(int(line.x[-1]) for line in drawn)
    first = 1 if logarithmic else 0

    def along(x: Any) -> Any:
        return np.log(x) / np.log(max(last, 2)) if logarithmic else x / max(last, 1)

    axis = _Axis(np.concatenate([line.y for line in drawn]), [r.value for r in references], logarithmic, rows)

    glyphs = np.full((rows, columns), " ")
    inks = np.full((rows, columns), palette.faint_ink, dtype=object)
    footer = list(f"{first} {tally(last).rjust(columns - 2)}")
    for episode, label in marks[-20:]:
        column = min(int(along(max(episode, first)) * columns), columns - 1)
        glyphs[:, column], inks[:, column] = "┆", palette.explore_ink
        footer[min(max(column, 2), columns - 6)] = label[0]
    for reference in references:
        row = axis.place(np.array([reference.value]))[0]
        glyphs[row // 4], inks[row // 4] = chr(0x2800 + _DOT_BITS[row % 4, 0]), reference.colour
    for line in drawn:
        if line.low is not None and line.high is not None:
            shade = blend(line.colour, palette.ground or "#808080", 0.55)
            for edge in (line.low, line.high):
                _plot(glyphs, inks, along(line.x), axis.place(edge), shade, dotted=True)
    for line in drawn:
        _plot(glyphs, inks, along(line.x), axis.place(line.y), line.colour)
    for index, line in enumerate(line for line in drawn if line.tag):
        point = max(0, len(line.x) - 2 - 3 * index)
        column = min(int(along(line.x[point]) * columns), columns - 1)
        row = axis.place(line.y)[point] // 4
        glyphs[row, column], inks[row, column] = line.tag[-1], line.colour

    lines, ticks = [], axis.ticks()
    for row in range(rows):
        runs = groupby(zip(inks[row], glyphs[row].tolist(), strict=True), key=lambda pair: pair[0])
        plotted = [
            Segment("".join(glyph for _, glyph in run), paint(ink, palette.ground)) for ink, run in runs
        ]
        lines.append(
            [
                palette(ticks.get(row, "").rjust(_AXIS - 1), "faint"),
                palette("┤" if row in ticks else "│", "rule"),
                *plotted,
            ]
        )
    corner = "↕log" if axis.knee else ""
    return [*lines, [palette(corner.center(_AXIS) + "".join(footer), "faint")]]


class _Axis:
    """Linear, unless the values span so much that the early ones would flatten the rest."""

    def __init__(self, values: Floats, references: list[float], logarithmic: bool, rows: int) -> None:
        drawable = np.isfinite(values) & (values > 0) if logarithmic else np.isfinite(values)
        finite = np.append(values[drawable], references)
        low, high = (finite.min(), finite.max()) if len(finite) else (1.0, 1.0)
        typical = float(np.median(np.abs(finite))) if len(finite) else 0.0
        self.logarithmic, self.rows = logarithmic, rows
        self.has_floor, self.has_numbers = bool(np.isneginf(values).any()), bool(len(finite))
        self.finite_rows = max(rows - 1, 1) if self.has_floor else rows
        self.knee = typical if typical and high - low > 8 * typical and not logarithmic else 0.0
        self.top, self.bottom = self._bend(high), self._bend(low)
        self.flat = self.top == self.bottom
        if self.flat:
            self.bottom -= 1
            if not self.has_floor:  # so that the one value lies in the middle
                self.top += 1

    def _bend(self, value: Any) -> Any:
        if self.logarithmic:
            return np.log(np.maximum(value, 1e-300))
        return np.arcsinh(value / self.knee) if self.knee else value

    def _unbend(self, bent: float) -> float:
        if self.logarithmic:
            return float(np.exp(bent))
        return float(np.sinh(bent) * self.knee if self.knee else bent)

    def place(self, values: Floats) -> Ints:
        """In dots from the top."""
        share = (self.top - self._bend(values)) / (self.top - self.bottom)
        dots = np.nan_to_num(share, nan=1).clip(0, 1) * (4 * self.finite_rows - 1)
        places: Ints = np.where(np.isneginf(values), 4 * self.rows - 1, dots.round()).astype(np.int64)
        return places

    def ticks(self) -> dict[int, str]:
        """Labels by row, all different."""
        rows, shares = self.finite_rows, {0: 0.0} if self.has_numbers else {}
        if shares and not (self.flat and self.has_floor):
            shares.setdefault(rows - 1, 1.0)
            if rows > 6:
                shares[rows // 2] = (rows // 2 + 0.5) / rows
        ticks: dict[int, str] = {}
        for row, share in shares.items():
            if (label := self._label(share)) not in ticks.values():
                ticks[row] = label
        return ticks | {self.rows - 1: "−∞"} if self.has_floor else ticks

    def _label(self, share: float) -> str:
        bent = self.top + share * (self.bottom - self.top)
        value = self._unbend(bent)
        tiny = self.logarithmic and value < 0.01
        return f"{value:.0e}".replace("e-0", "e-") if tiny else fitted(value, _AXIS - 1)


def _plot(glyphs: Ints, inks: Ints, along: Floats, heights: Ints, colour: str, dotted: bool = False) -> None:
    rows, columns = glyphs.shape
    x = along * (2 * columns - 1)
    across = np.arange(round(x[0]), round(x[-1]) + 1)
    y = np.interp(across, x, heights).round().astype(np.int64)
    before = y if dotted else np.append(y[0], y[:-1])
    down = np.arange(4 * rows)[:, None]
    dots = np.zeros((4 * rows, 2 * columns), bool)
    dots[:, across] = (down >= np.minimum(y, before + 1)) & (down <= np.maximum(y, before - 1))
    if dotted:
        dots[:, 1::2] = False
    codes = np.einsum("ricj,ij->rc", dots.reshape(rows, 4, columns, 2).astype(np.int64), _DOT_BITS)
    glyphs[codes > 0] = (0x2800 + codes[codes > 0]).astype("<u4").view("<U1")
    inks[codes > 0] = colour
