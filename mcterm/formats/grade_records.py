"""Grades as JSON, and a class list as CSV."""

from collections.abc import Sequence
from typing import Any

import msgspec

from mcterm.analysis.grade import Grade
from mcterm.formats.export import as_text, csv_text, stamp
from mcterm.support.text import printable
from mcterm.worlds.level import Level, State

CLASS_LIST = "grades"  # what such an export is of
_HEADS = (
    *("file", "holds", "greedy_value", "optimal_value", "capped_value", "arrival_chance", "mistake_count"),
    *("rms_error", "largest_error", "gamma", "max_steps", "passed", "predicts", "reading", "warnings"),
    "error",
)


class _Mistake(msgspec.Struct, gc=False):
    """A large map has 100,000s, and these are written several times faster than dictionaries."""

    state: State
    action: str
    best: str
    cost: float
    on_route: bool


def summary(grade: Grade, margin: float | None) -> dict[str, Any]:
    """All but the list of mistakes. `passed` is null unless there is a margin to be within."""
    return {
        "greedy_value": grade.greedy_value,
        "optimal_value": grade.optimal_value,
        "gamma": grade.graded.gamma,
        "capped_value": grade.capped_value,
        "max_steps": grade.max_steps,
        "arrival_chance": grade.arrival_chance,
        "starts": len(grade.level.model.starts),
        "arriving_starts": grade.arriving_starts,
        "rms_error": grade.errors.rms if grade.errors else None,
        "largest_error": grade.errors.largest if grade.errors else None,
        "mistake_count": len(grade.costliest),
        "passed": None if margin is None else grade.within(margin),
        "holds": str(grade.table.holds),
        "predicts": printable(grade.predicts) or None,
        "actions": grade.table.order,
        "layout": grade.table.layout,
        "reading": grade.reading,
        "warnings": grade.warnings,
    }


def full_record(grade: Grade, margin: float | None) -> dict[str, Any]:
    return summary(grade, margin) | {"mistakes": [_Mistake(*mistake) for mistake in grade.mistakes]}


def class_list_csv(level: Level, records: Sequence[dict[str, Any]]) -> bytes:
    """A line for each file. It has a byte-order mark, without which Excel garbles names and γ."""
    rows: list[Any] = [("file", "mcterm", *_HEADS[1:])]
    own_stamp = stamp(CLASS_LIST, level)
    for record in records:
        name, *rest = (_cell(record.get(head)) for head in _HEADS)
        rows.append((name, own_stamp, *rest))
    return csv_text(rows, quote_text=True).encode("utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and abs(value) == float("inf"):
        return None  # as in JSON; a spreadsheet takes -inf for a formula
    return as_text(printable(value)) if isinstance(value, str) else value
