"""Exact values, as the solver hands them over. Reading them needs no SciPy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcterm.support.arrays import Bools, Floats, Ints, row_max, to_masks, weighted_sum


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A policy's exact values. `q`, `v` and `greedy` are indexed like `level.states`."""

    value: float  # the expected discounted return from the start, with no step cap
    q: Floats
    v: Floats
    greedy: Bools  # the actions that the policy takes when it is not exploring
    gamma: float
    epsilon: float
    state_q: Floats  # by true state, where fog or a natural hides some behind one observation
    met: Bools  # true states that the policy can pass through
    looping: Bools  # true states that it never gets away from

    def __repr__(self) -> str:
        return f"<Solution: value {self.value:.6g} at gamma {self.gamma:g}, epsilon {self.epsilon:g}>"

    @property
    def loop(self) -> Ints:
        """The true states in which an episode can be trapped for ever."""
        return np.flatnonzero(self.met & self.looping)

    @cached_property
    def masks(self) -> Ints:
        """`greedy`, as a set of actions for each observation."""
        return to_masks(self.greedy)

    def cost(self, state: int, action: int) -> float:
        """The expected return that an action gives up against the best one."""
        q = self.state_q[state]
        return float(shortfall(q.max(keepdims=True), q[action : action + 1])[0])

    def losses(self, observations: Ints, greedy: Bools) -> Floats:
        """For these observations, what choosing evenly among `greedy` gives up against the best action."""
        q = self.q[observations]
        return shortfall(row_max(q), weighted_sum(greedy / greedy.sum(axis=1, keepdims=True), q))


def shortfall(best: Floats, got: Floats) -> Floats:
    """best − got, or 0 where the difference is rounding or there is nothing finite to lose."""
    with np.errstate(invalid="ignore"):
        gap = best - got
        return np.where(gap > 1e-9 * np.abs(best) + 1e-12, gap, 0.0)
