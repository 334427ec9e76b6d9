"""mcterm's own learner at a script's settings and budget, to tell whether more episodes are all it needs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mcterm.analysis.exact import policy_values
from mcterm.learning.agent import Agent
from mcterm.learning.sources import load_level
from mcterm.support.errors import NoExactAnswer
from mcterm.worlds.bundled import bundled_path
from mcterm.worlds.level import Level

SEEDS, SEEDS_FOR_LONGER, TIMES_LONGER = 9, 3, 10
_CLOSE = 0.05  # of the optimum
_MOST_STEPS = 150_000_000  # of all the longer runs


class Comparison(NamedTuple):
    settings: dict[str, Any]
    values: list[float]  # of each seed's greedy policy, lowest first
    longer_episodes: int | None
    longer_value: float | None  # the median

    @property
    def median(self) -> float:
        return self.values[len(self.values) // 2]


def is_close(value: float, optimum: float) -> bool:
    return optimum - value <= _CLOSE * max(abs(optimum), 0.2)


def warm_up() -> None:
    """Load the kernel, which can be done while the script is still running."""
    Agent(load_level(bundled_path("tiny"))).warm_up()


def compare(level: Level, settings: Mapping[str, Any], steps: int, wants_longer: bool) -> Comparison:
    """`steps` is how many the script took. With `wants_longer`, some of the runs go on."""
    agents = [Agent(level, **settings, seed=seed).train() for seed in range(SEEDS)]
    values = sorted(map(_greedy_value, agents))
    if not wants_longer or steps * TIMES_LONGER * SEEDS_FOR_LONGER > _MOST_STEPS:
        return Comparison(dict(settings), values, None, None)
    episodes = settings["episodes"]
    longer = sorted(
        _greedy_value(agent.train((TIMES_LONGER - 1) * episodes)) for agent in agents[:SEEDS_FOR_LONGER]
    )
    return Comparison(dict(settings), values, TIMES_LONGER * episodes, longer[len(longer) // 2])


def _greedy_value(agent: Agent) -> float:
    try:
        return policy_values(agent.level.model, agent.greedy, agent.gamma).value
    except NoExactAnswer:
        return -np.inf
