"""Scoring a greedy policy against the optimum, state by state."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mcterm.analysis.solution import Solution, shortfall
from mcterm.analysis.table import Table
from mcterm.support.arrays import Bools, Floats, Ints, members
from mcterm.worlds.level import Level, State


class Mistake(NamedTuple):
    state: State
    action: str  # tied actions are joined by "/"
    best: str
    cost: float
    on_route: bool  # whether the policy's own episodes can come here


class Estimate(NamedTuple):
    state_name: str
    action: str | None  # None for a state's value
    given: float
    exact: float


class Errors(NamedTuple):
    """How far a table's numbers are from the exact ones, in the states that can occur."""

    rms: float
    largest: float
    worst: list[Estimate]  # the few that are furthest out


def mistake_costs(
    level: Level, optimal: Solution, observations: Ints, greedy: Bools, graded: Solution | None
) -> Floats:
    """The value that the greedy actions of these observations give up; 0 where no episode can ever be."""
    model, costs = level.model, optimal.losses(observations, greedy)
    if graded is not None and graded.gamma == 1 and not model.shares_observations:
        # Each step of a free loop can tie with the best one, and the loop still lose everything.
        idle = graded.looping[observations] & (graded.v[observations] == 0)
        costs[idle] = shortfall(optimal.v[observations][idle], graded.v[observations][idle])
    return np.where(model.reachable_observations[observations], costs, 0.0)


@dataclass(frozen=True, eq=False, repr=False)
class Grade:
    level: Level
    table: Table
    graded: Solution  # the values of the policy that is scored
    optimal: Solution
    max_steps: int
    capped_value: float  # the expected discounted return within `max_steps`
    arrival_chance: float  # of reaching a goal within them
    arriving_starts: int  # those from which it has any chance of that, given time
    errors: Errors | None  # of its numbers, against the predicted policy's values or else the optimal ones
    predicts: str = ""  # the name of the policy that is scored in place of its own
    command: str = ""  # to grade it as it seems to be meant, if that is not as it was asked for
    warnings: list[str] = field(default_factory=list)  # the first gives `command`, if there is one
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Grade: {self.greedy_value:.6g} of {self.optimal_value:.6g}, {len(self.costliest)} mistakes>"

    @property
    def greedy_value(self) -> float:
        return self.graded.value

    @property
    def optimal_value(self) -> float:
        return self.optimal.value

    @property
    def reading(self) -> str:
        return self.table.reading

    @property
    def is_of_numbers(self) -> bool:
        """Whether the table's task was to get its numbers right, as against finding a policy."""
        return bool(self.predicts) or self.table.v is not None

    def within(self, margin: float) -> bool:
        """Whether its policy is this close to the optimum or, for a prediction, its RMS error this small."""
        if self.is_of_numbers:
            return self.errors is not None and self.errors.rms <= margin + 1e-12
        return bool(shortfall(np.array(self.optimal_value - margin), np.array(self.greedy_value)) == 0)

    @cached_property
    def costs(self) -> Floats:
        return mistake_costs(
            self.level, self.optimal, np.arange(len(self.graded.v)), self.graded.greedy, self.graded
        )

    @cached_property
    def costliest(self) -> list[int]:
        return list(np.argsort(-self.costs, kind="stable")[: np.count_nonzero(self.costs)].tolist())

    @cached_property
    def _on_route(self) -> Bools:
        return np.bincount(self.level.model.observations[self.graded.met], minlength=len(self.costs)) > 0

    def mistakes_at(self, observations: list[int]) -> list[Mistake]:
        states, actions = self.level.states, self.level.actions

        @cache
        def named(mask: int) -> str:
            return "/".join(actions[action] for action in members(mask))

        columns = (
            [states[observation] for observation in observations],
            map(named, self.graded.masks[observations].tolist()),
            map(named, self.optimal.masks[observations].tolist()),
            self.costs[observations].tolist(),
            self._on_route[observations].tolist(),
        )
        return list(map(Mistake, *columns))

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first."""
        return self.mistakes_at(self.costliest)
