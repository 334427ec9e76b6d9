"""Judging a table's numbers, apart from the policy that they lead to."""

from collections.abc import Iterator

import numpy as np

from mcterm.analysis.chain import action_values
from mcterm.analysis.grade import Errors, Estimate
from mcterm.analysis.solution import Solution
from mcterm.analysis.table import Table
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, row_max
from mcterm.support.text import number, plural
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Model


def _numbers_to_judge(level: Level, table: Table) -> tuple[Floats, Bools] | None:
    """As [observation, action], or one column of state values; and which of them count."""
    counts = (table.given & level.model.reachable_observations)[:, None]
    if table.q is not None:
        # A table may rule an action out by giving it −∞.
        return _overflowed(table.q), counts & level.model.legal & (table.q > -limits.ESTIMATE)
    if table.v is not None:
        return _overflowed(table.v)[:, None], counts
    return None


def _overflowed(numbers: Floats) -> Floats:
    """With ±∞ for any that are too large to square."""
    return np.where(np.abs(numbers) < limits.ESTIMATE, numbers, np.copysign(np.inf, numbers))


def errors_of(level: Level, table: Table, exact: Solution, listed: int = 10) -> Errors | None:
    """None for a policy, and where no exact value is finite."""
    if (judged := _numbers_to_judge(level, table)) is None:
        return None
    numbers, counts = judged
    truth = exact.q if table.q is not None else exact.v[:, None]
    places = np.flatnonzero(counts & np.isfinite(truth))
    if not len(places):
        return None
    gaps = np.abs(numbers.ravel()[places] - truth.ravel()[places])
    furthest = np.argpartition(-gaps, min(listed, len(gaps)) - 1)[:listed]
    worst = []
    for index in sorted(furthest.tolist(), key=lambda index: (-gaps[index], index)):
        observation, column = divmod(int(places[index]), numbers.shape[1])
        action = level.actions[column] if table.q is not None else None
        given, right = float(numbers[observation, column]), float(truth[observation, column])
        if gaps[index] > 1e-9 * max(abs(right), 1):
            worst.append(Estimate(level.state_name(observation), action, given, right))
    return Errors(float(np.sqrt(np.mean(gaps**2))), float(gaps.max()), worst)


def return_bounds(model: Model, gamma: float) -> tuple[float, float]:
    """No return lies outside these. They include 0, which is what an untried action usually holds.

    A return is a weighted mean of what its steps would pay for ever, r / (1 − γ), and its last reward.
    """
    ends = model.next == END

    def highest(rewards: Floats) -> float:
        step = float(rewards.max(where=model.possible & ~ends, initial=0.0))
        last = float(rewards.max(where=model.possible & ends, initial=0.0))
        if gamma < 1:
            return max(step / (1 - gamma), last)
        return np.inf if step > 0 else last

    return -highest(-model.reward) + 0.0, highest(model.reward)


def doubts_about_numbers(level: Level, table: Table, gamma: float) -> Iterator[str]:
    if (judged := _numbers_to_judge(level, table)) is None:
        return
    numbers, counts = judged
    if counts.any() and not numbers[counts].any():
        yield "Every value in it is 0: it has learned nothing, or was saved before it was filled in."
    lowest, highest = return_bounds(level.model, gamma)
    for side, bound, sign in (("above", highest, 1), ("below", lowest, -1)):
        beyond = counts & (sign * numbers > sign * bound + 1e-6 * max(abs(bound), 1))
        if beyond.any():
            furthest = np.where(beyond, sign * numbers, -np.inf).argmax()
            observation, column = np.unravel_index(furthest, numbers.shape)
            yield (
                f"No return here is {side} {number(bound)} at γ {gamma:g}, yet it has "
                f"{plural(int(beyond.sum()), 'value')} {side} that, such as "
                f"{number(numbers[observation, column])} at {level.state_name(int(observation))}. "
                "Look for other rewards, another γ, a sum never divided, or initial values left over."
            )


def bellman_residual(level: Level, q: Floats) -> float:
    """The root mean square of r + γ max Q(s′) − Q(s, a) over the pairs tried, at the γ that suits Q best.

    It tells which rules a table was learned under, without knowing the γ that it was learned at.
    """
    model = level.model
    q = q.clip(-limits.ESTIMATE, limits.ESTIMATE)[model.observations]
    pairs = model.reachable[:, None] & model.legal[model.observations] & (q != 0)
    if not pairs.any():
        return 0.0
    v = row_max(q)
    reward = action_values(model, v, 0.0)[pairs]
    onwards, rest = action_values(model, v, 1.0)[pairs] - reward, q[pairs] - reward
    gamma = np.clip(onwards @ rest / max(onwards @ onwards, 1e-300), 0, 1)
    return float(np.sqrt(np.mean((rest - gamma * onwards) ** 2)))


def greedy_on_values(model: Model, v: Floats, gamma: float) -> Bools:
    """The actions that look best one step ahead, by a table of state values."""
    by_state = action_values(model, v.clip(-limits.ESTIMATE, limits.ESTIMATE)[model.observations], gamma)
    q = np.column_stack([np.bincount(model.observations, column) for column in by_state.T]).astype(float)
    best = row_max(q)[:, None]
    greedy: Bools = q >= best - 1e-12 * np.abs(best)
    return greedy
