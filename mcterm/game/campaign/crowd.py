"""An attempt at a `tune` or a `build`: a crowd of agents learn, each from a fixed seed, and are scored."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mcterm.game.campaign.challenge import Challenge
from mcterm.learning.agent import Agent
from mcterm.learning.resolution import Choices
from mcterm.support.arrays import Floats
from mcterm.worlds.level import Level


class Standing(NamedTuple):
    """How the crowd stands after so many episodes each."""

    challenge: Challenge
    episodes: int
    scores: Floats  # by seed
    is_final: bool

    @property
    def successes(self) -> int:
        return int(self.challenge.goal.is_met(self.scores).sum())

    @property
    def stars(self) -> int:
        return self.challenge.stars_for(self.successes)

    def ranked(self) -> list[int]:
        """The agents' indexes, from the worst to the best."""
        merits = -self.scores if self.challenge.goal.measure.lower_is_better else self.scores
        return list(np.argsort(merits, kind="stable").tolist())


class Attempt:
    def __init__(
        self, challenge: Challenge, changes: Choices, level: Level | None = None, first_seed: int = 0
    ) -> None:
        """`level` is the challenge's own with the player's tiles on it."""
        challenge.check_changes(changes)
        self.challenge, self._first_seed = challenge, first_seed
        self._pattern = Agent(level or challenge.level, **changes, seed=first_seed)
        self._scores_by_policy: dict[tuple[bytes, float], float] = {}

    def agent(self, index: int) -> Agent:
        """One of the crowd, untrained. It will learn just as it did in the attempt."""
        return self._pattern.fresh(self._first_seed + index)

    def standings(self, stages: int = 1) -> Iterator[Standing]:
        """At so many stages of the budget, closer together at first, when most changes."""
        crowd = [self.agent(index) for index in range(self.challenge.agents)]
        budget = self._pattern.settings.episodes
        for stop in sorted({max(round(budget * (stage / stages) ** 2), 1) for stage in range(1, stages + 1)}):
            scores = [self._score(agent.train(stop - agent.episodes)) for agent in crowd]
            yield Standing(self.challenge, stop, np.array(scores), is_final=stop == budget)

    def result(self) -> Standing:
        return next(self.standings())

    def _score(self, agent: Agent) -> float:
        goal, snapshot = self.challenge.goal, agent.snapshot()
        if not goal.measure.depends_on_policy_alone:
            return goal.score(snapshot)
        key = snapshot.policy.tobytes(), snapshot.epsilon
        if key not in self._scores_by_policy:
            self._scores_by_policy[key] = goal.score(snapshot)
        return self._scores_by_policy[key]
