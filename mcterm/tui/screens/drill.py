"""Blackjack's hard decisions, one at a time."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from mcterm.analysis.solution import Solution
from mcterm.analysis.solver import LocalSolver
from mcterm.game.drill import USUAL_LENGTH, Answer, Drill, past_answers, record
from mcterm.render import drill_report
from mcterm.render.card_table import Seat
from mcterm.render.hand_report import decision_seats, situation
from mcterm.render.palette import Line, paragraph
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.menu import Choice
from mcterm.tui.screens.result_card import ResultCard
from mcterm.tui.stage import Fit, Room, Stage
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.cards import CardsView
from mcterm.worlds.level import Level

DRILL_SUMMARY = "tricky decisions and those you have missed, with no luck"
_PANELS_WIDTH, _WIDE_PANELS_WIDTH, _WIDE = 32, 46, 100


class DrillScreen(BaseScreen):
    ABOUT = (
        "Each hand is one decision: a close call, one that “hit below 17” gets wrong, or one that you have "
        "missed before. No more cards are dealt. Your score is the exact value that your answers give up, in "
        "bets, so 0 is perfect. A missed decision comes back until you get it right twice in a row."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Drill": [
            key("h", "answer('hit')", "h", "Hit", "hit"),
            key("s", "answer('stick')", "s", "Stick", "stick"),
            key("enter,space", "next", "enter", "Next decision, or the drill's result", "next"),
            key("escape", "app.back", "esc", "Leave the drill", "leave"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, level: Level, length: int | None = None) -> None:
        super().__init__()
        self.level, self._length = level, length or USUAL_LENGTH
        self.drill: Drill | None = None  # until the exact values are known
        self._index = 0  # of the question on the table
        self.world = CardsView()
        self.score, self.chart, self.answers = (
            Panel(id=name, classes="framed") for name in ("score", "chart", "answers")
        )
        self.stage = Stage(self.world, [self.score], self.chart, self.answers)

    def compose_content(self) -> ComposeResult:
        yield self.stage

    def on_mount(self) -> None:
        self.later(partial(LocalSolver(self.level.model).optimum, 1.0, 0.0), self._begin)

    def _begin(self, optimal: Solution) -> None:
        past: list[Answer] = []
        with self.reporting():  # a file of results that cannot be read is no reason not to practise
            past = past_answers(self.level)
        self._deal(optimal, past)

    def _deal(self, optimal: Solution, past: list[Answer]) -> None:
        self.drill, self._index = Drill(self.level, optimal, past, self._length), 0
        self.redraw()

    @property
    def _answer(self) -> Answer | None:
        """To the question on the table, if it has been given."""
        if self.drill and self._index < len(self.drill.answers):
            return self.drill.answers[self._index]
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer":
            return self.drill is not None and self._answer is None
        return action != "next" or self._answer is not None

    def foremost_keys(self) -> Sequence[str]:
        return "next", "hit", "stick", "leave"

    def lay_out(self, content: Size) -> None:
        """The panels always go beside the table, because the chart is tall."""
        beside = _WIDE_PANELS_WIDTH if content.width >= _WIDE else _PANELS_WIDTH
        table = Fit(content.width - beside - 2, content.height, ())
        wanted: dict[Widget, Room] = {
            self.score: Room(beside, 6, most_height=6),
            self.chart: Room(beside, 11, most_height=14),
            self.answers: Room(beside, 8),
        }
        self.stage.lay_out(content, lambda width, height: table, wanted)

    def draw(self) -> None:
        drill = self.drill
        if drill is None:
            self.title_bar.show(self.level.name, "drill")
            self.world.show_table([Seat("dealer", [], hidden=2), Seat("you", [], hidden=2)])
            self.caption.put(self.message() or [[self.palette("Shuffling…", "faint")]])
            return
        status = "your move", "accent"
        if self._answer:
            status = ("wrong", "bad") if self._answer.cost else ("right", "good")
        self.title_bar.show(self.level.name, "drill", f"{self._index + 1} of {self._length}", *status)
        self._draw_panels(drill)
        commentary = self._draw_table(drill)
        self.caption.put(self.message() or commentary)

    def _draw_panels(self, drill: Drill) -> None:
        palette, decision = self.palette, drill.questions[self._index].decision
        self.score.entitle("score, in bets")
        self.score.put(drill_report.score(drill, self.score.room.width, palette))
        self.chart.entitle("tricky decisions", f"you know {len(drill.known)} of {len(drill.hard)}")
        self.chart.put(drill_report.progress_chart(drill, decision, self.chart.room.width, palette))
        width, height = self.answers.room
        lines = [drill_report.answer_line(each, width, palette) for each in drill.answers[-height:]]
        self.answers.entitle("your answers")
        self.answers.put(lines or paragraph(self.ABOUT, width, palette, "faint"))

    def _draw_table(self, drill: Drill) -> list[Line]:
        """Returns what to say of it."""
        question, answer, palette = drill.questions[self._index], self._answer, self.palette
        if answer is None:
            dealer = Seat("dealer", [question.dealers_card], hidden=1)
            self.world.show_table([dealer, Seat("you", question.cards)])
            lines = [[palette(f"You have {situation(question.decision)}. Hit or stick?", bold=True)]]
            if question.was_missed:
                lines.append([palette("You have missed this one before.", "warning")])
            return lines
        is_right = not answer.cost
        self.world.show_table(decision_seats(question.cards, question.dealers_card, answer.action, is_right))
        verdict, colour = drill_report.verdict(drill, answer), "good" if is_right else "bad"
        values = [palette(drill_report.exact_values(drill, question.decision), "faint")]
        if is_right and question.decision in drill.missed:
            values.append(palette(" It will come once more.", "warning"))
        return [*paragraph(verdict, self.caption.room.width, palette, colour, bold=True), values]

    def action_answer(self, name: str) -> None:
        assert self.drill
        answer = self.drill.answer(self.level.action_of(name))
        self.clear_messages()
        self.redraw()
        record(answer)

    def action_next(self) -> None:
        drill = self.drill
        assert drill
        if not drill.over:
            self._index += 1
            self.clear_messages()
            self.redraw()
        elif self.app.screen is self:  # a second press may come before the card has opened
            ways_on: list[Choice] = [
                ("drill again", DRILL_SUMMARY, partial(self._deal, drill.optimal, drill.history)),
                ("leave", "", partial(self.call_later, self.navigator.action_back)),
            ]
            summary = partial(drill_report.result, drill)
            self.app.push_screen(ResultCard(f"{self.level.name} drill", summary, ways_on))
