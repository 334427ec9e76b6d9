"""A match against a greedy policy."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game import scores
from mcterm.game.match import Match
from mcterm.learning.snapshot import Snapshot
from mcterm.live.tween import Tween
from mcterm.render.race import verdict
from mcterm.support.errors import InputError, McTermError
from mcterm.support.text import plural
from mcterm.tui.frames import FrameClock
from mcterm.tui.keys import EVERYWHERE, ZOOM_KEYS, KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.stage import Room, Stage
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.review_panel import ReviewPanel
from mcterm.tui.widgets.scoreboard import Scoreboard
from mcterm.tui.worlds import world_view
from mcterm.worlds.board import COAST, KEYPAD
from mcterm.worlds.level import Level
from mcterm.worlds.model import MISHAPS

_OTHER_KEYS = {"7": "y,home", "9": "u,pageup", "1": "b,end", "3": "n,pagedown", "5": "full_stop"}
_ONLY_IN_SOME_WORLDS = {"move", "cards", "give_up", "review", "zoom"}
_DURING_A_ROUND = {"move", "keypad", "cards", "give_up", "hint"}
_AFTER_A_ROUND = {"next", "review"}
_RESULTS = {1: ("★ you win", "good"), 0: ("a draw", "text"), -1: ("the agent wins", "bad")}
_MOVE_SECONDS, _FALL_SECONDS = 0.14, 0.6


class VersusScreen(BaseScreen):
    ABOUT = (
        "You are blue. You and the agent get the same start and the same luck at each step. A finish beats "
        "no finish; then the higher return wins. The review charges each move what it gives up in exact "
        "expected return, whatever luck did. Number keys move as on a keypad; y u b n are the diagonals "
        "too. On a racetrack they accelerate, and the board shows where each one lands."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Play": [
            *arrow_keys("move", "Move", "move"),
            key("8", "keypad('8')", "1-9", "Move as on a keypad", "more moves"),
            *(key(f"{n},{_OTHER_KEYS.get(n, n)}", f"keypad('{n}')", "") for n in KEYPAD if n != "8"),
            key("space", "next_or_coast", "space"),
            key("h", "cards('hit')", "h", "Hit", "hit"),
            key("s", "cards('stick')", "s", "Stick", "stick"),
            key("v", "hint", "v", "Hint: the agent's Q values", "hint"),
            key("g", "give_up", "g", "Give up this round", "give up"),
            *ZOOM_KEYS,
        ],
        "Go on": [
            key("enter", "next", "enter", "Next round, or a new match", "next"),
            key("up", "review(-1)", "↑↓", "Scroll the review", "review"),
            key("down", "review(1)", ""),
            key("escape,p,o", "app.back", "esc", "Leave the match", "leave"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(
        self, opponent: Snapshot, name: str = "", rounds: int | None = None, optimal: Solution | None = None
    ) -> None:
        super().__init__()
        self.world = world_view(opponent.level)
        self.scoreboard, self.review, self.inspector = Scoreboard(), ReviewPanel(), Inspector()
        self.stage = Stage(self.world, [self.scoreboard], self.review, self.inspector)
        self._tween = Tween()
        self.match, self.optimal = Match(opponent, rounds), optimal
        self.level, self._rival = opponent.level, name or plural(opponent.episodes, "episode")
        self._solver = SolverProcess(self.level.model)
        self._hinting = self._recorded = False

    @property
    def pictured_level(self) -> Level:
        return self.level

    def compose_content(self) -> ComposeResult:
        yield self.stage

    def on_mount(self) -> None:
        self._clock = FrameClock(self, self._frame)
        if self.optimal is None:
            self.later(self._solve, self._solved)

    def _solve(self) -> Solution | None:
        try:
            return self._solver.optimum(self.match.opponent.settings.gamma, epsilon=0.0)
        except Cancelled:
            return None

    def _solved(self, optimal: Solution | None) -> None:
        self.optimal = optimal
        self._solver.close()
        self._record()

    def keep(self) -> None:
        try:
            self._record()
        except McTermError as error:
            self.navigator.parting_words.append(str(error))

    def close(self) -> None:
        self._solver.close()

    def _record(self) -> None:
        if self.match.over and not self._recorded:
            self._recorded = True
            scores.record(scores.score_of(self.match, self._rival, self.optimal))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _ONLY_IN_SOME_WORLDS and action not in self.world.match_actions:
            return False
        if action == "keypad" and len(self.level.actions) <= 4:
            return False
        if action in _DURING_A_ROUND:
            return not self.match.round.over
        return self.match.round.over or action not in _AFTER_A_ROUND

    def foremost_keys(self) -> Sequence[str]:
        return "next", "move", "more moves", "hit", "stick", "leave"

    @property
    def _shows_hint(self) -> bool:
        return self._hinting and not self.match.round.over

    def lay_out(self, content: Size) -> None:
        wanted: dict[Widget, Room] = {self.scoreboard: self.scoreboard.ROOM}
        if self._shows_hint:
            wanted[self.inspector] = Inspector.room_for(self.level)
        wanted[self.review] = self.review.ROOM
        self.stage.lay_out(
            content, lambda width, height: self.world.fit_round(self.level, width, height), wanted
        )

    def draw(self) -> None:
        match, current = self.match, self.match.round
        status = (f"{match.round_name} over", "text") if current.over else ("your move", "accent")
        if match.over:
            status = _RESULTS[match.result]
        progress = f"{match.round_name} {len(match.rounds)} of {match.length}"
        self.title_bar.show(self.level.name, f"against {self._rival}", progress, *status)
        commentary = self.world.show_round(current, match.opponent if self._shows_hint else None, self._tween)
        if current.over:
            commentary = verdict(match, self.palette)
        self.scoreboard.show(match, self.optimal)
        if self.inspector.room:
            observation = int(self.level.model.observations[current.you.state])
            self.inspector.show(Evaluation(match.opponent), observation, hint=True)
        if self.review.room:
            self.review.show(current, self.optimal)
        self.caption.put(self.message() or commentary)

    def _frame(self, seconds: float) -> bool:
        self._tween.elapse(seconds)
        self.world.show_frame(self._clock.seconds)
        return self._tween.is_moving

    def _after_move(self) -> None:
        self.clear_messages()
        self.world.follow()
        self.redraw()
        if self.match.over and self.optimal:  # otherwise it waits for the accuracy, or for leaving
            self.call_after_refresh(self.run_action, "record")

    def action_record(self) -> None:
        self._record()

    def action_move(self, name: str) -> None:
        if name not in self.level.actions:
            raise InputError(f"There is no {name} move here.")
        played = self.match.round
        played.move(self.level.actions.index(name))
        self._tween.start(_FALL_SECONDS if played.you.moves[-1].event in MISHAPS else _MOVE_SECONDS)
        self._clock.wake()
        self._after_move()

    action_cards = action_move

    def action_keypad(self, digit: str) -> None:
        self.action_move(KEYPAD[digit])

    def action_give_up(self) -> None:
        self.match.round.give_up()
        self._after_move()

    def action_next(self) -> None:
        if self.match.over:
            self.keep()
            self.match, self._recorded = Match(self.match.opponent, self.match.length), False
        else:
            self.match.next_round()
        self._after_move()

    def action_next_or_coast(self) -> None:
        # On a track, one coast too many must not skip the review.
        can_coast, over = COAST in self.level.actions, self.match.round.over
        if can_coast and not over:
            self.action_move(COAST)
        elif over and not can_coast:
            self.action_next()

    def action_hint(self) -> None:
        self._hinting = not self._hinting
        self.redraw()

    def action_review(self, way: int) -> None:
        self.review.page(way)

    def action_zoom(self, inwards: bool) -> None:
        self.world.zoom(inwards)
        self.redraw()
