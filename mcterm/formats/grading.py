"""Grading a Q table in one call."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mcterm.analysis.exact import solve
from mcterm.analysis.grade import Grade
from mcterm.analysis.solution import Solution
from mcterm.formats.q_tables import QTable, read_q
from mcterm.learning.level_settings import level_gamma
from mcterm.learning.sources import load_level
from mcterm.support.arrays import best_of
from mcterm.support.errors import NoExactAnswer
from mcterm.support.text import number, quoted
from mcterm.worlds.level import Level


def grade(level: Any, table: Any, actions: Any = None, gamma: float | None = None) -> Grade:
    """The exact value of a table's greedy policy, and its mistakes. `actions` orders its columns.

    An export is graded as its run was: at its γ unless `gamma` is given, and by its fixed policy if it
    was a prediction.
    """
    level = load_level(level)
    read = read_q(level, table, actions)
    if gamma is None:
        gamma = read.run.gamma
    graded = solve(level, gamma, policy=best_of(read.q) if read.greedy is None else read.greedy)
    notes = [*read.notes, *_notes_on_its_run(level, read, graded.gamma)]
    if read.greedy is None:
        with suppress(NoExactAnswer):
            notes += _other_readings(level, read, graded)
    return Grade(level, graded, solve(level, gamma), read.order, notes)


def _notes_on_its_run(level: Level, read: QTable, gamma: float) -> Iterator[str]:
    own, usual = read.run.gamma, level_gamma(level)
    if own is not None and own != gamma:
        yield f"It was learned at γ {own:g}. To score it there, add --gamma {own:g}"
    elif own is not None and own != usual:
        yield f"It is scored at γ {own:g}, where it was learned. For the level's own, add --gamma {usual:g}"
    if read.greedy is not None:
        yield f"It predicts the fixed policy {quoted(read.run.predicts)}, so that policy is what is scored."
    elif read.run.predicts:
        yield "It predicts a fixed policy. This score is for acting greedily on its values instead."


def _other_readings(level: Level, read: QTable, graded: Solution) -> Iterator[str]:
    """Why the table's own script may see another score."""
    greedy = graded.greedy
    for source, order in level.other_action_orders.items():
        if read.named or sorted(order) != sorted(level.actions):
            continue
        theirs = solve(level, graded.gamma, policy=greedy[:, [order.index(name) for name in level.actions]])
        if theirs.value > graded.value + 1e-9:
            flag = "--actions " + ",".join(order)
            yield f"In {source}'s order it would score {number(theirs.value)}: try {flag}"
    if (greedy[level.model.observations[graded.met]].sum(axis=1) > 1).any():
        earliness = len(read.order) - np.array([read.order.index(name) for name in level.actions])
        first = number(solve(level, graded.gamma, policy=np.where(greedy, earliness, 0)).value)
        if first != number(graded.value):
            yield f"Ties are split evenly. Taking the first, as argmax does, would score {first}."
