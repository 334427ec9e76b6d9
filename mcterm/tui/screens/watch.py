"""Watching one agent learn, on a board or at Blackjack."""

from typing import ClassVar

import numpy as np
from textual.binding import BindingType

from mcterm.analysis.evaluation import Evaluation
from mcterm.game.editing import Draft
from mcterm.learning.agent import Agent
from mcterm.learning.rivals import duel_with
from mcterm.learning.sources import opening_notes
from mcterm.live.session import Session
from mcterm.live.setting_input import typed_settings
from mcterm.render.board import shown_states
from mcterm.render.cell import Zoom
from mcterm.render.chart import draw_charts, neighbour
from mcterm.render.narration import narrate
from mcterm.render.palette import Line
from mcterm.render.trail import chart_marks
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, arrow_keys, key
from mcterm.tui.screens.live import LEARNING_KEYS, PACE_KEYS, LiveScreen
from mcterm.tui.widgets.algorithm_panel import AlgorithmPanel
from mcterm.tui.widgets.board_view import BoardView
from mcterm.tui.widgets.card_table import CardTable, Seat, payoff_text
from mcterm.tui.widgets.chart_view import ChartView
from mcterm.tui.widgets.counters import Counters
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel
from mcterm.tui.widgets.dials import Dials
from mcterm.tui.widgets.episode_table import EpisodeTable
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.panel import Panel, clipped
from mcterm.worlds.blackjack import SEEN
from mcterm.worlds.level import Level

_STARTS_ANYWHERE = "Exploring starts: episodes begin anywhere, so that every action gets tried."


class WatchScreen(LiveScreen):
    ABOUT = """\
A cell shows its best action, its value and its visits; a dot is unvisited.
@ the agent    • greedy move    ◆ exploring move    ≈ slip    ✖ fall
▶ the greedy route    ↻ a loop    « the return G flowing back
! an update that changed the best action    ▸ the selected cell
On a racetrack the car shows its speed: up, then across."""
    BINDINGS: ClassVar[list[BindingType]] = [
        *PACE_KEYS,
        *LEARNING_KEYS,
        key("p", "versus", "p", "Play against it", "play"),
        key("m", "edit", "m", "Edit the map", "edit"),
        key("d", "duel", "d", "Two settings side by side", "duel"),
        key("o", "app.back", "o", "Open a level or a save", "open"),
        key("f", "fix", "f", "Apply the coach's fix"),
        key("b", "details", "b", "Algorithm and episode table"),
        key("pageup", "page(-1)", "pgup", "Scroll the table up"),
        key("pagedown", "page(1)", "pgdn", "Scroll the table down"),
        *arrow_keys("select", "Select a cell (or click it)"),
        key("escape", "deselect", "esc", "Follow the agent again"),
        key("tab", "next_speed", "tab", "Next speed in this cell"),
        *ZOOM_KEYS,
        *HELP_AND_QUIT,
    ]

    def __init__(
        self,
        agent: Agent,
        episodes: int | None = None,
        until_stable: int | None = None,
        editing: bool = False,
    ) -> None:
        self.board, self.cards = BoardView(self._select), CardTable()
        self.hard, self.soft = ChartView(False, self._select), ChartView(True, self._select)
        self.dials, self.inspector, self.counters = Dials(), Inspector(), Counters()
        self.curves = CurvePanel(), CurvePanel()
        self.algorithm, self.table = AlgorithmPanel(), EpisodeTable(self._seek)
        panels: dict[str, Panel] = {"curve": self.curves[0], "second-curve": self.curves[1]}
        world = ["board"] if agent.level.board else ["cards", "hard", "soft"]
        panels |= {
            name: getattr(self, name)
            for name in (*world, "dials", "inspector", "counters", "algorithm", "table")
        }
        super().__init__(Session([agent], episodes, until_stable), **panels)
        self.selected: int | None = None  # a cell; at Blackjack, a row of Q
        self._opening_notes = opening_notes(agent)
        self._focus, self._speed_turns = 0, 0
        self._pinned, self._editing = False, editing
        self._chart_zoom, self._enlarged = Zoom(2, 1), False

    @property
    def level(self) -> Level:
        return self.session.snapshots[0].level

    def on_mount(self) -> None:
        if self._editing:
            self.call_later(self.action_edit)
            return
        for note in self._opening_notes:
            self.say(note, "accent", 6, queued=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_speed":
            return self.level.kind == "racetrack"
        return self.level.board is not None or action != "edit"

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height)
        details = self._pinned or self.stepping
        if self.level.board:
            return places | layout.watching_board(self.level, body, details)
        if self._enlarged:
            rest, self._chart_zoom = layout.one_chart(body, bool(SEEN[self.selected or 0][2]))
        else:
            rest, self._chart_zoom = layout.watching_cards(body, details)
        return places | rest

    def draw(self) -> None:
        evaluation, replay = self.evaluation(0), self.replay(0)
        settings = evaluation.snapshot.settings
        self.show_title(settings.title)
        row = self._draw_board(evaluation) if self.level.board else self._draw_cards(evaluation)
        if row is None:
            self._describe_tile()
        elif self.inspector.box:
            self.inspector.show(evaluation, row)
        if self.counters.box:
            self.counters.show(evaluation, self.session.evaluation_workers[0].solving)
        for offset, panel in enumerate(self.curves):
            if panel.box:
                panel.show(
                    CURVES[(self.curve + offset) % len(CURVES)],
                    [(evaluation, self.session.evaluation_workers[0].points)],
                )
        if self.algorithm.box:
            self.algorithm.show(settings, replay)
        if self.table.box:
            self.table.show(replay)
        self.notes.put(self._notes(evaluation))

    def _draw_board(self, evaluation: Evaluation) -> int | None:
        """Returns the row of Q to inspect."""
        level, picture, replay = self.level, self.picture(evaluation), self.replay(0)
        assert level.board
        overlay, self._focus = self.overlay(picture, 0)
        state = replay.state if replay else int(level.model.starts[0])
        if self.selected is not None:
            self._focus = overlay.selected = self.selected
            state = int(shown_states(picture, np.array([self.selected]), overlay.states)[0])
            if state >= 0 and self._speed_turns:
                speeds = [
                    s
                    for s in level.board.states_at[self.selected].tolist()
                    if s >= 0 and level.model.reachable[s]
                ]
                state = overlay.states[self.selected] = (speeds or [state])[
                    self._speed_turns % max(len(speeds), 1)
                ]
        legend = picture.legend(self.board.show(picture, overlay, self._focus), self.palette)
        self.dials.show([*legend, self.palette("  " + self.board.window_text, "faint")], evaluation.snapshot)
        return int(level.model.observations[state]) if state >= 0 else None

    def _describe_tile(self) -> None:
        assert self.level.board and self.selected is not None
        terrain = self.level.board.terrain
        place = "({},{})".format(*divmod(self.selected, terrain.width))
        remark = f"A {terrain.tile(self.selected).role}: no agent stands here."
        self.inspector.put([self.inspector.heading(place), [self.palette(remark, "faint")]])

    def _draw_cards(self, evaluation: Evaluation) -> int:
        picture, replay, zoom = self.picture(evaluation), self.replay(0), self._chart_zoom
        hard, soft, scale = draw_charts(
            picture, zoom, self.palette, chart_marks(replay) if replay else {}, self.selected
        )
        self.hard.show(hard, zoom)
        self.soft.show(soft, zoom)
        self.dials.show(picture.legend(scale, self.palette), evaluation.snapshot)
        dealer, player = Seat("dealer", [], 2), Seat("agent", [], 2)
        self._focus = SEEN.index((16, 10, 0))
        if replay:
            settled = replay.beat >= replay.turn and replay.episode.finished
            dealer = Seat("dealer", replay.dealer_hand, int(len(replay.dealer_hand) == 1))
            player = Seat("agent", replay.hand, 0, payoff_text(replay.episode.steps["reward"][-1]) * settled)
            self._focus = int(self.level.model.observations[replay.state])
        self.cards.show([dealer], [player])
        return self._focus if self.selected is None else self.selected

    def _notes(self, evaluation: Evaluation) -> list[Line]:
        room, replay, palette = self.notes.box.height, self.replay(0), self.palette
        studying = self.session.paused or self.session.pace.speed
        finding, advice = self.session.evaluation_workers[0].finding(evaluation.snapshot), self.message()
        if finding and finding.is_complaint and len(advice) < room:
            advice += self.complaint_lines(finding, room - len(advice))
        elif not advice and not (room < 3 and replay and replay.updating is not None and studying):
            anywhere = evaluation.snapshot.settings.algorithm.starts_anywhere
            about = _STARTS_ANYWHERE if anywhere else self.level.spec.about
            about = about if evaluation.snapshot.episodes < 3 else ""
            remark = evaluation.statement or (f"✓ {finding.message}" if finding else about)
            advice = [[palette(" " + clipped(remark, self.notes.box.width - 2), "faint")]] if remark else []
        story = narrate(replay, palette, room - len(advice)) if replay and len(advice) < room else []
        return story + [[] for _ in range(room - len(story) - len(advice))] + advice

    def _select(self, place: int) -> None:
        self.selected, self._speed_turns = place, 0
        self._pinned = self.stepping = False
        self.redraw()

    def _seek(self, t: int) -> None:
        self.session.pause()
        if replay := self.replay(0):
            replay.seek(replay.beat_of(t))
        self.redraw()

    def action_select(self, way: str) -> None:
        place = self._focus if self.selected is None else self.selected
        self.board.follow()
        self._select(
            self.level.board.terrain.neighbour(place, way) if self.level.board else neighbour(place, way)
        )

    def action_deselect(self) -> None:
        self.selected = None
        self.board.follow()
        self.redraw()

    def action_next_speed(self) -> None:
        self.selected, self._speed_turns = self._focus, self._speed_turns + 1
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        self.board.zoom_by(steps)
        self._enlarged = steps > 0 and not self._enlarged
        self.redraw()

    def action_details(self) -> None:
        self._pinned, self.stepping = not (self._pinned or self.stepping), False
        self.redraw()

    def action_page(self, way: int) -> None:
        self._pinned = True
        self.table.page(way * max(self.table.box.height - 2, 1))

    def action_fix(self) -> None:
        finding = self.session.evaluation_workers[0].finding(self.session.snapshots[0])
        if not (finding and finding.fix):
            self.say("The coach has nothing to fix.", "faint", 2)
            return
        self.session.replace(0, finding.fix.apply)
        self.say(f"From the next episode: {finding.fix.label}.", "accent", 3)

    def action_versus(self) -> None:
        from mcterm.tui.screens.versus import VersusScreen

        self.session.halt()
        opponent = self.session.trainer.snapshots[0].frozen()
        self.home.open(VersusScreen(opponent, optimal=self.evaluation(0).optimal))

    def action_edit(self) -> None:
        from mcterm.tui.screens.editor import EditorScreen

        self.session.halt()
        draft = Draft(self.session.trainer.agents[0])
        self.home.open(EditorScreen(draft, self.session, self._focus))

    def action_duel(self) -> None:
        from mcterm.tui.screens.duel import DuelScreen

        def accept(text: str) -> object:
            with self.session.trainer.held() as agents:
                pair = duel_with(agents[0], typed_settings(text))
            return lambda: self.home.open(DuelScreen(pair))

        settings = self.session.snapshots[0].settings
        other = "sarsa" if settings.policy else "q-learning"
        suggestion = f"method={'on-policy' if settings.bootstraps else other}"
        self.ask("Two agents start afresh, side by side. How does the second differ?", suggestion, accept)
