"""Finding the table among whatever was saved with it: in an agent, a tuple or a dictionary."""

import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from mcterm.analysis.table import Holds
from mcterm.formats.plain_data import Candidate, dictionary_of
from mcterm.formats.table_names import action_order, key_parts, names_every_action
from mcterm.support.errors import InputError
from mcterm.support.text import plural, printable
from mcterm.worlds.level import FOG, Level

_MOST_PARTS_LOOKED_AT = 500
_MOST_ITEMS_OF_A_BUNDLE = 8  # a longer list is data, and not several things saved together
_NAMES = (
    (re.compile(r"\bq(\d|tables?|values?|s|sa)?\b|\baction values?\b"), Holds.Q),
    (re.compile(r"\b(policy|pi|strategy|best actions?)\b"), Holds.POLICY),
    (re.compile(r"\bv\b|\bstate values?\b|\bvalue function\b"), Holds.VALUES),
)
# These are often shaped like the table.
_BOOKKEEPING = re.compile(
    r"\b(n|c|nsa|counts?|counter|visits?|returns?|sums?|totals?|rewards?|traces?|env)\b"
)


def candidates_within(level: Level, data: Any) -> list[Candidate]:
    """The data itself if it may be a table, and then its parts, the outermost first."""
    found: list[Candidate] = []
    waiting = deque([Candidate(data)])
    for _ in range(_MOST_PARTS_LOOKED_AT):
        if not waiting:
            break
        candidate = waiting.popleft()
        data = candidate.data
        if isinstance(data, np.ndarray) and data.dtype == object:
            data = data.tolist()
        if isinstance(data, Mapping) and _is_by_name(data) and not names_every_action(level, data):
            waiting.extend(_named_parts(level, candidate, data))
            continue
        found.append(candidate._replace(data=data))
        if isinstance(data, list | tuple) and len(data) <= _MOST_ITEMS_OF_A_BUNDLE and _is_a_bundle(data):
            waiting.extend(
                candidate._replace(data=item, where=f"{candidate.where}[{place}]")
                for place, item in enumerate(data)
                if _has_parts(item)
            )
    return found


def _has_parts(value: Any) -> bool:
    return not (value is None or np.isscalar(value))


def _is_by_name(data: Mapping[Any, Any]) -> bool:
    """Whether any key is a word, as an attribute's is, and not the name of a state."""
    return any(
        isinstance(key, str) and key != FOG and not re.match(r"(s|state|cell)?[\W_]*(\d|np\.)", key, re.I)
        for key in data
    )


def _is_a_bundle(items: list[Any] | tuple[Any, ...]) -> bool:
    """As against the rows of one array, of which a single one must never pass for the whole table."""
    if isinstance(items, tuple):
        return True
    kinds = {(type(item), getattr(item, "shape", None)) for item in items}
    return len(kinds) > 1 or any(isinstance(item, Mapping) for item in items)


def _named_parts(level: Level, parent: Candidate, data: Mapping[Any, Any]) -> list[Candidate]:
    parts = []
    for key, value in data.items():
        if not isinstance(key, str) or not _has_parts(value) or key in ("states", "actions", "greedy"):
            continue
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", key[:100]).lower()
        holds = next((holds for pattern, holds in _NAMES if pattern.search(words)), None)
        if _BOOKKEEPING.search(words) and (holds is None or len(words.split()) == 2):
            continue
        where = ".".join(filter(None, [parent.where, printable(key[:40])]))
        part = Candidate(_by_state(data, value) if holds else value, holds or parent.holds, where=where)
        part = part._replace(order=_named_order(level, data) or parent.order)
        if holds is Holds.Q and isinstance(settings := data.get("settings"), Mapping):
            part = part._replace(gamma=settings.get("gamma"), predicts=str(settings.get("policy") or ""))
            part = part._replace(greedy=_by_state(data, data.get("greedy")), names_its_axes="mcterm" in data)
        parts.append(part)
    return parts


def _named_order(level: Level, data: Mapping[Any, Any]) -> Any:
    """Its list of actions, unless those are only numbers or steps on the map."""
    actions = data.get("actions")
    if isinstance(actions, np.ndarray):
        actions = actions.tolist()
    if isinstance(actions, str):
        return actions
    if not isinstance(actions, list | tuple) or not actions:
        return None
    if all(isinstance(action, str) for action in actions) and not level.actions[0].isdecimal():
        return actions
    with suppress(InputError):
        return action_order(level, actions)
    return None


def _by_state(data: Mapping[Any, Any], rows: Any) -> Any:
    """Rows by their states, if a list of those is beside them."""
    states = data.get("states")
    if not (isinstance(states, list) and isinstance(rows, list)):
        return rows
    if len(states) != len(rows):
        raise InputError(f"it has {plural(len(states), 'state')} but {plural(len(rows), 'row')}.")
    return dictionary_of([key_parts(state) for state in states], rows)
