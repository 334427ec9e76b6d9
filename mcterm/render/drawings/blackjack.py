"""Blackjack: two charts, and the cards of the hand in play."""

from typing import Any, cast

import numpy as np

from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.render.chart import DEALER_LABELS, ChartZoom, choice_legend, draw_charts, totals_of
from mcterm.render.drawings.base import Drawing
from mcterm.render.palette import Line, Palette
from mcterm.render.picture import Picture
from mcterm.render.views import VIEWS
from mcterm.worlds.kinds.blackjack import BlackjackLevel
from mcterm.worlds.kinds.blackjack.cards import Card, hand_of
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, STICK


class BlackjackDrawing(Drawing):
    world_view = "cards"
    how_to_play = "Get nearer to 21 than the dealer, but not past it. The agent then plays the same cards."
    has_drill = True

    def printed(self, picture: Picture, width: int, palette: Palette) -> tuple[list[Line], Line]:
        zoom = ChartZoom(7, 1) if width >= ChartZoom(7, 1).chart_width(True) else ChartZoom(2, 1)
        hard, soft, legend = draw_charts(picture, zoom, palette, {})
        if width < zoom.chart_width(False) + zoom.chart_width(True):
            return [*hard, [], *soft], legend
        both = [[*left, *right] for left, right in zip(hard, soft, strict=False)]
        return both + hard[len(soft) :], legend

    def figure(self, snapshot: Snapshot) -> tuple[Any, Any]:
        from mcterm.render.heatmap import new_figure

        figure = new_figure(11, 12)
        axes = figure.subplot_mosaic("ab;cd;ee", height_ratios=[3, 3, 1.6])
        for soft, above, below in ((False, axes["a"], axes["c"]), (True, axes["b"], axes["d"])):
            _draw_chart(above, Picture(self.level, snapshot), soft, "Stick or hit, and value")
            _draw_sticking_line(above, snapshot, soft)
            _draw_chart(below, Picture(self.level, snapshot, view=VIEWS["visits"]), soft, "visits")
        return figure, axes["e"]

    def picture_key(self, palette: Palette) -> list[tuple[Line, str]]:
        stick, _, hit = choice_legend(palette)
        return [
            ([palette("hard 14")], "a row is the agent's total. Soft: an ace counts as 11"),
            ([palette("A 2 … 10")], "a column is the card that the dealer shows"),
            ([stick], "it takes no more cards. Strong colour: a clear choice"),
            ([hit], "it takes another card. A line runs between the two"),
            ([palette("−.15")], "what it expects to win on a bet of 1. z shows these"),
            ([palette.chip("    ", palette.agent)], "the hand that it holds now"),
            (
                [palette.chip("    ", palette.reward)],
                "the backward pass: a decision learns how the hand ended",
            ),
            ([palette.chip("    ", palette.good)], "a best action that has just changed"),
        ]

    def suspense(self, replay: Replay) -> str:
        _, dealer = cards_shown(replay)
        return f"the dealer has {hand_of(dealer).total}…"


def cards_shown(replay: Replay) -> tuple[list[Card], list[Card]]:
    """The player's cards and the dealer's, as far as they have been dealt."""
    trace = replay.trace
    deal = cast(BlackjackLevel, trace.level).cards_of(trace.outcomes, trace.scene_seed)
    hits = sum(move.action == HIT for move in trace.moves[: replay.moved])
    return deal.opening + deal.hits[:hits], deal.dealer[: 1 + replay.closing_beats_shown]


def _observations(soft: bool) -> Any:
    """Those of one chart, row by row."""
    return np.array(
        [OBSERVATIONS.index((total, dealer, soft)) for total in totals_of(soft) for dealer in range(1, 11)]
    )


def _draw_chart(axes: Any, picture: Picture, soft: bool, subject: str) -> None:
    from mcterm.render.heatmap import draw_heatmap

    totals = totals_of(soft)
    scale = picture.scale(picture.cells(np.arange(len(OBSERVATIONS))))
    everywhere = np.ones((len(totals), 10), bool)
    draw_heatmap(axes, picture, _observations(soft), everywhere, scale, one_line=True)
    axes.set_xticks(range(10), DEALER_LABELS)
    axes.set_yticks(range(len(totals)), list(map(str, totals)))
    title = f"{'soft' if soft else 'hard'} hands: {subject}"
    axes.set(aspect="auto", xlabel="dealer shows", ylabel="player's sum", title=title)


def _draw_sticking_line(axes: Any, snapshot: Snapshot, soft: bool) -> None:
    from mcterm.render.heatmap import LINE_COLOUR

    sticks = snapshot.greedy(_observations(soft))[:, STICK].reshape(-1, 10)
    if 0 < sticks.sum() < sticks.size:
        fine = sticks.repeat(20, axis=0).repeat(20, axis=1)  # so that the line follows the cells' edges
        limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
        axes.contour(
            fine, [0.5], colors=LINE_COLOUR, extent=(-0.5, 9.5, -0.5, len(sticks) - 0.5), origin="lower"
        )
        axes.set(**limits)
