"""Carrying what an agent has learned over to an edited level."""

import numpy as np

from mcterm.learning.agent import Agent
from mcterm.support.arrays import Ints
from mcterm.worlds.level import Level


def carried_over(agent: Agent, level: Level) -> Agent:
    """An agent on `level` with the same run behind it. Cells that are new start unvisited."""
    old, new = _shared_rows(agent.level, level)
    fixed = level.model.legal.copy() if agent.settings.policy else None
    if fixed is not None and np.array_equal(agent.level.model.legal[old], fixed[new]):
        fixed[new] = agent.greedy[old]
    heir = Agent.restored(level, agent.settings.as_dict(), fixed)
    heir.settings = agent.settings  # with the episode at which ε's schedule began
    both = agent.level.model.legal[old] & level.model.legal[new]
    heir.estimates[new] = np.where(both, agent.estimates[old], heir.estimates[new])
    heir.review_q()
    heir.memory.bins[:], heir.memory.clock[:] = agent.memory.bins, agent.memory.clock
    heir.marks, heir.seconds = list(agent.marks), agent.seconds
    heir.mark_change("edit")
    return heir


def _shared_rows(before: Level, after: Level) -> tuple[Ints, Ints]:
    def keys(level: Level) -> Ints:
        codes = (level.labels + 8) @ 2048 ** np.arange(level.labels.shape[1])  # speeds may be negative
        return np.append(codes, -1) if level.has_fog else codes

    _, old, new = np.intersect1d(keys(before), keys(after), assume_unique=True, return_indices=True)
    return old, new
