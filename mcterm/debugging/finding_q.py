"""Telling a script's Q table from its counts, its sums and its policy."""

import re
from math import isnan
from typing import NamedTuple

import numpy as np

from mcterm.debugging.choices import greediness
from mcterm.debugging.layouts import Indexing, find_layout
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.recording import Recording, TableLog
from mcterm.debugging.sums_and_counts import mean_of
from mcterm.debugging.updates.arithmetic import check_arithmetic
from mcterm.support.errors import SettingError, nearest
from mcterm.support.text import printable

_Q_NAME = re.compile(r"_*(q(\d|[ab]|table|values?|_\w+)?|\w+_q|(state_?)?action_?values?)", re.IGNORECASE)
_HELPER_NAME = re.compile(
    r"sum|total|count|visit|_n$|^n_|old|prev|last|best|star|true|opt|target|hist|delta", re.IGNORECASE
)
_MERIT_OF_SOUNDNESS, _DOUBT_OF_A_SUM = 0.5, 0.05  # beside a greediness from 0 to 1


class FoundTable(NamedTuple):
    table: ObservedTable
    rivals: list[str]  # the names of others that could as well be Q


def find_q(recording: Recording, variable: str | None) -> FoundTable | None:
    """Q is the table that is named so. Failing that, it is one that a rule fits and the actions follow."""
    logs = [log for log in recording.tables.values() if not _is_scratch(log)]
    if variable:
        logs = [_named(logs, variable)]
    named = logs if variable else [log for log in logs if _is_called_q(log)]
    tables = _observed(recording, named)
    # Everything that a script does after its last step counts as part of the last episode.
    if learning := [table for table in tables if any(each.changes for each in table.episodes[:-1])]:
        best = max(learning, key=greediness) if len(learning) > 1 else learning[0]
        return FoundTable(best, [table.log.name for table in learning if table is not best])
    return _among_the_others(recording, logs, tables[0] if tables else None, is_chosen=bool(variable))


def _among_the_others(
    recording: Recording, logs: list[TableLog], named: ObservedTable | None, is_chosen: bool
) -> FoundTable | None:
    """For when no table that is called Q learns. If there is one, it may be stuck or be worked out last."""
    if named and (is_chosen or named.holds_integers):
        return FoundTable(named, [])
    others = _observed(recording, [log for log in logs if not _is_called_q(log)])
    changing = [table for table in others if table.changed_slots]
    counts = [table for table in changing if _is_a_count(table)]
    values = [table for table in changing if table not in counts and not _is_a_policy(table)]
    means = [
        mean_of(sums.log, count.log, recording) for sums in filter(_could_be_sums, values) for count in counts
    ]
    if named and not means and (named.log.size or not values):
        return FoundTable(named, [])
    if values:
        return _likeliest([*_observed(recording, means), *values])
    unchanged = [table for table in others if table.log.size and not table.changed_slots]
    return FoundTable(unchanged[0], [table.log.name for table in unchanged[1:]]) if unchanged else None


def _is_called_q(log: TableLog) -> bool:
    names = [name.rpartition(".")[2] for name in log.facts.names]
    return any(_Q_NAME.fullmatch(name) and not _HELPER_NAME.search(name) for name in names)


def _is_scratch(log: TableLog) -> bool:
    """Whether it is emptied again and again, as a table of one episode's returns is."""
    emptied = sum(any(map(isnan, looks[-1][2])) for looks in log.looks.values() if looks)
    return emptied > len(log.looks) / 4


def _named(logs: list[TableLog], variable: str) -> TableLog:
    """`agent.q`, `self.q` and `q` may all name one table."""
    for wanted in (variable, variable.removeprefix("self.")):
        for log in logs:
            if any(name == wanted or name.endswith(f".{wanted}") for name in log.facts.names):
                return log
    offer = nearest(variable, (log.name for log in logs)) if logs else "It has none."
    raise SettingError("variable", f"the script has no table called {printable(variable)}. {offer}")


def _observed(recording: Recording, logs: list[TableLog]) -> list[ObservedTable]:
    """Those whose entries can be matched with the script's observations."""
    layouts = [(log, find_layout(recording, log)) for log in logs]
    return [ObservedTable(recording, log, layout) for log, layout in layouts if layout]


def _likeliest(tables: list[ObservedTable]) -> FoundTable:
    if len(tables) == 1:
        return FoundTable(tables[0], [])
    merits = [_merit(table) for table in tables]
    best = int(np.argmax(merits))
    rivals = [
        table
        for table, merit in zip(tables, merits, strict=True)
        if merit > merits[best] - _DOUBT_OF_A_SUM / 2
    ]
    return FoundTable(tables[best], [table.log.name for table in rivals if table is not tables[best]])


def _merit(table: ObservedTable) -> float:
    """A mean that mcterm has made is sound by construction, so only the actions can speak for it."""
    arithmetic = check_arithmetic(table, Names(table, None))
    is_the_scripts = table.log.facts.number in table.recording.tables
    is_sound = is_the_scripts and arithmetic.checked > 0 and not arithmetic.faults
    is_a_sum = any(fault.code == "sum-not-mean" for fault in arithmetic.faults)
    return (
        greediness(table)
        + (_MERIT_OF_SOUNDNESS if is_sound else 0.0)
        - (_DOUBT_OF_A_SUM if is_a_sum else 0.0)
    )


def _is_a_count(table: ObservedTable) -> bool:
    """Whether it only ever goes up, by whole numbers, and for nearly every episode."""
    changes = [change for observed in table.episodes for change in observed.changes.values()]
    rises = sum(after > before and float(after - before).is_integer() for before, after in changes)
    changing = sum(bool(observed.changes) for observed in table.learning_episodes)
    return rises >= 0.9 * len(changes) and changing >= 0.8 * len(table.learning_episodes)


def _is_a_policy(table: ObservedTable) -> bool:
    rows = [table.final_row(observation) for observation in list(table.actions_taken)[:200]]
    return sum(abs(sum(row) - 1) < 1e-4 and min(row) >= 0 for row in rows) > 0.8 * len(rows)


def _could_be_sums(table: ObservedTable) -> bool:
    if not isinstance(table.layout, Indexing):
        return False
    return any(fault.code == "sum-not-mean" for fault in check_arithmetic(table, Names(table, None)).faults)
