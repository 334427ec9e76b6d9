"""Blackjack's hard and soft charts: the player's sum down the side, the dealer's card across the top."""

from collections.abc import Iterator, Mapping
from math import isnan
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from mcterm.render.cell import Mark, Zoom
from mcterm.render.palette import BLACK, Line, Palette, Scale, blend, ink_on, paint
from mcterm.render.picture import Picture
from mcterm.render.views import Cells, arrows
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import DIRECTIONS
from mcterm.worlds.kinds.blackjack.states import HARD_TOTALS, OBSERVATIONS, SOFT_TOTALS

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
    return OBSERVATIONS.index((totals_of(soft)[(y - 1) // zoom.height], 1 + (x - MARGIN) // zoom.width, soft))


def neighbour(observation: int, way: str) -> int:
    """The next cell in a direction, crossing between the hard chart and the soft one to its right."""
    (total, dealer, soft), (down, right) = OBSERVATIONS[observation], DIRECTIONS[way]
    column = dealer + 9 if soft else dealer - 1  # of the two charts' twenty
    soft, column = divmod(min(max(column + right, 0), 19), 10)
    totals = totals_of(bool(soft))
    return OBSERVATIONS.index((min(max(total - down, totals[-1]), totals[0]), column + 1, soft))


def side_by_side(hard: list[Line], soft: list[Line], palette: Palette) -> list[Line]:
    both = [[*left, palette(" "), *right] for left, right in zip(hard, soft, strict=False)]
    return both + hard[len(soft) :]


def draw_charts(
    picture: Picture, zoom: Zoom, palette: Palette, marks: Mapping[int, Mark], selected: int | None = None
) -> tuple[list[Line], list[Line], Scale]:
    """The hard chart and the soft one. `marks` and `selected` go by observation."""
    shown, shading = picture.cells(np.arange(len(OBSERVATIONS)))
    grounds = (*shading.scale.colours, palette.blank)
    cells = []
    for observation, (texts, shade) in enumerate(
        zip(_texts(picture, shown), shading.shades.tolist(), strict=True)
    ):
        ground, faint = grounds[shade], shade < 0
        if observation == selected:
            texts, ground = texts._replace(lead="▸"), BLACK
        if mark := marks.get(observation):
            texts, ground, faint = texts._replace(lead=mark.glyph), mark.colour, False
        cells.append(_cell(texts, ground, faint, zoom))
    return _chart(cells, False, zoom, palette), _chart(cells, True, zoom, palette), shading.scale


class _Texts(NamedTuple):
    lead: str  # a mark before the letter
    letter: str
    figure: str
    visits: str


def _texts(picture: Picture, shown: Cells) -> Iterator[_Texts]:
    counts = [0] * len(OBSERVATIONS) if shown.visits is None else shown.visits.tolist()
    shows_costs = shown.better is not None
    for greedy, value, count in zip(shown.greedy.tolist(), shown.value.tolist(), counts, strict=True):
        letter = arrows(picture.level.glyphs, greedy, 1) if greedy else "·"
        amount = "" if isnan(value) or (shows_costs and not value) else fitted(value, 4)
        visits = tally(count) if count else ""
        yield _Texts(
            "≠" if shows_costs and amount else "",
            letter,
            visits if picture.view.shows_counts else amount,
            visits,
        )


def _cell(texts: _Texts, ground: str, faint: bool, zoom: Zoom) -> list[Line]:
    ink = blend(ink_on(ground), ground, 0.45) if faint else ink_on(ground)
    style = paint(ink, ground, bold=texts.letter == "S")
    if zoom.width == 1:
        return [[Segment(texts.lead or texts.letter, style)]]
    head, room = Segment((texts.lead + texts.letter).rjust(2), style), zoom.width - 2
    if zoom.height == 1:
        return [[head, Segment((texts.figure if room > 3 else "").rjust(room), style)]]
    visits = Segment((texts.visits if room > 3 else "").rjust(room), paint(blend(ink, ground, 0.35), ground))
    return [[head, visits], [Segment(texts.figure.rjust(zoom.width), style)]]


def _chart(cells: list[list[Line]], soft: bool, zoom: Zoom, palette: Palette) -> list[Line]:
    labels = DEALER_LABELS if zoom.width > 2 else (*DEALER_LABELS[:-1], "T")
    heads = "".join(label.rjust(min(zoom.width, 2)).ljust(zoom.width) for label in labels)
    lines = [[palette("soft" if soft else "hard", "accent", bold=True), palette(heads, "faint")]]
    for total in totals_of(soft):
        first = OBSERVATIONS.index((total, 1, soft))
        for line in range(zoom.height):
            label = palette(f"{'' if line else total:>3} ", "faint")
            lines.append([label, *(part for cell in cells[first : first + 10] for part in cell[line])])
    return lines
