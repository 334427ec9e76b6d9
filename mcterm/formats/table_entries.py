"""From an array, nested lists or a dictionary to a list of entries, one for each state that it has."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcterm.formats.plain_data import Unreadable, refuse_repeats
from mcterm.formats.table_names import Key, action_columns, key_parts, names_every_action
from mcterm.formats.table_placements import Placement, placements_by_key
from mcterm.support.errors import InputError
from mcterm.worlds.layouts import fitting
from mcterm.worlds.level import Level

_NOT_ROWS = "a table is rows of numbers or actions, all the same length."


class Entries(NamedTuple):
    cells: NDArray[Any]  # [entry, action] or [entry]: floats, or objects if any is a word
    placements: list[Placement]  # the most usual first
    form: str  # for telling the user
    is_flat: bool = False  # whether one number gives the state
    names_actions: bool = False  # so its columns are in the level's order


def entries_of(level: Level, data: Any) -> Entries:
    if isinstance(data, Unreadable):
        raise InputError(data.reason)
    if isinstance(data, Mapping):
        if _is_by_action(level, data):
            return _by_action(level, data)
        return _keyed(level, list(data), list(data.values()))
    if not isinstance(data, np.ndarray | list | tuple):
        raise InputError("it holds no array, list or dictionary.")
    if (data.size if isinstance(data, np.ndarray) else len(data)) == 0:
        raise InputError("its table is empty.")
    if not isinstance(data, np.ndarray):
        if all(isinstance(item, Mapping) for item in data):
            return _keyed(level, *_of_records(list(data)))
        if all(map(_is_an_item, data)):
            return _keyed(level, [key for key, _ in data], [value for _, value in data])
    return _by_position(level, _array(data))


def _is_by_action(level: Level, data: Mapping[Any, Any]) -> bool:
    """Whether it has a column of values under each action, as a data frame's dictionary has."""
    count = len(level.actions)
    if len(data) != count or not all(isinstance(column, Mapping | list) for column in data.values()):
        return False
    if {str(key) for key in data} == {str(number) for number in range(count)}:
        return all(len(column) > count for column in data.values())
    return names_every_action(level, data)


def _by_action(level: Level, data: Mapping[Any, Any]) -> Entries:
    pairs, values = [], []
    for action, column in data.items():
        for state, value in column.items() if isinstance(column, Mapping) else enumerate(column):
            pairs.append((key_parts(state), action))
            values.append(value)
    return _by_pair(level, pairs, values)


def _of_records(records: list[Mapping[Any, Any]]) -> tuple[list[Any], list[Any]]:
    """Keys and values, from a dictionary for each state, or for each state and action."""
    if not all("state" in record for record in records):
        return list(range(len(records))), records
    keys, values = [], []
    for record in records:
        rest = dict(record)
        key = [rest.pop("state")]
        if "action" in rest and len(rest) == 2:
            key.append(rest.pop("action"))
        keys.append(key)
        values.append(rest.popitem()[1] if len(rest) == 1 else rest)
    return keys, values


def _is_an_item(item: Any) -> bool:
    """Whether it is a key and a value, as `Q.items()` gives, and not a row of two numbers."""
    if not isinstance(item, list | tuple) or len(item) != 2:
        return False
    key, value = item
    if isinstance(key, list):  # JSON's tuple
        return all(isinstance(part, int) for part in key) and not _is_as_long(value, key)
    return isinstance(key, tuple | str) or (np.isscalar(key) and not np.isscalar(value))


def _is_as_long(value: Any, key: list[Any]) -> bool:
    return isinstance(value, list) and len(value) == len(key)


def _array(data: Any) -> NDArray[Any]:
    """Of floats, with NaN for None; or of objects, if it has words."""
    try:
        if isinstance(data, np.ndarray) and data.dtype.kind == "c":
            raise InputError(_NOT_ROWS)
        with np.errstate(invalid="ignore"):
            return np.asarray(data, float)
    except (TypeError, ValueError, OverflowError):
        pass
    try:
        cells = np.array(data, object)
    except ValueError:
        raise InputError(_NOT_ROWS) from None
    for cell in cells.ravel().tolist():
        if isinstance(cell, Unreadable):
            raise InputError(cell.reason)
        if not (
            cell is None or isinstance(cell, str | float) or (isinstance(cell, int) and abs(cell) < 2**63)
        ):
            raise InputError(_NOT_ROWS)
    return cells


def _by_position(level: Level, array: NDArray[Any]) -> Entries:
    count, size = len(level.actions), "×".join(map(str, array.shape))
    for each in (array, array.squeeze()):
        # Its last axis may be the actions, or it may have none, or its first may be.
        ways = [(each, 1, size), (each, 0, size)]
        if each.ndim > 1:
            ways.append((np.moveaxis(each, 0, -1), 1, f"{size} with the actions first"))
        for cells, action_axes, form in ways:
            if action_axes and (cells.shape[-1:] != (count,) or _has_action_words(cells)):
                continue
            shape = cells.shape[: cells.ndim - action_axes]
            if layouts := list(fitting(level.table_layouts(shape), shape)):
                flat = cells.reshape(-1, count) if action_axes else cells.ravel()
                form = f"a list of {size}" if array.ndim == 1 else form
                return Entries(flat, [Placement(layout) for layout in layouts], form, len(shape) == 1)
    usual, own = level.table_layouts()[0], len(level.model.legal)
    shapes = dict.fromkeys([(usual.size, count), (own, count), (*usual.shape, count)])
    raise InputError(
        f"its shape is {array.shape}, and {level.name} needs {' or '.join(map(str, shapes))}; "
        f"or the same without the {count}, for one action or value a state."
    )


def _has_action_words(cells: NDArray[Any]) -> bool:
    """As against numbers with a slip of the keyboard among them."""
    return cells.dtype == object and not any(isinstance(cell, float) for cell in cells.flat)


def _keyed(level: Level, keys: list[Any], values: list[Any]) -> Entries:
    """From {state: [values]}, {state: value}, {state: {action: value}} or {(state, action): value}."""
    if not keys:
        raise InputError("its table is empty.")
    states = [key_parts(key) for key in keys]
    if any(isinstance(value, Mapping) for value in values[:10]):
        if not all(isinstance(value, Mapping) for value in values):
            raise InputError(_NOT_ROWS)
        refuse_repeats(states)
        pairs = [(state, action) for state, row in zip(states, values, strict=True) for action in row]
        return _by_pair(level, pairs, [value for row in values for value in row.values()])
    cells = _array(values)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim > 1 and cells.shape[1:] != (len(level.actions),):
        raise InputError(f"each state needs {len(level.actions)} numbers, for {', '.join(level.actions)}.")
    try:
        return _by_state(level, states, cells, "")
    except InputError:
        if cells.ndim > 1 or cells.dtype == object or not _may_be_pairs(level, states):
            raise
    return _by_pair(level, [(state[:-1], state[-1]) for state in states], values)


def _may_be_pairs(level: Level, keys: list[Key]) -> bool:
    count = len(level.actions)
    return all(len(key) > 1 and (isinstance(key[-1], str) or key[-1] < count) for key in keys)


def _by_pair(level: Level, pairs: list[tuple[Key, Any]], values: list[Any]) -> Entries:
    """A pair that is left out has the value 0, as in a defaultdict."""
    numbers = _array(values)
    if not pairs or numbers.ndim != 1 or numbers.dtype == object:
        raise InputError("each state and action needs one number.")
    words = [str(action) for _, action in pairs]
    column_of, are_names = action_columns(level, set(words))
    rows: dict[Key, int] = {}
    places = [
        (rows.setdefault(state, len(rows)), column_of[word])
        for (state, _), word in zip(pairs, words, strict=True)
    ]
    if len(set(places)) < len(places):
        raise InputError("it gives a state and action twice.")
    if len(rows) == len(places) > len(level.actions) and (numbers != 1).any():
        raise InputError("it has one action and one number a state. Give only the actions, or all of Q.")
    cells = np.zeros((len(rows), len(level.actions)))
    cells[tuple(np.array(places).T)] = numbers
    return _by_state(level, list(rows), cells, " and action")._replace(names_actions=are_names)


def _by_state(level: Level, states: list[Key], cells: NDArray[Any], more: str) -> Entries:
    form = f"keyed by state{more}"
    return Entries(cells, placements_by_key(level, states), form, len(states[0]) == 1)
