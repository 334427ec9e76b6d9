"""Policies and episodes that come from outside the learner, checked before they reach it."""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from mcterm.learning.kernel_data import GIVEN_STEP
from mcterm.learning.saves import read_save
from mcterm.learning.settings import Settings
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Records, best_of
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import as_path
from mcterm.support.text import quoted
from mcterm.worlds.level import Level


def epsilon_greedy(greedy: Bools, legal: Bools, epsilon: float) -> Floats:
    """`kernel.probability` for whole tables."""
    return exploring(greedy / greedy.sum(axis=-1, keepdims=True), legal, epsilon)


def exploring(probabilities: Floats, legal: Bools, epsilon: float) -> Floats:
    """A policy that takes a random legal action with probability ε, and otherwise follows these."""
    by_exploring = np.where(legal, epsilon / legal.sum(axis=-1, keepdims=True), 0.0)
    return (1 - epsilon) * probabilities + by_exploring


def are_probabilities(rows: Floats) -> bool:
    """Whether each row sums to 1, as far as two decimals can show, or was never filled in."""
    if not ((rows >= 0) & (rows <= 1 + 1e-6)).all():
        return False
    totals = rows.sum(axis=1)
    rounding = 0.005 * rows.shape[1] + 1e-9
    return bool(totals.any() and ((totals == 0) | (np.abs(totals - 1) <= rounding)).all())


def normalized(weights: Floats | Bools, legal: Bools) -> Floats:
    """Probabilities in proportion to the legal actions' weights; even ones where those are all 0."""
    kept = np.where(legal, weights, 0.0)
    kept = np.where(kept.any(axis=1, keepdims=True), kept, legal)
    shares: Floats = kept / kept.sum(axis=1, keepdims=True)
    return shares


def policy_probabilities(level: Level, policy: Any) -> Floats:
    """π(a | s), [observation, action], of an array of probabilities or of whatever `fixed_policy` takes."""
    legal = level.model.legal
    if isinstance(policy, np.ndarray | list | tuple):
        table = _as_array(policy)
        if table.shape == legal.shape and are_probabilities(table) and not table[~legal].any():
            return normalized(table, legal)
    return normalized(fixed_policy(level, policy), legal)


def with_policy_named(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Settings hold only the name of a policy, and Python may give an agent or an array."""
    policy = choices.get("policy")
    if policy is None:
        return dict(choices)
    return {**choices, "policy": str(policy) if isinstance(policy, str | Path) else "a given policy"}


def policy_of(level: Level, settings: Settings, choices: Mapping[str, Any]) -> Bools | None:
    """The fixed policy of a new run: the one among `choices`, or else the one that its level names."""
    if not settings.policy:
        return None
    given = choices.get("policy")
    return fixed_policy(level, settings.policy if given is None else given)


def fixed_policy(level: Level, policy: Any) -> Bools:
    """The greedy actions, [observation, action], of a name, a save, an agent, a solution or a Q array."""
    try:
        if isinstance(policy, str) and (named := level.named_policy(policy.lower())) is not None:
            return named
        if isinstance(policy, str | Path):
            if not as_path(policy).exists():
                raise InputError(
                    f"expected random, a save, or at Blackjack stick-20. There is no file {policy}."
                )
            theirs, state = read_save(policy)
            return _borrowed(level, theirs, state.greedy)
        if hasattr(policy, "greedy") and hasattr(policy, "level"):  # an agent
            return _borrowed(level, policy.level, policy.greedy)
        scores = getattr(policy, "greedy", policy)  # a solution's actions score 1, and the others 0
        return best_of(np.where(level.model.legal, _scores(level, scores), -np.inf))
    except InputError as error:
        raise SettingError("policy", str(error)) from None


def _borrowed(level: Level, theirs: Level, greedy: Bools) -> Bools:
    if sorted(theirs.actions) != sorted(level.actions) or not np.array_equal(theirs.labels, level.labels):
        raise InputError(
            f"it was learned on {theirs.name}, whose states or actions differ from {level.name}'s."
        )
    if theirs.has_fog != level.has_fog:
        raise InputError(f"only one of {theirs.name} and {level.name} has fog.")
    return greedy[:, [theirs.actions.index(action) for action in level.actions]]


def _as_array(values: Any) -> Floats:
    """Empty if they are not an array of numbers."""
    try:
        return np.asarray(values, float)
    except (TypeError, ValueError):
        return np.zeros(0)


def _scores(level: Level, values: Any) -> Floats:
    legal, table = level.model.legal, _as_array(values)
    if table.shape != legal.shape or not np.isfinite(table[legal]).all():
        raise InputError(
            "expected random, stick-20, a save, an agent, "
            f"or a solution or finite numbers in the shape {legal.shape}."
        )
    return table


def given_steps(level: Level, episode: Iterable[tuple[Any, Any, float]]) -> Records:
    try:
        triples = [(state, action, reward) for state, action, reward in islice(episode, limits.MAX_STEPS + 1)]
    except (TypeError, ValueError):
        raise InputError("An episode is a list of (state, action, reward).") from None
    if len(triples) > limits.MAX_STEPS:
        raise InputError(f"An episode has at most {limits.MAX_STEPS:,} steps.")
    steps = []
    for state, name, reward in triples:
        observation, action = level.find_observation(state), level.action_of(name)
        if not level.model.legal[observation, action]:
            raise InputError(f"{level.actions[action]} is not legal in {state}.")
        if not (isinstance(reward, float | int | Real) and abs(reward) <= limits.REWARD):
            raise InputError(
                f"A reward must be a finite number within ±{limits.REWARD:g}, not {quoted(reward)}."
            )
        steps.append((observation, action, reward))
    return np.array(steps, GIVEN_STEP)
