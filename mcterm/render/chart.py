"""Blackjack's hard and soft charts: the player's sum down the side, the dealer's card across the top."""

from collections.abc import Mapping
from math import isnan

import numpy as np
from rich.segment import Segment

from mcterm.render.cell import Mark, Zoom
from mcterm.render.palette import BLACK, Line, Palette, Scale, blend, ink_on, paint
from mcterm.render.views import Picture, arrows
from mcterm.support.text import fitted, tally
from mcterm.worlds.blackjack import HARD_TOTALS, SEEN, SOFT_TOTALS
from mcterm.worlds.board import DIRECTIONS

MARGIN = 4
DEALER_LABELS = ("A", *map(str, range(2, 11)))


def totals_of(soft: bool) -> range:
    """From the top of the chart down."""
    return (SOFT_TOTALS if soft else HARD_TOTALS)[::-1]


def chart_size(soft: bool, zoom: Zoom) -> tuple[int, int]:
    return MARGIN + 10 * zoom.width, 1 + len(totals_of(soft)) * zoom.height


def observation_at(soft: bool, zoom: Zoom, x: int, y: int) -> int | None:
    """The observation under a place on the chart."""
    width, height = chart_size(soft, zoom)
    if not (MARGIN <= x < width and 1 <= y < height):
        return None
    return SEEN.index((totals_of(soft)[(y - 1) // zoom.height], 1 + (x - MARGIN) // zoom.width, soft))


def neighbour(observation: int, way: str) -> int:
    """The next cell in a direction, crossing between the hard chart and the soft one to its right."""
    (total, dealer, soft), (down, right) = SEEN[observation], DIRECTIONS[way]
    across = min(max(10 * soft + dealer - 1 + right, 0), 19)
    totals = totals_of(across >= 10)
    return SEEN.index((min(max(total - down, totals[-1]), totals[0]), across % 10 + 1, across // 10))


def side_by_side(hard: list[Line], soft: list[Line], palette: Palette) -> list[Line]:
    return [[*left, palette(" "), *right] for left, right in zip(hard, soft, strict=False)] + hard[
        len(soft) :
    ]


def draw_charts(
    picture: Picture, zoom: Zoom, palette: Palette, marks: Mapping[int, Mark], selected: int | None = None
) -> tuple[list[Line], list[Line], Scale]:
    """The hard chart and the soft one. `marks` and `selected` go by observation."""
    shown = picture.cells(np.arange(len(SEEN)))
    grounds = (*shown.scale.colours, palette.blank)
    width, masks, values, shades = zoom.width, shown.mask.tolist(), shown.value.tolist(), shown.shade.tolist()
    counts = shown.visits.tolist() if shown.visits is not None else [0] * len(SEEN)

    def cell(observation: int) -> list[Line]:
        letter = arrows(("stick", "hit"), masks[observation], 1) if masks[observation] else "·"
        value, mark, count = (
            values[observation],
            marks.get(observation),
            tally(counts[observation]) if counts[observation] else "",
        )
        amount = "" if isnan(value) or (picture.view == "mistakes" and not value) else fitted(value, 4)
        lead = "▸" if observation == selected else "≠" * bool(amount and picture.view == "mistakes")
        ground = mark.colour if mark else BLACK if observation == selected else grounds[shades[observation]]
        ink = blend(ink_on(ground), ground, 0.45 * (shades[observation] < 0 and not mark))
        style, quiet = paint(ink, ground, letter == "S"), paint(blend(ink, ground, 0.35), ground)
        if width == 1:
            return [[Segment(mark.glyph if mark else lead or letter, style)]]
        head = Segment(((mark.glyph if mark else lead) + letter).rjust(2), style)
        figure = count if picture.view == "visits" else amount
        if zoom.height == 1:
            return [[head, Segment((figure * (width > 5)).rjust(width - 2), style)]]
        return [
            [head, Segment((count * (width > 5)).rjust(width - 2), quiet)],
            [Segment(figure.rjust(width), style)],
        ]

    def chart(soft: bool) -> list[Line]:
        heads = "".join(
            (label if width > 2 or label != "10" else "T").rjust(min(width, 2)).ljust(width)
            for label in DEALER_LABELS
        )
        lines = [[palette("soft" if soft else "hard", "accent", bold=True), palette(heads, "faint")]]
        for total in totals_of(soft):
            first = SEEN.index((total, 1, soft))
            cells = [cell(observation) for observation in range(first, first + 10)]
            for line in range(zoom.height):
                lines.append(
                    [
                        palette(f"{'' if line else total:>3} ", "faint"),
                        *(part for parts in cells for part in parts[line]),
                    ]
                )
        return lines

    return chart(False), chart(True), shown.scale
