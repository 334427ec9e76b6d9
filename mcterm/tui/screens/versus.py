"""A match against an opponent, with a review after each round and a result card at the end."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game import drill, scores
from mcterm.game.match import Match
from mcterm.game.opponents import Opponent, best_play
from mcterm.game.review import Review, review
from mcterm.live.tween import Tween
from mcterm.render.drawings import drawing_of
from mcterm.render.match_report import RESULT_COLOURS, MatchReport, opponent_summary
from mcterm.render.palette import Line, paragraph
from mcterm.support.errors import InputError, McTermError
from mcterm.tui.frames import FrameClock
from mcterm.tui.keys import EVERYWHERE, ZOOM_KEYS, KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.drill import DRILL_SUMMARY, DrillScreen
from mcterm.tui.screens.menu import Choice
from mcterm.tui.screens.result_card import ResultCard
from mcterm.tui.stage import Room, Stage
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.review_panel import ReviewPanel
from mcterm.tui.widgets.scoreboard import OpponentPanel, Scoreboard, ScoreSheet
from mcterm.tui.worlds import world_view
from mcterm.worlds.board import COAST, KEYPAD
from mcterm.worlds.level import Level
from mcterm.worlds.model import MISHAPS

_OTHER_KEYS = {"7": "y,home", "9": "u,pageup", "1": "b,end", "3": "n,pagedown", "5": "full_stop"}
_ONLY_IN_SOME_WORLDS = {"move", "cards", "give_up", "zoom"}
_DURING_A_ROUND = {"move", "keypad", "cards", "give_up", "hint"}
_RESULTS = {1: "★ you win", 0: "a draw", -1: "the agent wins"}
_MOVE_SECONDS, _FALL_SECONDS = 0.14, 0.6
_SECONDS_BEFORE_THE_RESULT = 1.5  # in which to see how the last round ended


class VersusScreen(BaseScreen):
    ABOUT = (
        "You are blue. You and the agent get the same start and the same luck at each step. A finish beats "
        "no finish; then the higher return wins. On a level with no luck of its own, a share ε of both "
        "players' moves go a random way, and the returns add up. The review charges each move what it gives "
        "up in exact expected return, whatever luck did: ✗ is your move, and ✓ the better one. Number keys "
        "move as on a keypad; y u b n are the diagonals too. On a racetrack they accelerate, and the board "
        "shows where each one lands."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Play": [
            *arrow_keys("move", "Move", "move"),
            key("8", "keypad('8')", "1-9", "Move as on a keypad", "more moves"),
            *(key(f"{n},{_OTHER_KEYS.get(n, n)}", f"keypad('{n}')", "") for n in KEYPAD if n != "8"),
            key("space", "next_or_coast", "space"),
            key("h", "cards('hit')", "h", "Hit", "hit"),
            key("s", "cards('stick')", "s", "Stick", "stick"),
            key("v", "hint", "v", "Hint: an agent's Q values", "hint"),
            key("g", "give_up", "g", "Give up this round", "give up"),
            *ZOOM_KEYS,
        ],
        "Go on": [
            key("enter", "next", "enter", "Next round, or the match's result", "next"),
            key("up", "review(-1)", "↑↓", "Step through your mistakes", "mistakes"),
            key("down", "review(1)", ""),
            key("escape,p,o", "app.back", "esc", "Leave the match", "leave"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(
        self,
        opponent: Opponent,
        rounds: int | None = None,
        optimal: Solution | None = None,
        ladder: Sequence[Opponent] = (),
        choose_opponent: Callable[[], BaseScreen] | None = None,
    ) -> None:
        """The result card offers the others of the `ladder`, weakest first, or else `choose_opponent`."""
        super().__init__()
        self.match, self.level = Match(opponent, rounds), opponent.snapshot.level
        self._ladder, self._choose_opponent = ladder, choose_opponent
        self.world, self.inspector, self.review = world_view(self.level), Inspector(), ReviewPanel()
        self.scoreboard, self.opponent_panel, self.sheet = Scoreboard(), OpponentPanel(), ScoreSheet()
        self.stage = Stage(
            self.world, [self.scoreboard, self.opponent_panel], self.review, self.inspector, self.sheet
        )
        self._tween = Tween()
        # The watch screen's optimum takes no account of a match's random moves.
        self.optimal = optimal if optimal and optimal.epsilon == self.match.round.epsilon else None
        self._solver = SolverProcess(self.level.model)
        self._hinting = self._recorded = self._has_shown_result = False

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
            return best_play(self.match.opponent.snapshot, self._solver)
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
        if not self.match.over or self._recorded:
            return
        self._recorded = True
        scores.record(scores.score_of(self.match, self.optimal))
        if self._has_drill and (found := self._review()):
            drill.record_mistakes(self.level, found.mistakes)

    @property
    def _report(self) -> MatchReport:
        return self.world.match_report(self.match)

    @property
    def _has_drill(self) -> bool:
        return drawing_of(self.level).has_drill

    def _review(self) -> Review | None:
        """Of your play, once a round is over and the exact values are known."""
        if self.match.round.over and self.optimal:
            return review(self.match.under_review, self.optimal)
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _ONLY_IN_SOME_WORLDS and action not in self.world.match_actions:
            return False
        if action == "keypad" and len(self.level.actions) <= 4:
            return False
        if action in _DURING_A_ROUND:
            return not self.match.round.over
        if action == "review":
            found = self._review()
            return bool(found and found.mistakes)
        return self.match.round.over or action != "next"

    def foremost_keys(self) -> Sequence[str]:
        return "next", "mistakes", "move", "more moves", "hit", "stick", "leave"

    @property
    def _shows_hint(self) -> bool:
        return self._hinting and not self.match.round.over

    @property
    def _adviser(self) -> Opponent:
        """Whose Q values a hint shows: the strongest at hand, since a weak opponent's would mislead."""
        return self._ladder[-1] if self._ladder else self.match.opponent

    def lay_out(self, content: Size) -> None:
        wanted: dict[Widget, Room] = {self.scoreboard: self.scoreboard.ROOM}
        if self._shows_hint:
            wanted[self.inspector] = Inspector.room_for(self.level)
        wanted |= {panel: panel.ROOM for panel in (self.review, self.sheet, self.opponent_panel)}
        self.stage.lay_out(
            content, lambda width, height: self.world.fit_round(self.level, width, height), wanted
        )

    def draw(self) -> None:
        match, report, found = self.match, self._report, self._review()
        self._draw_title()
        self.scoreboard.show(report, self.optimal)
        if self.opponent_panel.room:
            self.opponent_panel.show(match.opponent, self.optimal)
        if self.sheet.room:
            self.sheet.show(report)
        if self.review.room:
            self.review.show(report, found)
        if self.inspector.room:
            observation = int(self.level.model.observations[match.round.you.state])
            self.inspector.show(Evaluation(self._adviser.snapshot), observation, hint=True)
        commentary = self._draw_world(report, found)
        self.caption.put(self.message() or commentary)

    def _draw_title(self) -> None:
        match = self.match
        status = (f"{match.round_name} over", "text") if match.round.over else ("your move", "accent")
        if match.over:
            status = _RESULTS[match.result], RESULT_COLOURS[match.result]
        progress = f"{match.round_name} {match.round.number} of {match.length}"
        self.title_bar.show(self.level.name, f"against {match.opponent.name}", progress, *status)

    def _draw_world(self, report: MatchReport, found: Review | None) -> list[Line]:
        """The round, or else the mistake under review. Returns what to say of it."""
        match, palette = self.match, self.palette
        if found and self.review.selected is not None:
            mistake = found.mistakes[self.review.selected]
            self.world.show_mistake(mistake)
            return paragraph(report.mistake_sentence(mistake), self.caption.room.width, palette, bold=True)
        hint = self._adviser.snapshot if self._shows_hint else None
        commentary = self.world.show_round(match, hint, self._tween)
        if not match.round.over:
            return commentary
        verdict = [palette(report.round_verdict(), bold=True)]
        if match.over:
            return [verdict, [palette(report.headline(), RESULT_COLOURS[match.result], True)]]
        prompt = f"Press enter for the next {match.round_name}"
        if found and found.mistakes:
            prompt += ", or ↓ to see what went wrong"
        return [verdict, [palette(f"{prompt}.", "faint")]]

    def _frame(self, seconds: float) -> bool:
        self._tween.elapse(seconds)
        self.world.show_frame(self._clock.seconds)
        return self._tween.is_moving

    def _after_move(self) -> None:
        self.clear_messages()
        self.review.selected = None
        self.world.follow()
        self.redraw()
        if not self.match.over:
            return
        self.set_timer(_SECONDS_BEFORE_THE_RESULT, partial(self._show_result_unasked, self.match))
        if self.optimal:  # otherwise it waits for the accuracy, or for leaving
            self.call_after_refresh(self.run_action, "record")

    def _show_result_unasked(self, ended: Match) -> None:
        """Unless you have gone on to something else since that match ended."""
        is_idle = self.app.screen is self and self.review.selected is None
        if is_idle and ended is self.match and not self._has_shown_result:
            self._show_result()

    def _show_result(self) -> None:
        self._has_shown_result = True
        title = f"{self.level.name}, against {self.match.opponent.name}"
        report = self._report
        self.app.push_screen(ResultCard(title, partial(report.result, self.optimal), self._ways_on()))

    def _ways_on(self) -> list[Choice]:
        """What the result card offers. The next opponent comes first, unless you lost."""
        opponent = self.match.opponent
        ways: list[Choice] = [("play again", f"against {opponent.name}", partial(self._start, opponent))]
        rung = self._ladder.index(opponent) if opponent in self._ladder else -1
        if rung + 1 < len(self._ladder):
            ways.insert(1 if self.match.result < 0 else 0, self._offer(self._ladder[rung + 1]))
        if rung > 0 and self.match.result < 0:
            ways.append(self._offer(self._ladder[rung - 1]))
        if choose := self._choose_opponent:
            ways.append(("next opponent", "easy, medium or hard", lambda: self.navigator.go(choose())))
        if self.check_action("review", ()):
            ways.append(("review", "step through your mistakes with ↑↓", self._review_from_the_worst))
        if self._has_drill:
            ways.append(("drill", DRILL_SUMMARY, self._go_to_drill))
        return [*ways, ("leave", "", partial(self.call_later, self.navigator.action_back))]

    def _offer(self, opponent: Opponent) -> Choice:
        return f"play {opponent.name}", opponent_summary(opponent), partial(self._start, opponent)

    def _start(self, opponent: Opponent) -> None:
        self.keep()
        self.match = Match(opponent, self.match.length)
        self._hinting = self._recorded = self._has_shown_result = False
        self._after_move()

    def _review_from_the_worst(self) -> None:
        self.review.selected = None
        self.action_review(1)

    def _go_to_drill(self) -> None:
        self.navigator.go(DrillScreen(self.level))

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
        if not self.match.over:
            self.match.next_round()
            self._after_move()
        elif self.app.screen is self:  # a second press may come before the card has opened
            self._show_result()

    def action_next_or_coast(self) -> None:
        # On a track, one coast too many must not skip the review.
        can_coast, over = COAST in self.level.actions, self.match.round.over
        if can_coast and not over:
            self.action_move(COAST)
        elif over and not can_coast:
            self.action_next()

    def action_hint(self) -> None:
        self._hinting = not self._hinting
        self.clear_messages()
        if self._hinting:
            self.say("Each cell's value, best move and visits, as an agent has learned them.")
        self.redraw()

    def action_review(self, way: int) -> None:
        if found := self._review():
            self.review.step(way, len(found.mistakes))
            self.clear_messages()
            self.world.follow()
            self.redraw()

    def action_zoom(self, inwards: bool) -> None:
        self.world.zoom(inwards)
        self.redraw()
