"""Watching one learner."""

from typing import ClassVar

from textual.binding import BindingType

from mcterm.analysis.coach import Finding
from mcterm.analysis.evaluation import Evaluation
from mcterm.game.editing import Draft
from mcterm.learning.learner import Learner
from mcterm.learning.rivals import duel_with
from mcterm.learning.sources import opening_notes
from mcterm.live.session import Session
from mcterm.live.setting_input import typed_settings
from mcterm.render.narration import narrate
from mcterm.render.palette import Line
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, arrow_keys, key
from mcterm.tui.screens.live import LEARNING_KEYS, PACE_KEYS, LiveScreen
from mcterm.tui.widgets.algorithm_panel import AlgorithmPanel
from mcterm.tui.widgets.counters import Counters
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel
from mcterm.tui.widgets.dials import Dials
from mcterm.tui.widgets.episode_table import EpisodeTable
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.panel import Panel, clipped
from mcterm.tui.worlds import world_view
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
        learner: Learner,
        episodes: int | None = None,
        until_stable: int | None = None,
        editing: bool = False,
    ) -> None:
        session = Session([learner], episodes, until_stable)
        self.world = world_view(session.latest[0].level, self._show_selection)
        self.dials, self.inspector, self.counters = Dials(), Inspector(), Counters()
        self.curves = CurvePanel(), CurvePanel()
        self.algorithm, self.table = AlgorithmPanel(), EpisodeTable(self._seek)
        panels: dict[str, Panel] = {
            "curve": self.curves[0],
            "second-curve": self.curves[1],
            **self.world.watch_panels(),
            "dials": self.dials,
            "inspector": self.inspector,
            "counters": self.counters,
            "algorithm": self.algorithm,
            "table": self.table,
        }
        super().__init__(session, **panels)
        self._opening_notes = opening_notes(session.latest[0])
        self._details_pinned, self._editing = False, editing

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
        board = self.level.board
        if action == "next_speed":
            return board is not None and board.has_speeds
        return board is not None or action != "edit"

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height)
        return places | self.world.place_watch(self.level, body, self._details_pinned or self.stepping)

    def draw(self) -> None:
        evaluation, replay = self.evaluation(0), self.replay(0)
        settings = evaluation.snapshot.settings
        self.show_title(settings.title)
        legend, observation = self.world.draw_watch(self.scene(0, evaluation))
        self.dials.show(legend, evaluation.snapshot)
        if observation is None:
            self._describe_tile()
        elif self.inspector.box:
            self.inspector.show(evaluation, observation)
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

    def _describe_tile(self) -> None:
        assert self.level.board
        terrain, cell = self.level.board.terrain, self.world.focus
        remark = f"A {terrain.tile(cell).role}: no agent stands here."
        self.inspector.put([self.inspector.heading(terrain.cell_name(cell)), [self.palette(remark, "faint")]])

    def _notes(self, evaluation: Evaluation) -> list[Line]:
        """The narration at the top, and below it any message and what the coach has to say."""
        room, replay, finding, lower = self.notes.box.height, self.replay(0), self.finding(0), self.message()
        studying = self.session.paused or self.session.pace.speed
        update_needs_the_room = room < 3 and studying and replay and replay.update
        if finding and finding.is_complaint and len(lower) < room:
            lower += self.complaint_lines(finding, room - len(lower))
        elif not lower and not update_needs_the_room and (remark := self._remark(evaluation, finding)):
            lower = [[self.palette(" " + clipped(remark, self.notes.box.width - 2), "faint")]]
        upper = narrate(replay, self.palette, room - len(lower)) if replay and len(lower) < room else []
        return upper + [[] for _ in range(room - len(upper) - len(lower))] + lower

    def _remark(self, evaluation: Evaluation, news: Finding | None) -> str:
        if evaluation.statement:
            return evaluation.statement
        if news:
            return f"✓ {news.message}"
        if evaluation.snapshot.episodes >= 3:
            return ""
        return (
            _STARTS_ANYWHERE
            if evaluation.snapshot.settings.algorithm.starts_anywhere
            else self.level.spec.about
        )

    def _show_selection(self) -> None:
        """The inspector takes the place of the details."""
        self._details_pinned = self.stepping = False
        self.redraw()

    def _seek(self, t: int) -> None:
        self.session.pause()
        if replay := self.replay(0):
            replay.seek(replay.beat_of(t))
        self.redraw()

    def action_select(self, way: str) -> None:
        self.world.follow()
        self.world.move_selection(self.level, way)
        self._show_selection()

    def action_deselect(self) -> None:
        self.world.select(None)
        self.world.follow()
        self.redraw()

    def action_next_speed(self) -> None:
        self.world.next_speed()
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        self.world.zoom(steps)
        self.redraw()

    def action_details(self) -> None:
        self._details_pinned = not (self._details_pinned or self.stepping)
        self.stepping = False
        self.redraw()

    def action_page(self, way: int) -> None:
        self._details_pinned = True
        self.table.page(way * max(self.table.box.height - 2, 1))

    def action_fix(self) -> None:
        finding = self.finding(0)
        if not (finding and finding.fix):
            self.say("The coach has nothing to fix.", "faint", 2)
            return
        self.session.replace(0, finding.fix.apply)
        self.say(f"From the next episode: {finding.fix.label}.", "accent", 3)

    def action_versus(self) -> None:
        from mcterm.tui.screens.versus import VersusScreen

        self.session.halt()
        self.navigator.open(VersusScreen(self.session.latest[0], optimal=self.evaluation(0).optimal))

    def action_edit(self) -> None:
        from mcterm.tui.screens.editor import EditorScreen

        draft = Draft(self.session.copy_of_agent(0))
        self.navigator.open(EditorScreen(draft, self.session, self.world.focus))

    def action_duel(self) -> None:
        from mcterm.tui.screens.duel import DuelScreen

        def accept(text: str) -> object:
            pair = duel_with(self.session.copy_of_agent(0), typed_settings(text))
            return lambda: self.navigator.open(DuelScreen(pair))

        settings = self.session.snapshots[0].settings
        suggestion = f"method={settings.algorithm.usual_rival(predicting=bool(settings.policy))}"
        self.ask("Two agents start afresh, side by side. How does the second differ?", suggestion, accept)
