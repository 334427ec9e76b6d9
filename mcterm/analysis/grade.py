"""Scoring a greedy policy against the optimum, state by state."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcterm.analysis.solution import Solution, shortfall
from mcterm.support.arrays import Bools, Floats, Ints
from mcterm.worlds.level import Level, State


class Mistake(NamedTuple):
    state: State
    action: str  # tied actions are joined by "/"
    best: str
    cost: float
    on_route: bool  # whether the policy's own episodes can come here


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
    graded: Solution
    optimal: Solution
    order: list[str]  # the actions, as the table's columns were read
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Grade: {self.greedy_value:.6g} of {self.optimal_value:.6g}, {len(self.costliest)} mistakes>"

    @property
    def greedy_value(self) -> float:
        return self.graded.value

    @property
    def optimal_value(self) -> float:
        return self.optimal.value

    def within(self, margin: float) -> bool:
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

    def mistake(self, observation: int) -> Mistake:
        taken, best = (
            "/".join(
                name
                for name, chosen in zip(
                    self.level.actions, solution.greedy[observation].tolist(), strict=True
                )
                if chosen
            )
            for solution in (self.graded, self.optimal)
        )
        return Mistake(
            self.level.states[observation],
            taken,
            best,
            float(self.costs[observation]),
            bool(self._on_route[observation]),
        )

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first."""
        return [self.mistake(observation) for observation in self.costliest]
