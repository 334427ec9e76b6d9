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
from mcterm.worlds.model import END, RESTART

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
        outcome = self._state, action, model.outcome_for(self._state, action, self._luck.random())
        self._moves.append(Move(*outcome, float(model.reward[outcome]), Choice.POLICY))
        self._state = int(model.next[outcome])
        if self._state == RESTART:
            self._state = model.start_for(self._luck.random())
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
                return False, f"Not quite. It is {step.working}."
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
            "Walk to the ★ with the arrow keys. Every move pays a reward, or costs one.",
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

        text = "Walk again, and dawdle: make the same move from the same cell twice. Back and forth will do."
        while True:
            self._start_walking()
            yield Step(text, True, shows_q=True)
            walked = self._trace_of(self._moves)
            if any(walked.first_visit(t) != t for t in range(len(walked.moves))):
                break
            text = "You repeated no move. Try again: go one way, come back, and then go the same way again."
        self.trace = self.agent.record_moves(self._moves)
        yield from self._first_visit_questions()
        yield Step(
            "You have now done all that a Monte Carlo agent does. It only does it thousands of times, and "
            "mostly takes the move with the highest Q.",
            updates_shown=len(self.trace.updates),
            shows_q=True,
        )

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
        added = f"{number(gamma)} × {later}" if gamma < 1 else later
        return Step(
            f"Step {t + 1} paid {reward}, and the step after it has a return of {later}.{discount} "
            f"What is the return of step {t + 1}?",
            answer=update.sample,
            working=f"{reward} plus {added}",
        )

    def _first_visit_questions(self) -> Iterator[Step]:
        trace = self.trace
        by_step = {update.t: update for update in trace.updates}
        repeat = next(t for t in range(len(trace.moves)) if trace.first_visit(t) != t)
        first = by_step[trace.first_visit(repeat)]
        yield Step(
            f"You made {self._name_of(first.t)} twice: step {first.t + 1} returned {number(first.sample)}, "
            f"and step {repeat + 1} returned {number(by_step[repeat].sample)}. An episode counts only a "
            "move's first visit. Which return is learned?",
            answer=first.sample,
            working=f"the return of the earlier one, step {first.t + 1}",
            updates_shown=trace.updates.index(first),
            subject=first.t,
            shows_q=True,
        )
        # Best of all is a move that has had two different returns, and so has something to average.
        changes = [(update, update.change) for update in trace.updates if update.change]
        update, change = max(
            changes,
            key=lambda pair: (pair[1].after.visits, pair[1].q_before != pair[0].sample, pair[0] is first),
        )
        name, new = self._name_of(update.t), number(update.sample)
        text = f"{name} has had none before, and now gets {new}."
        working = "the average of that one return"
        if change.after.visits > 1:
            old = number(change.q_before)
            text = f"{name} got {old} on your first walk, and {new} on this one."
            working = f"halfway between {old} and {new}"
        yield Step(
            f"Q is the average of a move's returns. {text} What is its new Q?",
            answer=change.after.q,
            working=working,
            updates_shown=trace.updates.index(update),
            subject=update.t,
            shows_q=True,
        )

    def _name_of(self, t: int) -> str:
        level, move = self.agent.level, self.trace.moves[t]
        return f"{level.action_label(move.action)} from {level.state_name(self.trace.observation(t))}"
