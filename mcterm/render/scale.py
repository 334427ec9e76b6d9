"""From amounts to colours."""

from typing import NamedTuple

import numpy as np

from mcterm.render.colours import VALUES, blend
from mcterm.render.palette import Line, Palette
from mcterm.support.arrays import Floats, Ints

DANGER = 0xD03040


class Scale(NamedTuple):
    low: float
    high: float
    ramp: Ints = VALUES
    clips_low: bool = False
    clips_high: bool = False
    warns: bool = False  # whether an amount far below `low` is painted as a danger

    @classmethod
    def fit(cls, amounts: Floats, ramp: Ints = VALUES, fenced: bool = True) -> "Scale":
        """Spans the amounts, less any beyond Tukey's fences, so that an outlier cannot wash out the rest."""
        finite = np.sort(amounts[np.isfinite(amounts)])
        if not len(finite):
            return cls(0.0, 0.0, ramp)
        first, third = finite[len(finite) // 4], finite[3 * len(finite) // 4]
        reach = 2 * (third - first) if fenced and third > first else np.inf
        kept = finite[(finite >= first - reach) & (finite <= third + reach)]
        return cls(float(kept[0]), float(kept[-1]), ramp, kept[0] > finite[0], kept[-1] < finite[-1])

    def colours(self, amounts: Floats, palette: Palette) -> Ints:
        """The floor's own colour stands for NaN."""
        span = self.high - self.low
        with np.errstate(invalid="ignore"):
            shares = (amounts - self.low) / span if span else 0.6 + np.sign(amounts - self.low)
        shades = np.nan_to_num(shares.clip(0, 1) * (len(self.ramp) - 1)).round().astype(np.int64)
        colours: Ints = palette.quietened(self.ramp)[shades]
        if self.warns:
            colours[shares < -1] = palette.quietened(DANGER)
        colours[np.isnan(amounts)] = palette.floor
        return colours

    def bar(self, low: str, high: str, palette: Palette, width: int) -> Line:
        """The ramp between its two ends' labels, in at most `width` characters if it can be."""
        low = f"≤{low} " if self.clips_low else f"{low} "
        high = f" ≥{high}" if self.clips_high else f" {high}"
        if not palette.in_colour:
            return [palette(f"{low}to{high}")]
        swatches = min(max(width - len(low + high), 3), 16)
        shades = np.linspace(0, len(self.ramp) - 1, swatches).round().astype(np.int64)
        colours = palette.quietened(self.ramp[shades]).tolist()
        bar = [palette.chip(" ", colour) for colour in colours]
        return [palette(low, "faint"), *bar, palette(high, "faint")]


def faded(colours: Ints, palette: Palette) -> Ints:
    """For values that rest on few returns."""
    pale: Ints = blend(colours, palette.floor, 0.55)
    return pale
