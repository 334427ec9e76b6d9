"""mcterm's own learner at a script's settings and budget, to tell whether more episodes are all it needs."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from mcterm.analysis.evaluation import evaluate_run
from mcterm.analysis.exact import policy_values
from mcterm.learning.agent import Agent
from mcterm.learning.sources import load_level
from mcterm.support.errors import NoExactAnswer
from mcterm.support.processes import usable_cores
from mcterm.worlds.bundled import bundled_path
from mcterm.worlds.level import Level

SEEDS, SEEDS_FOR_LONGER, TIMES_LONGER = 9, 5, 10
_CLOSE = 0.05  # of the optimum
_MOST_STEPS = 150_000_000  # of all the longer runs


class Comparison(NamedTuple):
    settings: dict[str, Any]
    aim: float  # what its greedy policy would be worth after endless episodes
    values: list[float]  # of each seed's greedy policy, lowest first
    longer_episodes: int | None = None
    longer_value: float | None = None  # the median

    @property
    def median(self) -> float:
        return self.values[len(self.values) // 2]


def is_close(value: float, optimum: float) -> bool:
    """Where wins and losses all but cancel, as at Blackjack, the optimum itself is too fine a measure."""
    scale = optimum if optimum > 0 else max(-optimum, 0.2)
    return optimum - value <= _CLOSE * scale


def warm_up() -> None:
    """Load the kernel, which can be done while the script is still running."""
    Agent(load_level(bundled_path("tiny"))).warm_up()


def compare(level: Level, settings: Mapping[str, Any], steps: int, value: float) -> Comparison:
    """The script took so many `steps` to reach `value`. If that falls short, some of the runs go on."""
    agents = [Agent(level, **settings, seed=seed) for seed in range(SEEDS)]
    _train(agents, settings["episodes"])
    evaluation = evaluate_run(agents[0])
    aim = evaluation.aim.value if evaluation.aim else np.inf
    found = Comparison(dict(settings), aim, sorted(map(_greedy_value, agents)))
    if is_close(value, aim) or steps * TIMES_LONGER * SEEDS_FOR_LONGER > _MOST_STEPS:
        return found
    _train(agents[:SEEDS_FOR_LONGER], (TIMES_LONGER - 1) * settings["episodes"])
    longer = sorted(map(_greedy_value, agents[:SEEDS_FOR_LONGER]))
    return found._replace(longer_episodes=agents[0].episodes, longer_value=longer[len(longer) // 2])


def _train(agents: list[Agent], episodes: int) -> None:
    """The kernel lets go of the interpreter's lock, so threads are enough to use every core."""
    agents[0].warm_up()
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(lambda agent: agent.train(episodes), agents))


def _greedy_value(agent: Agent) -> float:
    try:
        return policy_values(agent.level.model, agent.greedy, agent.gamma).value
    except NoExactAnswer:
        return -np.inf
