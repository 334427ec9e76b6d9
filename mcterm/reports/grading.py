"""Grading a Q table in one call."""

from typing import Any

from mcterm.analysis.exact import solve
from mcterm.analysis.grade import Grade
from mcterm.learning.policies import best_of
from mcterm.learning.sources import load_level
from mcterm.reports.qtable import read_q
from mcterm.support.text import number
from mcterm.worlds.table import FROZEN_LAKE_ACTIONS


def grade(level: Any, table: Any, actions: Any = None, gamma: float | None = None) -> Grade:
    """The exact value of a table's greedy policy, and its mistakes. `actions` orders its columns."""
    level = load_level(level)
    read = read_q(level, table, actions)
    graded = solve(level, gamma, policy=best_of(read.q))
    notes = list(read.notes)
    if not read.named and level.kind == "lake" and len(level.actions) == 4:
        theirs = solve(
            level, gamma, policy=best_of(read.q)[:, [FROZEN_LAKE_ACTIONS.index(a) for a in level.actions]]
        )
        if theirs.value > graded.value + 1e-9:
            order = ",".join(FROZEN_LAKE_ACTIONS)
            notes.append(
                f"In FrozenLake's order it would score {number(theirs.value)}: try --actions {order}"
            )
    return Grade(level, graded, solve(level, gamma), read.order, notes)
