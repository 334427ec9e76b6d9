"""What a method cannot work without. These are the only settings that a choice of method moves."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mcterm.learning.defaults import ALPHA
from mcterm.learning.methods import Task
from mcterm.learning.settings import SAMPLE_AVERAGE, parse
from mcterm.support import limits
from mcterm.worlds.level import Level


class Need(NamedTuple):
    value: Any  # takes the place of the default
    accepts: Callable[[Any], bool]  # whether a value that was written for another task will do as well
    reason: str


def needs_of(task: Task, level: Level, defaults: dict[str, Any]) -> dict[str, Need]:
    """By the name of the setting."""
    needs = {}
    if epsilon := _epsilon(task, defaults):
        needs["epsilon"] = epsilon
    if task.predicting and not task.method.bootstraps:
        needs["alpha"] = Need(SAMPLE_AVERAGE, lambda _: True, "a fixed policy has no early returns to forget")
    if task.method.reweights and not task.predicting and level.model.is_random and defaults["alpha"] == ALPHA:
        needs["alpha"] = Need(0.0001, lambda _: True, "where moves slip, one lucky weight would swamp 20/n")
    if needs_pessimism(task, level):
        needs |= _pessimism(level, defaults)
    return needs


def needs_pessimism(task: Task, level: Level) -> bool:
    """Off-policy control learns only from the greedy end of an episode.

    So it never corrects an action that leads into a loop and looks too good. Where steps cost, both an
    untried action at Q = 0 and the last steps before the cap look too good.
    """
    return task.method.reweights and not task.predicting and level.model.wandering_costs


def _epsilon(task: Task, defaults: dict[str, Any]) -> Need | None:
    if task.method.reweights:
        behaviour = parse("epsilon", 1) if task.predicting else defaults["epsilon"]
        return Need(behaviour, lambda epsilon: epsilon.keeps_exploring, "off-policy learning has to explore")
    never = parse("epsilon", 0)
    if task.predicting:
        return Need(never, lambda epsilon: epsilon == never, "exploring would change the policy to predict")
    if task.method.starts_anywhere:
        return Need(never, lambda epsilon: epsilon == never, "exploring starts has to act greedily")
    return None


def _pessimism(level: Level, defaults: dict[str, Any]) -> dict[str, Need]:
    model = level.model
    worst_return = float(np.abs(model.reward).max()) * max(100, 10 * model.route_length)
    low_q = -min(worst_return, limits.REWARD)
    random_walk = 4 * int(model.reachable.sum()) * model.route_length  # roughly, its steps to the goal
    long_cap = max(int(np.clip(round(random_walk, -3), 2000, 20_000)), defaults["max_steps"])
    return {
        "initial_q": Need(low_q, lambda q: q < 0, "off-policy control has to start from a low Q"),
        "max_steps": Need(long_cap, lambda cap: cap >= long_cap, "off-policy control needs episodes to end"),
    }
