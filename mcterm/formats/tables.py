"""Reading a table made elsewhere, and lining it up with a level's states and actions.

Every form goes through the same steps:

    bytes → plain data → candidates in it → their entries → what those mean → the layout that fits
    (table_files)        (table_search,     (table_entries)  (table_meaning)   (table_layout)
                          sheets)

Nothing here solves the level.
"""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from mcterm.analysis.table import ExportedRun, Holds, Table
from mcterm.formats.plain_data import Candidate, Unreadable
from mcterm.formats.table_entries import entries_of
from mcterm.formats.table_files import candidates_in_file, candidates_in_object
from mcterm.formats.table_layout import laid_out
from mcterm.formats.table_meaning import meaning_of
from mcterm.formats.table_names import action_order
from mcterm.learning.settings import parse
from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.files import as_path, read_bytes
from mcterm.support.text import quoted
from mcterm.worlds.level import Level


class _Told(NamedTuple):
    """What the user says about the table."""

    order: list[str] | None
    layout: str | None
    holds: Holds | None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large table is millions of small lists, and searching them for cycles doubles the time to read it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_table(
    level: Level, source: Any, actions: Any = None, layout: str | None = None, holds: str | None = None
) -> Table:
    """Q values, a policy or state values, from a path, an array, a dictionary or an object that has one.

    `actions` orders its columns. `layout` and `holds` settle what would otherwise be told from its content.
    """
    told = _Told(None if actions is None else action_order(level, actions), layout, _parse_holds(holds))
    if not isinstance(source, str | os.PathLike):
        return _best_table(level, candidates_in_object(level, source), told)
    path = as_path(source)
    content = read_bytes(path, limits.TABLE_FILE_BYTES)
    try:
        return _best_table(level, candidates_in_file(level, path, content), told)
    except InputError as error:
        raise InputError(f"{path}: {error.problem if isinstance(error, SettingError) else error}") from None


def _parse_holds(holds: str | None) -> Holds | None:
    try:
        return None if holds is None else Holds(str(holds).lower())
    except ValueError:
        raise SettingError(
            "holds", f"{quoted(holds)} is not a kind of table. {nearest(holds, Holds)}"
        ) from None


def _best_table(level: Level, candidates: list[Candidate], told: _Told) -> Table:
    """The file as a whole if that can be read, or else the likeliest of its parts that can."""
    read: list[tuple[Candidate, Table]] = []
    refusals: list[tuple[Candidate, InputError]] = []
    for candidate in candidates:
        try:
            table = _table(level, candidate, told)
        except InputError as refusal:
            refusals.append((candidate, refusal))
            continue
        if not candidate.where:
            return table
        read.append((candidate, table))
    # What is called Q is meant, even if it is faulty and something beside it is not.
    is_q_faulty = any(each.holds is Holds.Q for each, _ in refusals) and told.holds in (None, Holds.Q)
    if not read or (is_q_faulty and not any(each.holds is Holds.Q for each, _ in read)):
        raise _most_telling(refusals)
    read.sort(key=lambda pair: _rank(*pair))
    candidate, table = read[0]
    if len(read) == 1 and len(candidates) == 1:
        return table
    warnings = list(table.warnings)
    if rivals := [each.where for each, other in read[1:] if _rank(each, other) == _rank(*read[0])]:
        warnings.append(
            f"It holds several tables: {candidate.where} was read, and not {', '.join(rivals[:3])}. "
            "To be sure, save the right one alone."
        )
    where = f"item {candidate.where}" if candidate.where.startswith("[") else candidate.where
    return replace(table, reading=f"{where} in it: {table.reading}", warnings=warnings)


def _rank(candidate: Candidate, table: Table) -> tuple[bool, int, bool]:
    """Lowest for the likeliest: one with a telling name; Q before a policy before values; and not counts."""
    looks_like_counts = table.q is not None and bool(((table.q >= 0) & (table.q == table.q.round())).all())
    return candidate.holds is None, list(Holds).index(table.holds), looks_like_counts


def _most_telling(refusals: list[tuple[Candidate, InputError]]) -> InputError:
    if not refusals:
        return InputError("it holds no array, list or dictionary that could be a table.")
    candidate, refusal = min(
        refusals,
        key=lambda pair: (
            pair[0].holds is not Holds.Q,
            pair[0].holds is None,
            not isinstance(pair[0].data, Unreadable),
        ),
    )
    if not candidate.where or isinstance(refusal, SettingError):
        return refusal
    return InputError(f"{candidate.where} in it: {refusal}")


def _table(level: Level, candidate: Candidate, told: _Told) -> Table:
    entries = entries_of(level, candidate.data)
    holds = told.holds or candidate.holds
    if candidate.where and told.holds and candidate.holds not in (None, told.holds):
        raise InputError(f"its name says that it holds {candidate.holds}, which --holds contradicts.")
    if holds is Holds.POLICY and not told.holds and candidate.where:
        holds = None if entries.cells.ndim == 2 else holds  # scripts call their Q a policy, too
    meaning = meaning_of(level, entries.cells, holds)
    order = told.order
    if candidate.names_actions or entries.names_actions or meaning.names_actions:
        order = level.actions
    elif candidate.order is not None and meaning.holds is not Holds.VALUES:
        order = action_order(level, candidate.order)
        if told.order and told.order != order:
            raise InputError(f"it names its actions as {', '.join(order)}, which --actions contradicts.")
    if candidate.names_its_axes:
        entries = entries._replace(placements=entries.placements[:1])
    table = laid_out(level, entries, meaning, order, told.layout)
    if candidate.doubt:
        table.warnings.append(candidate.doubt)
    if candidate.gamma is None and not candidate.predicts:
        return table
    has_policy = bool(candidate.predicts) and candidate.greedy is not None
    table = replace(table, run=ExportedRun(_checked_gamma(candidate.gamma), candidate.predicts, has_policy))
    if not has_policy:
        return table
    followed = Candidate(candidate.greedy, order=table.order, names_its_axes=True)
    return replace(table, policy=_table(level, followed, _Told(None, None, Holds.POLICY)).policy)


def _checked_gamma(gamma: Any) -> float | None:
    try:
        return None if gamma is None else float(parse("gamma", gamma))
    except SettingError as error:
        raise InputError(f"its {error}") from None
