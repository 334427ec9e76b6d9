"""The returns that one action gets, with the agent's estimate and the exact value marked beneath them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcterm.render.canvas import Canvas
from mcterm.render.colours import blend
from mcterm.render.palette import BOLD, DIM, Line, Palette
from mcterm.support.arrays import Floats, Ints
from mcterm.support.text import short

_EIGHTHS = np.array([0, *map(ord, "▁▂▃▄▅▆▇█")], np.uint32)
_TAIL = 0.02  # of the returns at each end, which may be gathered into the last bar


class Marker(NamedTuple):
    value: float
    glyph: str
    name: str
    colour: str


class Bins(NamedTuple):
    """Bars of equal width from `low` to `high`. The two at the ends also hold whatever lies beyond."""

    low: float
    high: float
    bars: int

    @classmethod
    def spanning(cls, returns: Floats, marked: Sequence[float], most: int) -> "Bins":
        """Whole-number returns get a bar each, or an equal number to each bar, so that none looks doubled."""
        bulk = np.quantile(returns, [_TAIL, 1 - _TAIL], method="nearest")
        low, high = min(bulk[0], *marked, np.inf), max(bulk[1], *marked, -np.inf)
        reach = (high - low) / 4  # a tail that is only a little longer is shown whole
        low = min(low, returns.min()) if returns.min() >= low - reach else low
        high = max(high, returns.max()) if returns.max() <= high + reach else high
        if low == high:  # one thin bar says better than a wide one that every return is the same
            low, high = low - 3, high + 3
        if (returns == returns.round()).all():
            low, high = np.floor(low), np.ceil(high)
            each = np.ceil((high - low + 1) / most)
            count = int(np.ceil((high - low + 1) / each))
            return cls(high + 0.5 - count * each, high + 0.5, count)
        margin = (high - low) / max(most - 1, 1) / 2
        return cls(low - margin, high + margin, most)

    def share(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)

    def heights(self, returns: Floats) -> Ints:
        indexes = ((returns - self.low) / (self.high - self.low) * self.bars).clip(0, self.bars - 1)
        return np.bincount(indexes.astype(np.int64), minlength=self.bars)


def draw_histogram(
    returns: Floats, seen: int, markers: Sequence[Marker], width: int, height: int, palette: Palette
) -> list[Line]:
    """Of the first `seen` returns, on an axis that will hold them all. The last line is the axis."""
    canvas, rows = Canvas(width, height, palette), height - 1
    markers = [marker for marker in markers if np.isfinite(marker.value)]
    bins = Bins.spanning(returns, [marker.value for marker in markers], width)
    pitch = width // bins.bars
    left, span = (width - pitch * bins.bars) // 2, pitch * bins.bars

    counts = bins.heights(returns[:seen])
    eighths = np.ceil(counts / max(counts.max(), 8) * 8 * rows).astype(np.int64).repeat(pitch)
    if pitch > 2:
        eighths[pitch - 1 :: pitch] = 0
    filled = (eighths - 8 * np.arange(rows)[::-1, None]).clip(0, 8)
    canvas.scatter(
        np.s_[:rows, left : left + span], _EIGHTHS[filled], blend(palette.reward, palette.ground, 0.2)
    )

    canvas.scatter(np.s_[rows], "─", palette.rule, DIM)
    beyond = (returns < bins.low).any(), (returns > bins.high).any()
    lowest, highest = max(returns.min(), bins.low), min(returns.max(), bins.high)
    ends = ((lowest, "≤" if beyond[0] else ""), (highest, "≥" if beyond[1] else ""))
    middle = (lowest + highest) / 2
    ticks = [*ends, (round(middle), "")] if highest - lowest >= 2 else list(dict.fromkeys(ends))
    places = [left + min(int(bins.share(marker.value) * span), span - 1) for marker in markers]
    for value, sign in ticks:
        label = sign + short(round(value) if sign and abs(value) > 10 else value, 5)
        x = min(max(left + int(bins.share(value) * span) - len(label) // 2, 0), width - len(label))
        _write_clear_of(canvas, x, label, places)
    _draw_markers(canvas, markers, places)
    return canvas.lines()


def _write_clear_of(canvas: Canvas, x: int, label: str, places: Sequence[int]) -> None:
    """A label on the axis, moved a little if a marker or another label is in its way."""
    y = canvas.height - 1
    for shift in sorted(range(-6, 7), key=abs):
        start, end = x + shift, x + shift + len(label)
        is_clear = not any(start - 1 <= place <= end for place in places)
        if (
            start >= 0
            and end <= canvas.width
            and is_clear
            and not canvas.words[y, max(start - 1, 0) : end + 1].any()
        ):
            canvas.write(start, y, label, canvas.palette.faint, DIM)
            return


def _draw_markers(canvas: Canvas, markers: Sequence[Marker], places: Sequence[int]) -> None:
    """Each is a glyph on the axis, under a thread. Where two meet, the later has the axis."""
    rows = canvas.height - 1
    for marker, x in zip(markers, places, strict=True):
        colour = canvas.palette.colour(marker.colour)
        if not canvas.glyphs[rows, x] or canvas.words[rows, x] == 0:
            canvas.scatter((np.flatnonzero(canvas.glyphs[:rows, x] == 0), x), "┊", colour)
        canvas.write(x, rows, marker.glyph, colour, BOLD)
