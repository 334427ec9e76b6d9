"""What a screen, a report or the coach reads of a learner."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcterm.learning.history import History
from mcterm.learning.policies import epsilon_greedy
from mcterm.learning.settings import Settings
from mcterm.support.arrays import Bools, Floats, Ints, Records, from_masks, weighted_sum
from mcterm.worlds.level import Level

_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It never changes, so any thread may read it. It takes its arrays over, and makes them read-only."""

    level: Level
    settings: Settings
    estimates: Records  # [observation, action] of kernel_data.ESTIMATE
    policy: Ints  # [observation], the greedy actions or the ones held fixed, as bit masks
    history: History
    stable_since: int | None

    def __post_init__(self) -> None:
        for array in (self.estimates, self.policy, self.history.bins):
            array.flags.writeable = False

    @property
    def episodes(self) -> int:
        return self.history.episodes

    @property
    def epsilon(self) -> float:
        return self.settings.epsilon.at(self.episodes)

    @property
    def aimed_epsilon(self) -> float:
        """The ε of the policy whose values Q estimates: off-policy methods look past their own exploring."""
        return 0.0 if self.settings.algorithm.aims_past_exploring else self.epsilon

    def greedy(self, observations: Ints | slice = slice(None)) -> Bools:
        return from_masks(self.policy[observations], len(self.level.actions))

    @cached_property
    def is_blank(self) -> bool:
        """Whether it has neither learned anything nor been given anything."""
        if self.episodes:
            return False
        is_as_it_began = (self.estimates["q"] == self.settings.initial_q) == self.level.model.legal
        return bool(is_as_it_began.all())

    def given(self, observations: Ints | slice = slice(None)) -> Bools:
        """Which Q values rest on no return here, but were set from outside, as from a table.

        An entry that still has the initial Q counts as given if another of its state's does.
        """
        estimates, initial = self.estimates[observations], self.settings.initial_q
        untried = (estimates["visits"] == 0) & self.level.model.legal[observations]
        is_set = untried & (np.abs(estimates["q"] - initial) > _NEGLIGIBLE * max(abs(initial), 1))
        given: Bools = untried & is_set.any(axis=-1, keepdims=True)
        return given

    def only_prefers(self, observations: Ints | slice = slice(None)) -> Bools:
        """Where it has no values, but has been given actions to prefer."""
        has_values = (self.given(observations) | (self.estimates["visits"][observations] > 0)).any(axis=-1)
        has_a_preference = (self.greedy(observations) != self.level.model.legal[observations]).any(axis=-1)
        only_prefers: Bools = has_a_preference & ~has_values & (self.settings.policy is None)
        return only_prefers

    def values(self, observations: Ints) -> Floats:
        """The estimate of v: the best Q, or in prediction the mean of Q under the policy."""
        epsilon = self.aimed_epsilon if self.settings.policy else 0.0
        chances = epsilon_greedy(self.greedy(observations), self.level.model.legal[observations], epsilon)
        return weighted_sum(chances, self.estimates["q"][observations])

    def start_value(self) -> float:
        """The estimate of the return from the start."""
        model = self.level.model
        return float(model.start_chance @ self.values(model.observations[model.starts]))
