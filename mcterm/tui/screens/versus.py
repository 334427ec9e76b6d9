"""A match against a greedy policy."""

from typing import ClassVar

from textual.binding import BindingType

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game import scores
from mcterm.game.match import Match
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board import KEYPAD
from mcterm.render.palette import GOLD, GREEN, RED, SKY
from mcterm.render.race import verdict
from mcterm.support.errors import InputError, McTermError
from mcterm.support.text import plural
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, BaseScreen, arrow_keys, key
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.review_panel import ReviewPanel
from mcterm.tui.widgets.scoreboard import Scoreboard
from mcterm.tui.worlds import world_view
from mcterm.worlds.board import COAST

_OTHER_KEYS = {"7": "y,home", "9": "u,pageup", "1": "b,end", "3": "n,pagedown", "5": "full_stop"}
_ONLY_IN_SOME_WORLDS = {"move", "cards", "give_up", "review", "zoom"}
_DURING_A_ROUND = {"move", "keypad", "cards", "give_up", "hint"}
_AFTER_A_ROUND = {"next", "review"}
_RESULTS = {1: ("★ you win", GREEN), 0: ("a draw", GOLD), -1: ("the agent wins", RED)}


class VersusScreen(BaseScreen):
    ABOUT = """\
You and the agent get the same start and the same luck at each step. A
finish beats no finish; then the higher return wins. The review charges
each move what it gives up in exact expected return, whatever luck did.
Number keys move as on a keypad; y u b n are the diagonals too. On a
racetrack they accelerate, and the board shows where each one lands."""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "next", "enter", "Next round, or a new match", "next"),
        key("space", "next_or_coast", "space"),
        *arrow_keys("move", "Move", "move"),
        key("8", "keypad('8')", "1-9", "Move as on a keypad", "more moves"),
        *(key(f"{n},{_OTHER_KEYS.get(n, n)}", f"keypad('{n}')", "") for n in KEYPAD if n != "8"),
        key("h", "cards('hit')", "h", "Hit", "hit"),
        key("s", "cards('stick')", "s", "Stick", "stick"),
        key("v", "hint", "v", "Hint: the agent's Q values", "hint"),
        key("g", "give_up", "g", "Give up this round", "give up"),
        key("up", "review(-1)", "↑↓", "Scroll the review", "review"),
        key("down", "review(1)", ""),
        key("escape,p,o", "app.back", "esc", "Leave the match", "leave"),
        *ZOOM_KEYS,
        *HELP_AND_QUIT,
    ]

    def __init__(
        self, opponent: Snapshot, name: str = "", rounds: int | None = None, optimal: Solution | None = None
    ) -> None:
        self.world = world_view(opponent.level)
        self.scoreboard, self.review, self.inspector = Scoreboard(), ReviewPanel(), Inspector()
        super().__init__(
            board=self.world.match_panel, score=self.scoreboard, review=self.review, inspector=self.inspector
        )
        self.match, self.optimal = Match(opponent, rounds), optimal
        self.level, self._rival = opponent.level, name or plural(opponent.episodes, "episode")
        self._solver = SolverProcess(self.level.model)
        self._hinting = self._recorded = False

    def on_mount(self) -> None:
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

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height, dials=False)
        places["board"], rest = self.world.split_for_match(self.level, body, height)
        second = "inspector" if self._hinting and not self.match.round.over else "review"
        if rest.width == width:
            return places | layout.across(rest.shrink((0, 1, 0, 1)), ("score", 31), (second, 0))
        return places | layout.down(rest, ("score", 7), (second, 0))

    def draw(self) -> None:
        match, current = self.match, self.match.round
        status = (f"{match.round_name} over", GOLD) if current.over else ("your move", SKY)
        if match.over:
            status = _RESULTS[match.result]
        progress = f"{match.round_name} {len(match.rounds)} of {match.length}"
        self.title_bar.show(self.level.name, f"against {self._rival}", progress, *status)
        commentary = self.world.draw_match(current, hint=match.opponent if self.inspector.box else None)
        if current.over:
            commentary = verdict(match, self.palette)
        self.scoreboard.show(match, self.optimal)
        if self.inspector.box:
            self.inspector.show(
                Evaluation(match.opponent), int(self.level.model.observations[current.you.state]), hint=True
            )
        else:
            self.review.show(current, self.optimal)
        self.notes.put(self.message() or commentary)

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
        self.match.round.move(self.level.actions.index(name))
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

    def action_zoom(self, steps: int) -> None:
        self.world.zoom(steps)
        self.redraw()
