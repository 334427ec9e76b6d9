"""The arrays that the kernel works on, and how a model is packed into them."""

from typing import Any, NamedTuple

import numpy as np

from mcterm.support.arrays import Floats, Ints
from mcterm.worlds.model import Model

ON_POLICY, WEIGHTED, ORDINARY, SARSA, Q_LEARNING = range(5)  # the updates that the kernel can make
Array = Any  # NumPy's own types cannot say that indexing one gives a number or a record
ONE_OVER_K = -1.0  # in place of the length of ε's schedule


def _record(**fields: str) -> np.dtype[Any]:
    return np.dtype([(name, "<" + code) for name, code in fields.items()], align=True)


# `weight` is the divisor of the running average: N, or C under weighted importance sampling.
ESTIMATE = _record(q="f8", visits="i8", weight="f8", variance="f8")
# `greedy` is the set of greedy actions at the time. Only importance sampling reads it, and `action`.
STEP = _record(reward="f8", greedy="i8", observation="u4", pair="u4", action="u1", first_visit="b1")
GIVEN_STEP = _record(observation="u4", action="u1", reward="f8")
OUTCOME = _record(next="i4", observation="u4", reward="f8")
SLOT = _record(keep_below="u4", alias="u4", state="u4")
# Totals over a run of episodes.
BIN = _record(episode_return="f8", steps="i8", truncated="i8", wins="i8", losses="i8")
CLOCK = _record(
    rng_state="u8",
    start_rng_state="u8",  # a stream apart, so that all methods get the same starts from one seed
    episodes="i8",  # counting the one in progress
    changed_at="i8",  # the last episode in which a best action changed
    bin_shift="i8",
    stopped_in="i8",  # END, or the state in which the last episode was cut off
    epsilon="f8",  # in this episode
)
# What became of one step of a traced episode. Its first four fields are the estimate afterwards.
TRACED = _record(
    q="f8",
    visits="i8",
    weight="f8",
    variance="f8",
    outcome="i8",  # a flat index into the model's arrays
    greedy="i8",
    q_before="f8",
    target="f8",
    step_size="f8",
    ratio="f8",
    next_value="f8",
    policy_before="i8",
    policy_after="i8",
    updated="b1",
)
NO_TRACE = np.zeros(0, TRACED)


class AliasTables(NamedTuple):
    """For drawing from many distributions, each in constant time. Each has `width` slots."""

    slots: Array
    width: Any


class World(NamedTuple):
    """A model, packed for speed."""

    observations: Array  # [state]
    outcomes: Array  # flattened from [state, action, k]
    odds: AliasTables
    same_odds: bool  # one alias table serves every state and action
    starts: AliasTables
    first_states: AliasTables  # where episodes begin: the starts, unless they are exploring


class LearnerState(NamedTuple):
    """Everything that the kernel writes to. A set of actions is a bit mask."""

    estimates: Array  # [pair]
    legal: Array  # [observation]
    best: Array  # [observation], the actions with the highest Q
    policy: Array  # [observation], the greedy actions: the very array `best`, unless the policy is fixed
    seen_in: Array  # [pair], the last episode that took it
    steps: Array  # [t], the current episode
    trace: Array  # [t], written only if the settings ask for it
    bins: Array
    clock: Array


class KernelSettings(NamedTuple):
    update: int
    traced: bool
    every_visit: bool
    exploring_starts: bool
    gamma: float
    alpha: float  # a constant step size, or 0 for C/n
    alpha_scale: float  # the C of C/n; 1 beside a constant step size
    epsilon_start: float
    epsilon_end: float
    epsilon_over: float
    epsilon_since: int
    max_steps: Any
    actions: Any


def pack(model: Model, exploring_starts: bool) -> World:
    outcomes = np.empty(model.next.size, OUTCOME)
    outcomes["next"] = model.next.ravel()
    outcomes["observation"] = model.observations.take(model.next.ravel(), mode="clip")
    outcomes["reward"] = model.reward.ravel()
    same_odds = model.chance.strides[:2] == (0, 0)
    odds = alias_tables(model.chance[0, :1] if same_odds else model.chance.reshape(-1, model.chance.shape[2]))
    first_states = starts = _start_table(model.starts, model.start_chance)
    if exploring_starts:
        anywhere = np.flatnonzero(model.reachable)
        first_states = _start_table(anywhere, np.ones(len(anywhere)))
    return World(model.observations.astype(np.uint32), outcomes, odds, same_odds, starts, first_states)


def _start_table(states: Ints, chance: Floats) -> AliasTables:
    table = alias_tables(chance[None])
    table.slots["state"] = states
    return table


def alias_tables(chance: Floats) -> AliasTables:
    """One table for each row of chances: the fullest slot tops up the emptiest until all are level."""
    count, width = chance.shape
    height = chance * (width / chance.sum(axis=1, keepdims=True))
    slots = np.zeros((count, width), SLOT)
    slots["alias"] = np.arange(width)
    every = np.arange(count)
    while True:
        low, high = height.argmin(axis=1), height.argmax(axis=1)
        uneven = (height[every, low] < 1 - 1e-9) & (height[every, high] > 1)
        if not uneven.any():
            return AliasTables(slots.ravel(), np.uint64(width))
        table, low, high = every[uneven], low[uneven], high[uneven]
        slots["keep_below"][table, low] = height[table, low].clip(0) * 2.0**32
        slots["alias"][table, low] = high
        height[table, high] -= 1 - height[table, low]
        height[table, low] = 1
