"""Noticing that a table does far better under another level, order of actions or layout of states.

Among many guesses, one will suit a poor table by luck, and a wrong suggestion is worse than none. So
each must leave only a small part of the shortfall, and most must also agree better state by state.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from mcterm.analysis.scoring import Scorer
from mcterm.analysis.solution import Solution
from mcterm.analysis.table import Table
from mcterm.analysis.table_numbers import bellman_residual, errors_of
from mcterm.support.arrays import Floats, Ints
from mcterm.support.errors import InputError, NoExactAnswer
from mcterm.support.text import number

_POOR = 0.3  # a shortfall, as a share of the optimum's size, from which other readings are tried
_FAR_BETTER = 0.25  # the share of the shortfall, or of the error, that may be left
_MORE_AGREEMENT = 0.1  # as a share of the states
_MORE_STATES_AGREEING = 5  # on a small level, some order fits anything a little better
_MOST_ACTIONS_TO_PERMUTE = 6
_GUESSES_SOLVED = 2


class BetterFit(NamedTuple):
    reason: str
    flags: dict[str, str | None]  # to set or, with None, to drop
    level: str | None = None


def is_poor(scorer: Scorer, value: float) -> bool:
    best = scorer.optimal.value
    return bool(np.isfinite(best) and best - value > _POOR * abs(best) + 1e-9)


def _is_far_better(best: float, value: float, other_best: float, other_value: float) -> bool:
    """Shortfalls are compared as shares of each optimum. One that is infinite counts as four times that."""
    size, other_size = max(abs(best), 1e-9), max(abs(other_best), 1e-9)
    return (other_best - other_value) / other_size <= _FAR_BETTER * min((best - value) / size, 4.0)


def other_order_or_layout(scorer: Scorer, table: Table, value: float) -> BetterFit | None:
    assert table.policy is not None
    if scorer.choices < _MORE_STATES_AGREEING:
        return None
    guesses = [(_laid_out(name), "--layout", name, policy) for name, policy in table.other_layouts]
    for order, policy in _likely_orders(scorer, table):
        guesses.append((f"with its actions as {', '.join(order)}", "--actions", ",".join(order), policy))
    enough = scorer.agreement(table.policy) + max(_MORE_AGREEMENT, _MORE_STATES_AGREEING / scorer.choices)
    guesses.sort(key=lambda guess: -scorer.agreement(guess[-1]))
    best = scorer.optimal.value
    for how, flag, setting, policy in guesses[:_GUESSES_SOLVED]:
        if scorer.agreement(policy) < enough:
            break
        score = scorer.value(policy)
        if _is_far_better(best, value, best, score):
            reason = f"It fits far better {how}: it would score {number(score)}, not {number(value)}."
            return BetterFit(reason, {flag: setting})
    return None


@cache
def _permutations(count: int) -> Ints:
    return np.array(list(permutations(range(count))))[1:]


def _likely_orders(scorer: Scorer, table: Table) -> Iterator[tuple[list[str], Floats]]:
    """The other orders of its columns under which it agrees most with the optimum, and its policy in each."""
    assert table.policy is not None
    actions = scorer.level.actions
    if table.order_is_known or len(actions) > _MOST_ACTIONS_TO_PERMUTE or not scorer.level.model.legal.all():
        return
    by_column = table.policy[:, [actions.index(name) for name in table.order]]
    matches = by_column.T @ scorer.best_actions  # [column, action]
    orders = _permutations(len(actions))
    totals = matches[np.arange(len(actions)), orders].sum(axis=1)
    for order in orders[np.argsort(-totals, kind="stable")[:_GUESSES_SOLVED]]:
        yield [actions[action] for action in order], by_column[:, np.argsort(order)]


def other_level(
    scorer: Scorer, table: Table, value: float, other: Scorer, read: Callable[[str], Table]
) -> BetterFit | None:
    """`read` gives the same file as a table of the other level, with its actions in the order given."""
    orders = [table.order]
    if not table.order_is_known and other.level.actions != table.order:
        orders.append(other.level.actions)
    for order in orders:
        try:
            there = read(",".join(order))
            assert there.policy is not None
            best, score = other.optimal.value, other.value(there.policy)
        except InputError:
            continue
        is_far_better = _is_far_better(scorer.optimal.value, value, best, score)
        if not (is_far_better and _numbers_agree(scorer, table, other, there, score)):
            continue
        ground = "slippery ground" if other.level.model.is_random else "ground that does not slip"
        result = f"is optimal: {number(score, 6)}"
        if best - score > 1e-9:
            result = f"scores {number(score, 6)} of {number(best, 6)}"
        reason = f"It seems to have been learned on {ground}. On {other.level.name} it {result}."
        actions = None if order == other.level.actions else ",".join(order)
        return BetterFit(reason, {"--actions": actions}, other.level.name)
    return None


def _numbers_agree(scorer: Scorer, table: Table, other: Scorer, there: Table, score: float) -> bool:
    """A half-learned table for slippery ice often heads straight for the goal too, but its Q tells which."""
    if table.q is not None and there.q is not None:
        return bellman_residual(other.level, there.q) < bellman_residual(scorer.level, table.q)
    return other.optimal.value - score < 1e-9


def other_prediction(scorer: Scorer, table: Table, exact: Solution, error: float) -> BetterFit | None:
    """For a table whose numbers are the task: a usual policy, or a layout, that brings them far closer."""
    level = scorer.level
    targets: list[tuple[str, dict[str, str | None], Solution]] = [("", {}, exact)]
    targets.append(("as the optimal values", {"--policy": None}, scorer.optimal))
    for name in level.usual_predictions:
        with suppress(NoExactAnswer):
            targets.append((f"as the values of the policy {name}", {"--policy": name}, scorer.named(name)))
    readings: list[tuple[str, dict[str, str | None], Table]] = [("", {}, table)]
    if table.v is not None:
        readings += [
            (_laid_out(name), {"--layout": name}, replace(table, v=v)) for name, v in table.other_layouts
        ]
    best_fit, least = None, _FAR_BETTER * error - 1e-9
    for (how_read, read_flags, guess), (how_meant, flags, values) in product(readings, targets):
        errors = errors_of(level, guess, values, listed=1)
        if errors and errors.rms < least - 1e-9:
            how = ", ".join(filter(None, [how_meant, how_read]))
            reason = (
                f"It fits far better {how}: its error would be {number(errors.rms)}, not {number(error)}."
            )
            best_fit, least = BetterFit(reason, flags | read_flags), errors.rms
    return best_fit


def _laid_out(layout: str) -> str:
    return f"with its states laid out as [{layout.replace(',', ', ')}]"
