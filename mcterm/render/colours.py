"""Colours as whole numbers, 0xRRGGBB, so that a whole board of them is one array."""

from typing import Any

import numpy as np

from mcterm.support.arrays import Ints

Colour = int
BLACK, WHITE = 0x121316, 0xFFFFFF
SHADES = 48


def blend(colour: Any, other: Any, share: Any) -> Any:
    """`colour`, moved that share of the way to `other`. Any of the three may be an array."""
    mixed = 0
    for shift in (16, 8, 0):
        start, end = colour >> shift & 255, other >> shift & 255
        mixed = mixed + (start + (end - start) * share + 0.5) // 1 * 2**shift
    return mixed.astype(np.int64) if isinstance(mixed, np.ndarray) else int(mixed)


def ramp(*stops: Colour) -> Ints:
    """`SHADES` colours that pass evenly through the stops."""
    anchors, places = np.array(stops), np.linspace(0, len(stops) - 1, SHADES)
    before = places.astype(np.int64).clip(0, len(stops) - 2)
    colours: Ints = blend(anchors[before], anchors[before + 1], places - before)
    return colours


def ink_on(ground: Colour) -> Colour:
    """Black or white, whichever reads better."""
    red, green, blue = int(ground).to_bytes(3)
    return BLACK if 0.299 * red + 0.587 * green + 0.114 * blue > 128 else WHITE


def hex_of(colour: Colour) -> str:
    return f"#{colour:06x}"


# None of these relies on telling red from green. A palette quietens them before it paints a board.
VALUES = ramp(0x4038D0, 0x3878D8, 0x20A8C0, 0x20D088)
HEAT = ramp(0x5A2A9A, 0xB0309A, 0xF0604A, 0xFFA030)
ERRORS = ramp(0x9A60FF, 0x585858, 0xFF9020)
# Okabe and Ito's categories.
CATEGORIES = np.array(
    [0x0072B2, 0x009E73, 0xE69F00, 0xCC79A7, 0x56B4E9, 0xD55E00, 0xF0E442, 0x7A6FD0, 0x999999]
)
