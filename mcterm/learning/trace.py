"""A trace: the moves and updates of one episode, in the order in which they happened.

The screen replays a trace, whichever method or learner made it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from mcterm.learning.settings import Settings
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Event, Outcome


class Choice(StrEnum):
    """How an action came to be taken."""

    GREEDY = "greedy"
    TIE = "tie"
    POLICY = "policy"
    EXPLORING = "exploring"
    ANY_START = "any start"


class Move(NamedTuple):
    state: int
    action: int
    k: int  # which of the action's outcomes followed
    reward: float
    choice: Choice = Choice.GREEDY
    explored: bool = False  # whether the action was not a greedy one

    @property
    def outcome(self) -> Outcome:
        return self.state, self.action, self.k


class Estimate(NamedTuple):
    """One entry of `Snapshot.estimates`."""

    q: float
    visits: int
    weight: float  # the divisor of its running average
    variance: float


class Change(NamedTuple):
    """Q ← Q + step size × (target − Q). The policies are the state's greedy actions, as bit masks."""

    q_before: float
    target: float
    step_size: float
    after: Estimate
    policy_before: int
    policy_after: int


class Update(NamedTuple):
    """The turn of move `t` to be learned from."""

    t: int
    next_value: float  # the return after the move, or an estimate of it
    sample: float  # the move's reward + γ × next_value
    change: Change | None  # None: it was skipped, as a repeat visit is
    ratio: float = 1.0  # its importance-sampling weight

    @property
    def changed_best_action(self) -> bool:
        return self.change is not None and self.change.policy_before != self.change.policy_after


@dataclass(frozen=True, eq=False)
class Trace:
    level: Level
    settings: Settings
    number: int  # of the episode
    events: Sequence[Move | Update]  # an update comes anywhere after its move
    stopped_in: int = END  # or the state in which it was cut off

    @property
    def finished(self) -> bool:
        return self.stopped_in == END

    @property
    def arrived(self) -> bool:
        return self.event(len(self.moves) - 1) == Event.ARRIVED

    @cached_property
    def moves(self) -> list[Move]:
        return [event for event in self.events if isinstance(event, Move)]

    @cached_property
    def updates(self) -> list[Update]:
        return [event for event in self.events if isinstance(event, Update)]

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        return tuple(move.outcome for move in self.moves)

    @cached_property
    def usable(self) -> int:
        """How many of its updates have an importance-sampling weight above 0."""
        return sum(update.ratio > 0 for update in self.updates)

    @property
    def scene_seed(self) -> str:
        """For what is shown and not learned from, such as the suits of the cards."""
        return f"{self.settings.seed} {self.number}"

    def observation(self, t: int) -> int:
        return int(self.level.model.observations[self.moves[t].state])

    def event(self, t: int) -> int:
        return int(self.level.model.event[self.moves[t].outcome])

    def where(self, t: int) -> int:
        return int(self.level.model.where[self.moves[t].outcome])

    def slipped(self, t: int) -> bool:
        return self.level.model.is_a_slip(self.moves[t].outcome)

    def first_visit(self, t: int) -> int:
        """The first time at which move t's action was taken from the same observation."""
        return self._first_visits[self.observation(t), self.moves[t].action]

    @cached_property
    def _first_visits(self) -> dict[tuple[int, int], int]:
        observations = self.level.model.observations[[move.state for move in self.moves]].tolist()
        firsts: dict[tuple[int, int], int] = {}
        for t, move in enumerate(self.moves):
            firsts.setdefault((observations[t], move.action), t)
        return firsts
