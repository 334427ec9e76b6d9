"""Blackjack: its two charts, and a table of cards under the shorter one."""

from itertools import zip_longest
from typing import cast

import numpy as np
from rich.segment import Segment
from textual import events

from mcterm.game.match import Match
from mcterm.game.review import Mistake
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.live.tween import Tween
from mcterm.render.card_table import Seat, draw_outcomes, draw_table, settled
from mcterm.render.chart import ChartZoom, draw_charts, fitting_chart_zoom, neighbour, replay_lights
from mcterm.render.drawings.blackjack import cards_shown
from mcterm.render.hand_report import HandReport, decision_seats
from mcterm.render.palette import Line
from mcterm.render.views import View
from mcterm.support.text import number
from mcterm.tui.stage import Fit
from mcterm.tui.worlds.base import Scene, WorldView
from mcterm.worlds.kinds.blackjack.dealing import Dealer
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, SOFT_TOTALS
from mcterm.worlds.level import Level

_FIRST_PLACE = OBSERVATIONS.index((16, 10, 0))
_LEAST_TABLE_HEIGHT, _OUTCOMES_HEIGHT = 5, 3
_DEALING_HASTE = 2.5  # a card lands early in its beat, since the narration already tells of it
_TALL_ROUND, _WIDE_ROUND = 27, 40  # past which room for the panels matters more than larger cards
_WIDEST_TABLE = 100


class CardsView(WorldView):
    """A place is an observation, which at Blackjack is also the number of a state that has it."""

    match_actions = frozenset({"cards"})
    match_report = HandReport

    def __init__(self) -> None:
        super().__init__()
        self._followed = _FIRST_PLACE
        self._is_enlarged = False
        self._zoom, self._left = ChartZoom(2, 1), 0
        self._sides: list[bool] = []  # the charts in sight, from the left: whether each is the soft one
        self._columns: list[list[Line]] = []  # the lines of each, above the table
        self._seats: list[Seat] = []
        self._scene: Scene | None = None
        self._legend: Line = []
        self._drawn_at: float | None = None  # the progress of the card on its way

    def move_selection(self, level: Level, way: str) -> None:
        self.select(neighbour(self.place, way))

    def usual_state(self, level: Level) -> int:
        return _FIRST_PLACE if len(level.model.starts) > 1 else super().usual_state(level)

    def zoom(self, inwards: bool) -> None:
        """One chart alone has room for its numbers."""
        self._is_enlarged = inwards and not self._is_enlarged

    def fit(self, level: Level, width: int, height: int) -> Fit:
        zoom = fitting_chart_zoom(width, height)
        has_every_total = zoom.most_totals >= ChartZoom(1, 1).most_totals
        detail = (
            min(zoom.most_totals, len(SOFT_TOTALS)),
            has_every_total,
            min(zoom.width, 2),
            zoom.width >= 5,
            zoom.height,
        )
        wide = zoom.chart_width(False) + zoom.chart_width(True)
        return Fit(wide, min(zoom.chart_height(False) + _OUTCOMES_HEIGHT, height), detail)

    def fit_round(self, level: Level, width: int, height: int) -> Fit:
        return Fit(min(width, _WIDEST_TABLE), height, (min(height, _TALL_ROUND), min(width, _WIDE_ROUND)))

    def show(self, scene: Scene) -> None:
        replay, (width, height) = scene.replay, self.room
        if not self.room:
            return
        self._scene, self._tween = scene, replay.tween if replay else Tween()
        self._followed = _FIRST_PLACE
        if replay:
            self._followed = int(scene.picture.level.model.observations[replay.state])
        self._sides = [bool(OBSERVATIONS[self.selected or 0][2])] if self._is_enlarged else [False, True]
        self._zoom = zoom = fitting_chart_zoom(width, height, self._sides)
        self._left = max(width - sum(map(zoom.chart_width, self._sides)), 0) // 2

        lights = replay_lights(replay) if replay else {}
        if self.selected is not None:
            lights[self.selected] = "accent"
        hard, soft, self._legend = draw_charts(scene.picture, zoom, self.palette, lights)
        snapshot = scene.picture.snapshot
        if snapshot and height >= len(hard) + _OUTCOMES_HEIGHT:
            margin = zoom.margin(False)
            bar = draw_outcomes(snapshot.history.recent(), zoom.chart_width(False) - margin, self.palette)
            hard = [*hard, [], *([self.palette(" " * margin), *line] for line in bar)]
        self._columns = [soft if is_soft else hard for is_soft in self._sides]
        self._seats, self._drawn_at = _seats_of(replay), None
        self.show_frame(0.0)

    def show_round(self, match: Match, hint: Snapshot | None, tween: Tween) -> list[Line]:
        played = match.round
        dealer = cast(Dealer, played.referee)
        you = Seat(
            "you",
            dealer.cards_of(played.you),
            is_dealt_to=bool(played.you.moves) and played.you.moves[-1].action == HIT,
        )
        if played.over:
            rival = settled(Seat("agent", dealer.cards_of(played.rival)), played.rival.score)
            seats = [Seat("dealer", dealer.cards), settled(you, played.you.score), rival]
        else:
            rival = Seat("agent plays after you", [], hidden=2)
            seats = [Seat("dealer", dealer.cards[:1], hidden=1), you, rival]
        self.show_table(seats, tween)
        return [[self.palette("Hit or stick?")]]

    def show_mistake(self, mistake: Mistake) -> None:
        you, dealer = mistake.round.you, cast(Dealer, mistake.round.referee)
        later_hits = sum(move.action == HIT for move in you.moves[mistake.move - 1 :])
        cards = dealer.cards_of(you)
        held = cards[: len(cards) - later_hits]
        self.show_table(decision_seats(held, dealer.cards[0], mistake.action, is_right=False))

    def show_table(self, seats: list[Seat], tween: Tween | None = None) -> None:
        """The cards alone, with no charts."""
        self._seats, self._tween, self._drawn_at = seats, tween or Tween(), None
        self.show_frame(0.0)

    def show_frame(self, seconds: float) -> None:
        (width, height), palette = self.room, self.palette
        progress = min(self._tween.progress * _DEALING_HASTE, 1.0)
        if not (self.room and self._seats) or progress == self._drawn_at:
            return
        self._drawn_at = progress
        if not self._columns:
            self.put(draw_table(self._seats, width, height, palette, progress))
            return
        columns, widths = list(self._columns), [self._zoom.chart_width(soft) for soft in self._sides]
        spare = height - len(columns[-1])
        if len(columns) > 1 and spare >= _LEAST_TABLE_HEIGHT:
            gap: list[Line] = [[]] if spare > 8 else []
            table = draw_table(self._seats, widths[-1] - 1, spare - len(gap), palette, progress)
            columns[-1] = [*columns[-1], *gap, *([palette(" "), *line] for line in table)]
        lines = []
        for parts in zip_longest(*columns, fillvalue=[]):
            line = [palette(" " * self._left)]
            for part, wide in zip(parts, widths, strict=True):
                line += Segment.adjust_line_length(part, wide, palette("").style)
            lines.append(line)
        self.put(lines)

    def meaning_of(self, view: View) -> str:
        if view.shows_choice and not view.needs_solver:
            return "For each total and dealer's card, what it would do: stick (S) or hit (h)."
        return view.meaning

    def legend(self, width: int) -> Line:
        return self._legend

    def state_at_place(self, level: Level, replay: Replay | None) -> int | None:
        return self.place

    def explain(self, x: int, y: int) -> str:
        observation = self._observation_at(x, y)
        if observation is None or self._scene is None or self._scene.picture.snapshot is None:
            return super().explain(x, y)
        snapshot = self._scene.picture.snapshot
        level, asked = snapshot.level, np.array([observation])
        best = " or ".join(np.array(level.actions)[snapshot.greedy(asked)[0]])
        value = number(snapshot.values(asked)[0], 2)
        return f"With {level.state_name(observation)} it would {best}, and expects to win {value} a hand."

    def _observation_at(self, x: int, y: int) -> int | None:
        x -= self._left
        for soft in self._sides:
            if x < self._zoom.chart_width(soft):
                return self._zoom.observation_at(soft, x, y)
            x -= self._zoom.chart_width(soft)
        return None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (observation := self._observation_at(event.x, event.y)) is not None:
            self.post_message(self.Pressed(self, observation))


def _seats_of(replay: Replay | None) -> list[Seat]:
    if replay is None:
        return [Seat("dealer", [], hidden=2), Seat("agent", [], hidden=2)]
    hand, dealers = cards_shown(replay)
    trace, dealer_is_drawing = replay.trace, replay.closing_beats_shown > 0
    dealer = Seat("dealer", dealers, hidden=1 if len(dealers) == 1 else 0, is_dealt_to=dealer_is_drawing)
    agent = Seat("agent", hand)
    if replay.moved:
        move = trace.moves[replay.moved - 1]
        agent = agent._replace(
            remark="hits" if move.action == HIT else "sticks",
            remark_colour="explore" if move.explored else "agent",
            is_dealt_to=move.action == HIT and not dealer_is_drawing,
        )
    if replay.beat >= replay.outcome_beat and trace.finished:
        agent = settled(agent, trace.moves[-1].reward)
    return [dealer, agent]
