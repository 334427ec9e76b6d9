"""Exact scores of policies on one level, with the work that they share done once."""

from functools import cached_property

import numpy as np

from mcterm.analysis.chain import Chain, start_value
from mcterm.analysis.exact import solution_of, solve
from mcterm.analysis.solution import Solution
from mcterm.support.arrays import Floats, best_of
from mcterm.worlds.level import Level


class Scorer:
    """Policies are given as probabilities, [observation, action]."""

    def __init__(self, level: Level, gamma: float) -> None:
        self.level, self.gamma = level, gamma
        self._named: dict[str, Solution] = {}

    @cached_property
    def optimal(self) -> Solution:
        return solve(self.level, self.gamma)

    def named(self, policy: str) -> Solution:
        """The values of a policy such as `random`."""
        if policy not in self._named:
            self._named[policy] = solve(self.level, self.gamma, policy=policy)
        return self._named[policy]

    def chain(self, policy: Floats) -> Chain:
        return Chain(self.level.model, policy[self.level.model.observations], self.gamma)

    def solved(self, policy: Floats) -> tuple[Chain, Solution]:
        chain = self.chain(policy)
        return chain, solution_of(chain, best_of(policy), 0.0)

    def value(self, policy: Floats) -> float:
        """From the start. NaN if its return swings for ever."""
        return start_value(self.level.model, self.chain(policy).values())

    @cached_property
    def best_actions(self) -> Floats:
        """1 for each optimal action, in the observations that can occur and where the choice matters."""
        q, model = self.optimal.q, self.level.model
        best = best_of(q.round(9))
        matters = model.reachable_observations & (best != model.legal).any(axis=1)
        return np.where(best & matters[:, None], 1.0, 0.0)

    def agreement(self, policy: Floats) -> float:
        """The share of those observations in which it takes an optimal action. It needs no solving."""
        return float((policy * self.best_actions).sum()) / max(self.choices, 1)

    @cached_property
    def choices(self) -> int:
        return int(self.best_actions.any(axis=1).sum())
