"""Carrying an agent over to an edited level."""

from dataclasses import replace

import numpy as np

from mcterm.learning.agent import Agent
from mcterm.learning.resolution import adapt, resolve
from mcterm.learning.state import untrained_state
from mcterm.support.arrays import Bools, Ints
from mcterm.worlds.level import Level


def carried_over(agent: Agent, level: Level) -> Agent:
    """An agent on `level` with the same run behind it. Cells that are new start unvisited.

    One that has learned nothing starts anew, with the same choices and the defaults of the new level.
    """
    old, new = _shared_observations(agent.level, level)
    policy = _carried_policy(agent, level, old, new)
    if not agent.episodes:
        settings = resolve(level, {**agent.settings.choices, "seed": agent.settings.seed})
        return Agent(level, untrained_state(level, settings, policy))

    state, settings = agent.state(), adapt(agent.settings, agent.level, level)
    estimates = untrained_state(level, settings, policy).estimates
    still_legal = agent.level.model.legal[old] & level.model.legal[new]
    estimates[new] = np.where(still_legal, state.estimates[old], estimates[new])
    heir = Agent(level, replace(state, settings=settings, fixed_policy=policy, estimates=estimates))
    heir.mark_change("edit")
    return heir


def _carried_policy(agent: Agent, level: Level, old: Ints, new: Ints) -> Bools | None:
    """The policy that the agent predicts, if any. It acts at random in new cells."""
    if not agent.settings.policy:
        return None
    policy = level.model.legal.copy()
    if np.array_equal(agent.level.model.legal[old], policy[new]):
        policy[new] = agent.greedy[old]
    return policy


def _shared_observations(before: Level, after: Level) -> tuple[Ints, Ints]:
    """The observations, in each level, of the states that both have."""

    def keys(level: Level) -> Ints:
        codes = (level.labels + 8) @ 2048 ** np.arange(level.labels.shape[1])  # speeds may be negative
        return np.append(codes, -1) if level.has_fog else codes

    _, old, new = np.intersect1d(keys(before), keys(after), assume_unique=True, return_indices=True)
    return old, new
