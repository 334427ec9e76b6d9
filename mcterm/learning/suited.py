"""Default settings that suit a level's size. tests/learning/test_it_learns.py holds them to their targets."""

from typing import Any

import numpy as np

from mcterm.support import limits
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event

# Past either, a random walk from the start finds the goal too rarely to learn from.
_MOST_STATES_FROM_START = 100
_FARTHEST_GOAL_FROM_START = 20
_SAFE_AMONG_PITS = 6
_STEPS_IN_A_RUN = 1_000_000_000  # some seconds, even if every episode runs to the cap


def _route(level: Level) -> int:
    return int(level.model.steps_to_goal[level.model.starts].max())


def method(level: Level, predicting: bool) -> str:
    """Only a map with no header may get exploring starts: otherwise the choice is its author's."""
    if not level.plan.bare or level.kind not in ("grid", "lake") or predicting:
        return "on-policy"
    large = level.model.reachable.sum() > _MOST_STATES_FROM_START or _route(level) > _FARTHEST_GOAL_FROM_START
    # Among pits that walk mostly dies, and the agent learns to prefer a quick death.
    deadly = (
        level.kind == "grid" and (level.model.event == Event.PIT).any() and _route(level) > _SAFE_AMONG_PITS
    )
    return "exploring-starts" if large or deadly else "on-policy"


def method_defaults(level: Level, method: str, predicting: bool) -> dict[str, Any]:
    """What a method needs, whatever the level's own [agent] says."""
    if predicting:
        return {"epsilon": float(method == "off-policy")} | ({} if method == "sarsa" else {"alpha": "1/n"})
    if method == "off-policy":
        # It learns only from greedy endings, so episodes must end, and what was tried must look
        # better than what was not.
        worst = float(np.abs(level.model.reward).max()) * max(100, 10 * _route(level))
        return {"initial_q": -min(worst, limits.REWARD), "max_steps": 20_000}
    return {"epsilon": 0} if method == "exploring-starts" else {}


def general_defaults(level: Level, method: str, chosen: dict[str, Any]) -> dict[str, Any]:
    """Values for whichever of ε, α, the step cap and the budget `chosen` leaves open."""
    if {"epsilon", "alpha", "max_steps", "episodes"} <= chosen.keys():
        return {}
    if level.kind == "blackjack":
        return {"epsilon": 0.1, "alpha": "1/n", "max_steps": 100, "episodes": 5_000_000}
    model = level.model
    states, noisy = int(model.reachable.sum()), bool((model.chance[..., 1:] > 0).any())
    farthest = int(model.steps_to_goal[model.reachable].max())
    anywhere, bootstraps = method == "exploring-starts", method in ("sarsa", "q-learning")
    cap = min(max(200, (12 if noisy else 5) * farthest + (0 if anywhere else 2 * states)), limits.MAX_STEPS)
    if level.kind == "racetrack":
        cap, for_each_state, alpha = 500, 200, 0.01
    elif noisy:
        for_each_state, alpha = 25_000, 0.001
    else:
        for_each_state, alpha = (1000, 0.05) if anywhere else (2500, 0.01)
    if anywhere and not noisy:
        # An episode that loops runs to the cap and teaches little, so a large map does better with more,
        # shorter ones.
        cap = min(cap, max(200, farthest * 3 // 2, _STEPS_IN_A_RUN // (for_each_state * states)))
    affordable = _STEPS_IN_A_RUN // (3 if noisy else 1) // chosen.get("max_steps", cap)
    episodes = chosen.get("episodes", _rounded(min(for_each_state * states, max(affordable, 100))))
    if bootstraps:
        alpha = 0.01 if noisy else 0.1
    elif noisy:
        alpha = min(
            0.05, max(alpha, float(f"{20 * states / max(episodes, 1):.1g}"))
        )  # a short run needs long steps
    epsilon = f"{0.4 if noisy else 0.8}:0.02:{max(1, episodes * 4 // 5)}"
    return {"epsilon": epsilon, "alpha": alpha, "max_steps": cap, "episodes": episodes}


def _rounded(count: int) -> int:
    return int(float(f"{count:.2g}"))
