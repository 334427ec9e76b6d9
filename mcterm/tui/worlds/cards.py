"""Showing Blackjack: its two charts, and a table of cards. A place is an observation."""

from typing import cast

from textual.geometry import Region

from mcterm.game.rounds import Round
from mcterm.learning.snapshot import Snapshot
from mcterm.render.card_table import Seat, draw_table, payoff_text
from mcterm.render.cell import Zoom
from mcterm.render.chart import chart_size, draw_charts, neighbour, side_by_side
from mcterm.render.drawings.blackjack import cards_shown
from mcterm.render.palette import Line
from mcterm.render.trail import chart_marks
from mcterm.tui import layout
from mcterm.tui.widgets.chart_view import ChartView
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.base import Clicked, Scene, WorldView
from mcterm.worlds.kinds.blackjack.cards import Card
from mcterm.worlds.kinds.blackjack.dealing import Dealer
from mcterm.worlds.kinds.blackjack.states import OBSERVATIONS
from mcterm.worlds.level import Level

_FIRST_FOCUS = OBSERVATIONS.index((16, 10, 0))
_CHART_LINES = chart_size(False, Zoom(2, 1))[1]


class CardsWorld(WorldView):
    match_actions = frozenset({"cards"})

    def __init__(self, clicked: Clicked | None) -> None:
        super().__init__(clicked)
        self.table, self.both_charts = Panel(), Panel()
        self.hard, self.soft = ChartView(False, self._click), ChartView(True, self._click)
        self._zoom, self._enlarged = Zoom(2, 1), False

    def move_selection(self, level: Level, way: str) -> None:
        self.select(neighbour(self.focus, way))

    def follow(self) -> None:
        """The charts are always whole."""

    def next_speed(self) -> None:
        """A place has one observation."""

    def zoom(self, steps: int) -> None:
        self._enlarged = steps > 0 and not self._enlarged

    def watch_panels(self) -> dict[str, Panel]:
        return {"cards": self.table, "hard": self.hard, "soft": self.soft}

    def place_watch(self, level: Level, body: Region, details: bool) -> layout.Places:
        if self._enlarged:
            _, _, soft = OBSERVATIONS[self.selected or 0]
            places, self._zoom = layout.one_chart(body, bool(soft))
        else:
            places, self._zoom = layout.watching_cards(body, details)
        return places

    def draw_watch(self, scene: Scene) -> tuple[Line, int | None]:
        picture, replay, palette = scene.picture, scene.replay, self.table.palette
        marks = chart_marks(replay) if replay else {}
        hard, soft, scale = draw_charts(picture, self._zoom, palette, marks, self.selected)
        self.hard.show(hard, self._zoom)
        self.soft.show(soft, self._zoom)
        dealer, player = Seat("dealer", [], hidden=2), Seat("agent", [], hidden=2)
        self._focus = _FIRST_FOCUS
        if replay:
            hand, dealers = cards_shown(replay)
            settled = replay.beat >= replay.outcome_beat and replay.trace.finished
            dealer = Seat("dealer", dealers, hidden=1 if len(dealers) == 1 else 0)
            player = Seat(
                "agent", hand, verdict=payoff_text(replay.trace.moves[-1].reward) if settled else ""
            )
            self._focus = int(picture.level.model.observations[replay.state])
        _lay_out(self.table, dealer, player)
        return picture.legend(scale, palette), self.focus

    @property
    def duel_panel(self) -> Panel:
        return self.both_charts

    def duel_height(self, level: Level, width: int, room: int, room_above_curve: int) -> int:
        return min(room, _CHART_LINES)

    def spare_corner(self, box: Region) -> Region | None:
        """Under the soft chart, which is the shorter."""
        width, soft_height = chart_size(True, _duel_zoom(box))
        return box.shrink((soft_height, 1, 0, width + 1))

    def draw_duel(self, scene: Scene) -> Line:
        panel, marks = self.both_charts, chart_marks(scene.replay) if scene.replay else {}
        hard, soft, scale = draw_charts(scene.picture, _duel_zoom(panel.box), panel.palette, marks)
        panel.put(side_by_side(hard, soft, panel.palette))
        return scene.picture.legend(scale, panel.palette)

    @property
    def match_panel(self) -> Panel:
        return self.table

    def split_for_match(self, level: Level, body: Region, screen_height: int) -> tuple[Region, Region]:
        places = layout.across(body.shrink((0, 0, 0, 1)), ("table", 0), ("rest", max(body.width // 3, 35)))
        return places["table"], places["rest"]

    def draw_match(self, played: Round, hint: Snapshot | None) -> list[Line]:
        dealer = cast(Dealer, played.referee)
        yours, theirs = dealer.cards_of(played.you), dealer.cards_of(played.rival)
        if played.over:
            you = Seat("you", yours, verdict=payoff_text(played.you.score))
            rival = Seat("agent", theirs, verdict=payoff_text(played.rival.score))
            _lay_out(self.table, Seat("dealer", dealer.cards), you, rival)
        else:
            rival = Seat("agent plays after you", [], hidden=2)
            _lay_out(self.table, Seat("dealer", dealer.cards[:1], hidden=1), Seat("you", yours), rival)
        return [[self.table.palette(" Hit or stick?")]]

    @classmethod
    def preview_height(cls, level: Level) -> int:
        return 16

    @classmethod
    def draw_preview(cls, panel: Panel, level: Level, snapshot: Snapshot | None) -> None:
        _lay_out(panel, Seat("dealer", [Card(10, 0)], hidden=1), Seat("you", [Card(1, 1), Card(6, 3)]))


def _lay_out(panel: Panel, *seats: Seat) -> None:
    panel.put(draw_table(seats, *panel.box.size))


def _duel_zoom(box: Region) -> Zoom:
    zoom = layout.chart_zoom(*box.size)
    return zoom if 2 * chart_size(False, zoom)[0] < box.width else Zoom(1, 1)
