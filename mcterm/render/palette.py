"""Colours and styles, shared by the app and by printed output."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mcterm.support.arrays import Floats, Ints

Line = list[Segment]
SHADES = 48

BLACK, WHITE = "#10131a", "#ffffff"
GOLD, PINK, SKY, RED, GREEN = "#ffcf4a", "#ff7ac8", "#8fdcff", "#e5484d", "#1f9d63"


def _ramp(*stops: str) -> tuple[str, ...]:
    anchors = np.array([list(bytes.fromhex(stop)) for stop in stops])
    places = np.linspace(0, len(stops) - 1, SHADES)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in anchors.T]
    return tuple("#" + bytes(map(round, colour)).hex() for colour in zip(*channels, strict=True))


# Perceptually even and colour-blind safe: points on viridis and inferno (Smith and van der Walt),
# and on ColorBrewer's purple to orange.
VALUES = _ramp("440154", "482878", "3e4989", "31688e", "26828e", "1f9e89", "35b779", "6ece58", "b5de2b")
HEAT = _ramp("420a68", "6a176e", "932667", "bc3754", "dd513a", "f37819", "fca50a")
ERRORS = _ramp("542788", "998ec3", "d8daeb", "f7f7f7", "fee0b6", "f1a340", "b35806")
# Okabe and Ito's categories.
CATEGORIES = (
    "#0072b2",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#7a6fd0",
    "#999999",
)


@cache
def paint(ink: str | None, ground: str | None, bold: bool = False) -> Style:
    return Style(color=ink, bgcolor=ground, bold=bold or None)


@cache
def blend(colour: str, other: str, share: float) -> str:
    mixed = (
        a + (b - a) * share for a, b in zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    )
    return "#" + bytes(map(round, mixed)).hex()


@cache
def ink_on(ground: str) -> str:
    red, green, blue = bytes.fromhex(ground[1:])
    return BLACK if 0.299 * red + 0.587 * green + 0.114 * blue > 128 else WHITE


def chip(ground: str, bold: bool = True) -> Style:
    return paint(ink_on(ground), ground, bold)


@dataclass(frozen=True, eq=False)
class Palette:
    ground: str | None  # None: the terminal's own
    ink: str | None
    faint_ink: str
    rule_ink: str
    accent_ink: str
    good_ink: str
    bad_ink: str
    explore_ink: str
    gold_ink: str
    blank: str  # a cell with nothing to show
    wall: str

    def style(self, name: str = "text", bold: bool = False) -> Style:
        return paint(self.ink if name == "text" else getattr(self, f"{name}_ink"), self.ground, bold)

    def __call__(self, text: str, name: str = "text", bold: bool = False) -> Segment:
        return Segment(text, self.style(name, bold))


DARK = Palette(
    "#12151d",
    "#dfe4ee",
    "#8d96aa",
    "#394056",
    "#6cc4ff",
    "#5fd99a",
    "#ff7b7b",
    PINK,
    GOLD,
    "#232836",
    "#5a6278",
)
LIGHT = Palette(
    "#fafaf7",
    "#1d2230",
    "#5f6778",
    "#c5c9d3",
    "#0667b5",
    "#0b7a45",
    "#c22b2b",
    "#b81f7a",
    "#9a6700",
    "#e4e6ea",
    "#6b7286",
)
# Printed on a terminal whose background is unknown.
PRINTED = Palette(
    None,
    None,
    "#808898",
    "#808898",
    "#2b8fd9",
    "#22a065",
    "#e5484d",
    "#d6459b",
    "#c28a00",
    "#2c3242",
    "#6b7286",
)


class Scale(NamedTuple):
    low: float
    high: float
    colours: tuple[str, ...]
    clips_low: bool = False
    clips_high: bool = False

    @classmethod
    def fit(cls, values: Floats, colours: tuple[str, ...], fenced: bool = True) -> "Scale":
        """Spans the values, less any beyond Tukey's fences, so that an outlier cannot wash out the rest."""
        finite = np.sort(values[np.isfinite(values)])
        if not len(finite):
            return cls(0.0, 0.0, colours)
        first, third = finite[len(finite) // 4], finite[3 * len(finite) // 4]
        reach = 2 * (third - first) if fenced and third > first else np.inf
        kept = finite[(finite >= first - reach) & (finite <= third + reach)]
        return cls(float(kept[0]), float(kept[-1]), colours, kept[0] > finite[0], kept[-1] < finite[-1])

    def shades(self, values: Floats) -> Ints:
        """Indexes into `colours`, with −1 for NaN."""
        span = self.high - self.low
        share = (values - self.low) / span if span else np.where(values == self.low, 0.6, values - self.low)
        shades: Ints = (
            np.nan_to_num(share.clip(0, 1) * (len(self.colours) - 1), nan=-1).round().astype(np.int64)
        )
        return shades


def width_of(line: Line) -> int:
    return sum(cell_len(segment.text) for segment in line)


def plain(lines: list[Line]) -> str:
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)
