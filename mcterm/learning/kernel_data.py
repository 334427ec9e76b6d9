"""The arrays that the kernel works on, and how a model is packed into them."""

from typing import Any, NamedTuple

import numpy as np

from mcterm.support.arrays import Floats, Ints, Records
from mcterm.worlds.model import Model

ON_POLICY, WEIGHTED, ORDINARY, SARSA, Q_LEARNING = range(5)
ONE_OVER_K = -1.0


def _record(**fields: str) -> np.dtype[Any]:
    return np.dtype([(name, "<" + code) for name, code in fields.items()], align=True)


# `weight` is the divisor of the running average: N, or C under weighted importance sampling.
ESTIMATE = _record(q="f8", visits="i8", weight="f8", variance="f8")
STEP = _record(reward="f8", greedy="i8", observation="u4", pair="u4", outcome="u4", action="u1", first="b1")
OUTCOME = _record(next="i4", observation="u4", reward="f8")
SLOT = _record(keep_below="u4", alias="u4", state="u4")
BIN = _record(earned="f8", steps="i8", truncated="i8", wins="i8", losses="i8")
CLOCK = _record(
    luck="u8", start_rng_state="u8", episodes="i8", changed_at="i8", bin_shift="i8", stopped_in="i8"
)
UPDATE = _record(
    target="f8",
    ratio="f8",
    ahead="f8",
    size="f8",
    weight_before="f8",
    weight_after="f8",
    variance_before="f8",
    variance_after="f8",
    before="f8",
    after="f8",
    visits="i8",
    best_before="i8",
    best_after="i8",
    applied="b1",
)
NO_TRACE = np.zeros(0, UPDATE)


class AliasTables(NamedTuple):
    """Alias tables, `width` slots each."""

    slots: Records
    width: Any


class World(NamedTuple):
    observations: Ints
    outcomes: Records
    odds: AliasTables
    same_odds: bool  # one alias table serves every state and action
    starts: AliasTables
    first_states: AliasTables  # where episodes begin: the starts, unless they are exploring


class LearnerState(NamedTuple):
    estimates: Records  # [pair]
    legal: Ints  # [observation]
    best: Ints  # [observation], the actions with the highest Q
    policy: Ints  # [observation], the actions that count as greedy: `best` itself, unless the policy is held fixed
    seen_in: Ints  # [pair], the last episode that took it
    steps: Records  # the current episode
    bins: Records  # totals over runs of episodes
    clock: Records


class Rule(NamedTuple):
    update: int
    traced: bool  # whether each update is written down
    every_visit: bool
    exploring_starts: bool
    gamma: float
    alpha: float  # a constant step size, or 0 for C/n
    alpha_scale: float  # the C of C/n; 1 beside a constant step size
    epsilon_start: float
    epsilon_end: float
    epsilon_over: float
    epsilon_since: int
    epsilon_now: Floats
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
