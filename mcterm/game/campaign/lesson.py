"""The opening lesson: the player walks, and then works out what Monte Carlo learns from that walk."""

from collections.abc import Iterator
from math import isclose
from random import Random
from typing import NamedTuple

from mcterm.game.campaign.challenge import Challenge
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.trace import Choice, Move, Trace, Update
from mcterm.support.errors import InputError
from mcterm.support.text import number, signed
from mcterm.worlds.model import END

_RETURNS_ASKED_FOR = 3
_TRIES = 2  # after which the answer is told
_ROUNDING = 0.011  # so that an answer to two decimals is right


class Step(NamedTuple):
    """What the player is told, and what is in sight meanwhile."""

    text: str
    is_a_walk: bool = False
    answer: float | None = None
    working: str = ""  # how the answer comes about, without the answer
    updates_shown: int = 0
    shows_table: bool = True
    shows_q: bool = False
    subject: int | None = None  # the step of the walk whose cell it asks about


class Lesson:
    """Its numbers all come from the agent's own trace of what the player did."""

    _state: int  # where the player stands

    def __init__(self, challenge: Challenge, luck: Random) -> None:
        self.agent = Agent(challenge.level, method="on-policy", alpha="1/n", visits="first")
        self.before: Snapshot = self.agent.snapshot()  # as it was when `trace` began
        self.mistakes = self._wrong_tries = 0
        self._luck = luck
        self._start_walking()
        self._steps = self._script()
        self.step, self.is_over = next(self._steps), False

    @property
    def stars(self) -> int:
        return max(3 - (self.mistakes + 1) // 2, 1)

    def warm_up(self) -> None:
        """Load or compile the kernel now, so that the end of the first walk need not wait for it."""
        Agent(self.agent.level).record_moves([Move(0, 0, 0, 0.0)])

    def copy_of_agent(self) -> Agent:
        return Agent(self.agent.level, self.agent.state())

    def move(self, way: str) -> None:
        model, action = self.agent.level.model, self.agent.level.actions.index(way)
        outcome, self._state = model.step(self._state, action, self._luck)
        self._moves.append(Move(*outcome, float(model.reward[outcome]), Choice.POLICY))
        self.trace, self.moved = self._trace_of(self._moves), len(self._moves)
        if self._state == END:
            self.go_on()
        elif self.moved == self.agent.settings.max_steps:
            self._start_walking()
            raise InputError("That walk was too long to follow. Here is the start again.")

    def answer(self, typed: str) -> tuple[bool, str]:
        """Whether it is right, and what to say. It goes on unless another try is left."""
        step = self.step
        assert step.answer is not None
        try:
            given = float(typed.replace("−", "-").replace(",", "."))
        except ValueError:
            raise InputError("Type a number, such as 7 or -2.5, and press enter.") from None
        is_right = isclose(given, step.answer, abs_tol=_ROUNDING)
        if not is_right:
            self.mistakes += 1
            self._wrong_tries += 1
            if self._wrong_tries < _TRIES:
                return False, f"Not quite, and that costs half a star. It is {step.working}."
        self.go_on()
        return is_right, f"{'Yes' if is_right else 'No'}: {step.working}, which is {number(step.answer)}."

    def go_on(self) -> None:
        self._wrong_tries = 0
        following = next(self._steps, None)
        self.step, self.is_over = following or self.step, following is None

    def _start_walking(self) -> None:
        self._state = self.agent.level.model.start_for(self._luck.random())
        self._moves: list[Move] = []
        self.before, self.moved = self.agent.snapshot(), 0
        self.trace = self._trace_of([Move(self._state, 0, 0, 0.0)])  # a move not yet made, to stand on

    def _trace_of(self, moves: list[Move]) -> Trace:
        agent = self.agent
        return Trace(agent.level, agent.settings, agent.episodes + 1, list(moves), self._state)

    def _script(self) -> Iterator[Step]:
        yield Step(
            "Walk to the ★ with the arrow keys. Each move has a reward, which may be a cost.",
            True,
            shows_table=False,
        )
        self.trace = self.agent.record_moves(self._moves)
        total = signed(self.trace.updates[-1].sample)
        yield Step(
            f"That was an episode, and its rewards add up to {total}. But what was each move worth? Its "
            "return, G: its own reward, and all that came after. Work backwards."
        )
        for shown, update in enumerate(self.trace.updates[:_RETURNS_ASKED_FOR]):
            yield self._return_question(update)._replace(updates_shown=shown)
        yield Step(
            "That is the backward pass. Each move now has an estimate of its worth, called Q. So far, Q is "
            "the one return that the move has had.",
            updates_shown=len(self.trace.updates),
            shows_q=True,
        )

        yield from self._second_walk()
        self.trace = self.agent.record_moves(self._moves)
        yield from self._first_visit_questions()
        yield Step(
            "You have now done all that a Monte Carlo agent does. It only does it thousands of times, and "
            "mostly takes the move with the highest Q.",
            updates_shown=len(self.trace.updates),
            shows_q=True,
        )

    def _second_walk(self) -> Iterator[Step]:
        """Until it has a repeat, for the first-visit rule, and a move of the first walk's, to average."""
        earlier = {(move.state, move.action) for move in self._moves}
        text = "Walk the same way again, but repeat a move: take a step, come back, and take it again."
        while True:
            self._start_walking()
            yield Step(text, True, shows_q=True)
            pairs = [(move.state, move.action) for move in self._moves]
            if len(set(pairs)) == len(pairs):
                text = "You repeated no move. Try again: go one way, come back, and go the same way again."
            elif earlier.isdisjoint(pairs):
                text = "That was all new, so there is nothing to average. Dawdle along your first walk."
            else:
                return

    def _return_question(self, update: Update) -> Step:
        t, gamma = update.t, self.agent.gamma
        reward = signed(self.trace.moves[t].reward)
        if t == len(self.trace.moves) - 1:
            text = (
                f"Your last move, step {t + 1}, paid {reward}, and nothing came after it. What is its return?"
            )
            return Step(text, answer=update.sample, working="its own reward and no more")
        later = number(update.next_value)
        discount = f" Later rewards count {number(gamma)} times as much." if gamma < 1 else ""
        return Step(
            f"Step {t + 1} paid {reward}, and the step after it has a return of {later}.{discount} "
            f"What is the return of step {t + 1}?",
            answer=update.sample,
            working=f"{reward} plus {self._discounted(update.next_value)}",
        )

    def _first_visit_questions(self) -> Iterator[Step]:
        trace = self.trace
        by_step = {update.t: update for update in trace.updates}
        repeat = next(t for t in range(len(trace.moves)) if trace.first_visit(t) != t)
        first = by_step[trace.first_visit(repeat)]
        reward, later = signed(trace.moves[first.t].reward), self._discounted(first.next_value)
        yield Step(
            f"Steps {first.t + 1} and {repeat + 1} were the same move from the same cell. An episode counts "
            "only the first visit. So what return does that move learn?",
            answer=first.sample,
            working=f"the return of step {first.t + 1}: {reward} plus {later}",
            updates_shown=trace.updates.index(first),
            subject=first.t,
            shows_q=True,
        )
        # Best of all is a move whose two returns differ.
        changes = [(each, each.change) for each in trace.updates if each.change]
        changes = [(each, change) for each, change in changes if change.after.visits > 1]
        update, change = max(changes, key=lambda pair: (pair[1].q_before != pair[0].sample, pair[0] is first))
        old, new = number(change.q_before), number(update.sample)
        way = trace.level.action_label(trace.moves[update.t].action)
        yield Step(
            f"Q is the average of a move's returns. The move at step {update.t + 1}, {way}, got {old} on "
            f"your first walk, and {new} on this one. What is its new Q?",
            answer=change.after.q,
            working=f"halfway between {old} and {new}",
            updates_shown=trace.updates.index(update),
            subject=update.t,
            shows_q=True,
        )

    def _discounted(self, later_return: float) -> str:
        gamma = self.agent.gamma
        return f"{number(gamma)} × {number(later_return)}" if gamma < 1 else number(later_return)
