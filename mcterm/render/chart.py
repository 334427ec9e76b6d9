"""Blackjack's hard and soft charts: the player's total down the side, the dealer's card across the top."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from mcterm.live.replay import Replay
from mcterm.render.canvas import Canvas
from mcterm.render.colours import Colour, blend, ink_on
from mcterm.render.palette import BOLD, DIM, PLAIN, REVERSE, UNDERLINE, Line, Palette
from mcterm.render.picture import Picture, trusted
from mcterm.render.views import FEW_RETURNS, Cells, arrows
from mcterm.support.arrays import Ints
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import DIRECTIONS
from mcterm.worlds.kinds.blackjack.states import HARD_TOTALS, HIT, OBSERVATIONS, SOFT_TOTALS, STICK

DEALER_LABELS = ("A", *map(str, range(2, 11)))
_HARD_MARGIN, _SOFT_MARGIN, _NARROW_SOFT_MARGIN = 7, 8, 5
_STICK_COLOUR, _HIT_COLOUR = 0x10B8A8, 0xFF8A20
_CLEAR_CHOICE = 0.3  # a gap between the two Qs at which the colour is at full strength
_ROOM_FOR_A_NUMBER = 5


def totals_of(soft: bool) -> range:
    """From the top of the chart down."""
    return (SOFT_TOTALS if soft else HARD_TOTALS)[::-1]


class ChartZoom(NamedTuple):
    width: int  # of a cell
    height: int
    head_lines: int = 1  # with two, the dealer's axis has a title of its own
    most_totals: int = len(HARD_TOTALS)  # where lines are scarce the lowest go: they always hit

    def margin(self, soft: bool) -> int:
        """For the labels at its left. The soft chart's also parts it from the hard one."""
        if not soft:
            return _HARD_MARGIN
        if self.width == 1:
            return _NARROW_SOFT_MARGIN + 1  # a wider cell ends in a space of its own
        return _SOFT_MARGIN if self.width > 2 else _NARROW_SOFT_MARGIN

    def chart_width(self, soft: bool) -> int:
        return self.margin(soft) + len(DEALER_LABELS) * self.width

    def totals(self, soft: bool) -> range:
        return totals_of(soft)[: self.most_totals]

    def chart_height(self, soft: bool) -> int:
        return self.head_lines + len(self.totals(soft)) * self.height

    def observation_at(self, soft: bool, x: int, y: int) -> int | None:
        row, column = (y - self.head_lines) // self.height, (x - self.margin(soft)) // self.width
        if not (0 <= row < len(self.totals(soft)) and 0 <= column < len(DEALER_LABELS)):
            return None
        return OBSERVATIONS.index((totals_of(soft)[row], 1 + column, soft))


def fitting_chart_zoom(width: int, height: int, sides: Sequence[bool] = (False, True)) -> ChartZoom:
    """For these charts side by side, each named by whether it is the soft one."""
    fitting = (n for n in range(9, 1, -1) if sum(map(ChartZoom(n, 1).chart_width, sides)) <= width)
    across = next(fitting, 1)
    down = 2 if across >= _ROOM_FOR_A_NUMBER and height >= 2 * len(HARD_TOTALS) + 2 else 1
    head_lines = 2 if height >= down * len(HARD_TOTALS) + 2 else 1
    return ChartZoom(across, down, head_lines, max((height - head_lines) // down, 1))


def neighbour(observation: int, way: str) -> int:
    """The next cell in a direction, crossing between the hard chart and the soft one to its right."""
    (total, dealer, soft), (down, right) = OBSERVATIONS[observation], DIRECTIONS[way]
    column = dealer + 9 if soft else dealer - 1  # of the two charts' twenty
    soft, column = divmod(min(max(column + right, 0), 19), 10)
    totals = totals_of(bool(soft))
    return OBSERVATIONS.index((min(max(total - down, totals[-1]), totals[0]), column + 1, soft))


def replay_lights(replay: Replay) -> dict[int, str]:
    """The cells to light while a hand is replayed, by observation, each with the name of its colour."""
    trace = replay.trace
    lights = {trace.observation(t): "faint" for t in range(replay.moved)}
    lights |= {
        trace.observation(u.t): "good" for u in trace.updates[: replay.updated] if u.changed_best_action
    }
    return lights | {
        int(trace.level.model.observations[replay.state]): "reward" if replay.update else "agent"
    }


def draw_charts(
    picture: Picture, zoom: ChartZoom, palette: Palette, lights: Mapping[int, str]
) -> tuple[list[Line], list[Line], Line]:
    """The hard chart, the soft one, and their legend."""
    shown = picture.cells(np.arange(len(OBSERVATIONS)))
    if picture.ready and picture.view.shows_choice:
        colours = _choice_colours(shown, palette)
        legend = choice_legend(palette)
    else:
        scale = picture.scale(shown)
        colours = scale.colours(picture.amounts(shown), palette)
        legend = picture.legend(scale, palette, 20)
    colours = trusted(colours, shown.returns, palette)
    hard, soft = (_Chart(picture, shown, zoom, palette, soft).draw(colours, lights) for soft in (False, True))
    return hard, soft, legend


def _choice_colours(shown: Cells, palette: Palette) -> Ints:
    """The colour is the action, and its strength is how clear the choice is."""
    clarity = np.nan_to_num(np.abs(shown.q[:, STICK] - shown.q[:, HIT]) / _CLEAR_CHOICE).clip(0, 1)
    vivid = np.where(shown.greedy == 1 << STICK, _STICK_COLOUR, _HIT_COLOUR)
    colours = blend(palette.quietened(vivid), palette.ground, (4 * (1 - clarity)).round() / 12)
    return np.where(np.bitwise_count(shown.greedy) == 1, colours, palette.floor)


def choice_legend(palette: Palette) -> Line:
    hit = palette.chip(" h hit ", palette.quietened(_HIT_COLOUR)) if palette.in_colour else palette(" h hit ")
    return [palette.chip(" S stick ", palette.quietened(_STICK_COLOUR)), palette(" "), hit]


class _Chart:
    def __init__(self, picture: Picture, shown: Cells, zoom: ChartZoom, palette: Palette, soft: bool) -> None:
        self._picture, self._shown, self._zoom, self._soft = picture, shown, zoom, soft
        self._margin = zoom.margin(soft)
        self._canvas = Canvas(zoom.chart_width(soft), zoom.chart_height(soft), palette)
        firsts = [OBSERVATIONS.index((total, 1, soft)) for total in zoom.totals(soft)]
        self._observations = np.add.outer(firsts, np.arange(len(DEALER_LABELS)))  # [row, column]
        self._soft_ink = blend(palette.tile_ink, palette.floor, 0.4)

    def draw(self, colours: Ints, lights: Mapping[int, str]) -> list[Line]:
        canvas, zoom, palette = self._canvas, self._zoom, self._canvas.palette
        self._label_axes()
        grounds = colours[self._observations].repeat(2 * zoom.height, axis=0).repeat(zoom.width, axis=1)
        canvas.pixels[2 * zoom.head_lines :, self._margin :] = grounds
        for row, observations in enumerate(self._observations.tolist()):
            for line, texts in enumerate(zip(*map(self._texts, observations), strict=True)):
                canvas.write(
                    self._margin, zoom.head_lines + row * zoom.height + line, "".join(texts), palette.tile_ink
                )
        self._set_inks()
        self._draw_the_line()
        for observation, name in lights.items():
            for row, column in np.argwhere(self._observations == observation).tolist():
                self._light(row, column, palette.colour(name))
        return canvas.lines()

    def _label_axes(self) -> None:
        canvas, zoom, palette = self._canvas, self._zoom, self._canvas.palette
        kind, heads = "soft" if self._soft else "hard", zoom.head_lines - 1
        if zoom.head_lines > 1:
            title = "the dealer shows"
            canvas.write((self._margin + canvas.width - len(title)) // 2, 0, title, palette.faint, DIM)
            canvas.write(max(self._margin - 6, 0), 0, kind, palette.text, BOLD)
            canvas.write(max(self._margin - 6, 0), 1, "total", palette.text, BOLD)
        else:
            canvas.write(self._margin - 7, 0, "dealer", palette.faint, DIM)
            for line, letter in enumerate(f"{kind} total", 1):
                canvas.write(self._margin - 5, line, letter, palette.faint, DIM)
        for column, label in enumerate(DEALER_LABELS):
            label = label if len(label) <= zoom.width else "T"
            indent = max(zoom.width - len(label), 0) // 2 if zoom.width > 2 else 0
            canvas.write(self._margin + column * zoom.width + indent, heads, label, palette.text)
        for row, total in enumerate(zoom.totals(self._soft)):
            canvas.write(self._margin - 3, zoom.head_lines + row * zoom.height, f"{total:>2}", palette.text)

    def _texts(self, observation: int) -> list[str]:
        """A cell's lines. Its last column is left for the line between hitting and sticking."""
        shown, zoom, view = self._shown, self._zoom, self._picture.view
        greedy, value = int(shown.greedy[observation]), float(shown.value[observation])
        visits = 0 if shown.visits is None else int(shown.visits[observation])
        letter = arrows(self._picture.level.glyphs, greedy, 1) if greedy else "·"
        if shown.better is not None and shown.better[observation]:
            letter = "≠"
        figure, count = "" if isnan(value) else fitted(value, 4, decimals=2), tally(visits) if visits else ""
        if view.shows_counts:
            figure, count = count, ""

        room = max(zoom.width - 1, 1)
        if zoom.width < _ROOM_FOR_A_NUMBER or not figure:
            first = letter.center(room)
        elif zoom.width > _ROOM_FOR_A_NUMBER + 1 and not self._canvas.palette.in_colour:
            first = f"{letter}{figure:>4}".center(room)
        else:
            first = figure.rjust(4).center(room)
        return [text.ljust(zoom.width) for text in (first, count.rjust(len(first.rstrip())))][: zoom.height]

    def _by_character(self, by_cell: np.ndarray) -> np.ndarray:
        return by_cell.repeat(self._zoom.height, axis=0).repeat(self._zoom.width, axis=1)

    def _set_inks(self) -> None:
        """Visits, and values that rest on few returns, are faint. Without colour, sticking is reversed."""
        canvas, zoom, shown = self._canvas, self._zoom, self._shown
        body = np.s_[zoom.head_lines :, self._margin :]
        is_faint = shown.greedy == 0 if shown.returns is None else shown.returns < FEW_RETURNS
        is_faint = self._by_character(is_faint[self._observations])
        if zoom.height == 2:
            is_faint[1::2] = True
        sticks = self._by_character(shown.greedy[self._observations] == 1 << STICK)
        canvas.inks[body][is_faint] = self._soft_ink
        canvas.attributes[body] = np.where(sticks, REVERSE, PLAIN)

    def _draw_the_line(self) -> None:
        """Between hitting and sticking: an underline along the rows, and a bar between the columns."""
        canvas, zoom = self._canvas, self._zoom
        shown = self._shown
        firm = (
            shown.greedy if shown.returns is None else np.where(shown.returns < FEW_RETURNS, 0, shown.greedy)
        )
        choices = firm[self._observations]
        both = 1 << STICK | 1 << HIT
        for row, column in np.argwhere(choices[:-1] ^ choices[1:] == both).tolist():
            x, y = self._margin + column * zoom.width, zoom.head_lines + (row + 1) * zoom.height - 1
            canvas.attributes[y, x : x + zoom.width] |= UNDERLINE
            canvas.inks[y, x : x + zoom.width] = canvas.palette.tile_ink
        if zoom.width == 1:
            return
        for row, column in np.argwhere(choices[:, :-1] ^ choices[:, 1:] == both).tolist():
            x, y = self._margin + (column + 1) * zoom.width - 1, zoom.head_lines + row * zoom.height
            canvas.glyphs[y : y + zoom.height, x] = ord("▕")
            canvas.inks[y : y + zoom.height, x] = canvas.palette.tile_ink

    def _light(self, row: int, column: int, colour: Colour) -> None:
        """The cell, and its two labels on the axes."""
        canvas, zoom = self._canvas, self._zoom
        x, y = self._margin + column * zoom.width, zoom.head_lines + row * zoom.height
        cell = np.s_[y : y + zoom.height, x : x + zoom.width]
        canvas.fill(x, 2 * y, zoom.width, 2 * zoom.height, colour)
        canvas.inks[cell] = ink_on(colour)
        canvas.attributes[cell] = canvas.attributes[cell] & REVERSE ^ REVERSE | BOLD
        for label in (
            np.s_[y, self._margin - 3 : self._margin],
            np.s_[zoom.head_lines - 1, x : x + zoom.width],
        ):
            canvas.inks[label], canvas.attributes[label] = colour, BOLD
