"""Exact values of an episode that is cut off after so many steps, by working back from the last."""

import numpy as np

from mcterm.analysis.chain import action_values, start_value
from mcterm.analysis.solution import Solution
from mcterm.learning.policies import epsilon_greedy
from mcterm.support.arrays import Bools, row_max, weighted_sum
from mcterm.worlds.model import Model


def capped_optimum(model: Model, gamma: float, steps: int) -> float:
    """The most that can be expected from the start."""
    v = np.zeros(model.state_count)
    for _ in range(steps):
        v = row_max(action_values(model, v, gamma))
    return start_value(model, v)


def capped_values(model: Model, greedy: Bools, gamma: float, steps: int) -> Solution:
    """A greedy policy's, with every step still to come. Each state must be its own observation."""
    assert not model.shares_observations
    chances = epsilon_greedy(greedy, model.legal, 0.0)
    q, v = np.zeros(chances.shape), np.zeros(model.state_count)
    for _ in range(steps):
        q = action_values(model, v, gamma)
        v = weighted_sum(chances, q)
    met, looping = model.reached_by(greedy), np.zeros(model.state_count, bool)
    return Solution(start_value(model, v), q, v, greedy, gamma, 0.0, q, met, looping)
