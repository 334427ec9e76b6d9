"""The recipe for settings that nobody chose.

It reads the level and nothing else, so that choosing one setting never moves another.
`python -m benchmarks learning` measures how well it learns.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from mcterm.support import limits
from mcterm.worlds.level import Level
from mcterm.worlds.model import Model

# Explore widely at first, and never stop: an action that is no longer tried keeps a stale value.
EPSILON = "0.8:0.1:100000"
# Early returns come from a policy that has since improved. This step size forgets them, and converges.
ALPHA = "20/n"
_EPISODES = 2_000_000
_EPISODES_PER_STATE = 1000  # on a level so large that this comes to more
_MOST_STEPS_IN_A_RUN = 1_000_000_000  # some seconds, even if every episode runs to the cap
_SHORTEST_CAP = 200

# Past any of these, or the level's own `most_states_from_start`, a random walk from the start
# finds the goal too rarely to learn from.
_LONGEST_ROUTE_FROM_START = 20
_LONGEST_ROUTE_AMONG_PITS = 6
_LEAST_CHANCE_OF_ARRIVING = 1e-4

_MOST_STATES_FOR_EXACT_CHANCE = 100  # it takes powers of a dense matrix


def default_method(level: Level, predicting: bool) -> str:
    if not predicting and _goal_is_hard_to_find(level):
        return "exploring-starts"
    return "on-policy"


def default_settings(level: Level) -> dict[str, Any]:
    """Every setting but the method, the policy and the seed, as it would be typed."""
    max_steps, episodes = _cap_and_budget(level)
    return {
        "epsilon": EPSILON,
        "alpha": _step_size(level),
        "gamma": level.default_gamma,
        "visits": "first",
        "sampling": "weighted",
        "initial_q": 0.0,
        "max_steps": max_steps,
        "episodes": episodes,
        **level.own_defaults,
    }


def _goal_is_hard_to_find(level: Level) -> bool:
    if level.most_states_from_start is None:
        return False
    model = level.model
    states, route = int(model.reachable.sum()), int(model.steps_to_best_goal[model.starts].max())
    if states > level.most_states_from_start or route > _LONGEST_ROUTE_FROM_START:
        return True
    # Where walking costs and pits abound, the agent learns to prefer a quick death.
    if model.has_pits and model.wandering_costs and route > _LONGEST_ROUTE_AMONG_PITS:
        return True
    if states > _MOST_STATES_FOR_EXACT_CHANCE:
        return False
    return _chance_of_arriving(model) < _LEAST_CHANCE_OF_ARRIVING


@lru_cache(4)
def _chance_of_arriving(model: Model) -> float:
    """Remembered, because every change of a setting asks for it several times."""
    return model.chance_of_best_goal(_SHORTEST_CAP)


def _step_size(level: Level) -> float | str:
    """Where nothing slips, returns have no noise to average away, and finding the way is all that is hard.

    A constant step keeps little-tried actions near their hopeful first Q, so a lost agent goes on
    searching. That solves a large maze in about a third of the episodes.
    """
    if _goal_is_hard_to_find(level) and not level.model.is_random:
        return 0.01
    return ALPHA


def _cap_and_budget(level: Level) -> tuple[int, int]:
    """Shares a run's steps between the length of episodes and their number.

    The cap always leaves room to arrive from the farthest state. On a large map that costs episodes.
    """
    model = level.model
    wanted = max(_EPISODES, _EPISODES_PER_STATE * int(model.reachable.sum()))
    farthest = int(np.maximum(model.steps_to_goal, model.steps_to_best_goal)[model.reachable].max())
    with_detours = int(farthest * (6 if model.is_random else 1.5))
    cap = min(max(_MOST_STEPS_IN_A_RUN // wanted, with_detours, _SHORTEST_CAP), limits.MAX_STEPS)
    affordable = _MOST_STEPS_IN_A_RUN // cap
    return cap, int(float(f"{affordable:.2g}"))
