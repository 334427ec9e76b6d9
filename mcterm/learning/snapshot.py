"""What a screen, a report or the coach reads of an agent."""

from dataclasses import dataclass, replace

from mcterm.learning.agent import Agent
from mcterm.learning.history import History
from mcterm.learning.policies import epsilon_greedy
from mcterm.learning.settings import Settings
from mcterm.learning.state import copy_estimates
from mcterm.support.arrays import Bools, Floats, Ints, Records, from_masks, weighted_sum
from mcterm.worlds.level import Level

_PAIRS_WORTH_COPYING = 100_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    level: Level
    settings: Settings
    estimates: Records  # [observation, action]
    policy: Ints  # [observation], the greedy actions or the ones held fixed
    history: History
    stable_since: int | None

    @classmethod
    def of(cls, agent: Agent) -> "Snapshot":
        """Large tables are shared, not copied, and go on changing while the agent learns."""
        agent.take_in_writes()
        snapshot = cls(
            agent.level,
            agent.settings,
            agent.estimates,
            agent.memory.policy,
            agent.history,
            agent.stable_since,
        )
        return snapshot.frozen() if agent.estimates.size <= _PAIRS_WORTH_COPYING else snapshot

    def frozen(self) -> "Snapshot":
        return replace(self, estimates=copy_estimates(self.estimates), policy=self.policy.copy())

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

    def values(self, observations: Ints) -> Floats:
        """The estimate of v: the best Q, or in prediction the mean of Q under the policy."""
        epsilon = self.aimed_epsilon if self.settings.policy else 0.0
        chances = epsilon_greedy(self.greedy(observations), self.level.model.legal[observations], epsilon)
        return weighted_sum(chances, self.estimates["q"][observations])

    def start_value(self) -> float:
        """The estimate of the return from the start."""
        model = self.level.model
        return float(model.start_chance @ self.values(model.observations[model.starts]))

    def standard_error(self, observation: int, action: int) -> float | None:
        """Of Q, as if its returns came from one unchanging policy. None where they are not plain returns."""
        estimate, settings = self.estimates[observation, action], self.settings
        if (
            settings.bootstraps
            or (settings.off_policy and settings.sampling == "weighted")
            or estimate["weight"] < 2
        ):
            return None
        samples = estimate["weight"] - 1
        if scale := settings.alpha_scale:
            samples = max(samples * (2 * scale - 1) / scale**2, 1)  # C/n is worth this many plain returns
        else:
            samples = min(samples, 2 / float(settings.alpha) - 1)
        return float((estimate["variance"] / samples) ** 0.5)
