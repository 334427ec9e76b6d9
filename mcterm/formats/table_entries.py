"""From plain data to a list of entries, and each way of matching those with a level's states."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcterm.formats.plain_data import Unreadable, dictionary_of
from mcterm.formats.table_names import Key, action_columns, key_parts
from mcterm.support.arrays import Ints
from mcterm.support.errors import InputError
from mcterm.support.text import plural, quoted
from mcterm.worlds.layouts import ABSENT, Layout, fitting
from mcterm.worlds.level import FOG, Level

_NOT_ROWS = "a table is rows of numbers or actions, all the same length."


@dataclass(frozen=True, eq=False)
class Placement:
    """One way of matching entries with states."""

    layout: Layout | None  # None where the keys are the states' own names
    keys: Ints | None = None  # [entry, part], each one's index in the layout; None if they come in order
    named: Ints | None = None  # with no layout: each observation's entry

    @property
    def name(self) -> str:
        return self.layout.name if self.layout else "state"

    @cached_property
    def entry_of(self) -> Ints:
        """Each observation's entry, or ABSENT."""
        if self.layout is None:
            assert self.named is not None
            return self.named
        places = self.layout.places()
        if self.keys is None:
            return places
        shape = self.layout.shape if self.keys.shape[1] > 1 else (self.layout.size,)
        entry_at = np.full(self.layout.size + 1, ABSENT)  # the last is for the place ABSENT
        entry_at[np.ravel_multi_index(tuple(self.keys.T), shape)] = np.arange(len(self.keys))
        return entry_at[places]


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
        return _keyed(level, list(data), list(data.values()))
    if not isinstance(data, np.ndarray | list | tuple):
        raise InputError("it holds no array, list or dictionary.")
    if len(data if not isinstance(data, np.ndarray) else data.flat) == 0:
        raise InputError("its table is empty.")
    if not isinstance(data, np.ndarray):
        if all(isinstance(item, Mapping) for item in data):
            return _keyed(level, list(range(len(data))), list(data))
        if all(map(_is_an_item, data)):
            return _keyed(level, [key for key, _ in data], [value for _, value in data])
    return _by_position(level, _array(data))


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
        dictionary_of(states, values)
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
    cells = np.zeros((len(rows), len(level.actions)))
    cells[tuple(np.array(places).T)] = numbers
    return _by_state(level, list(rows), cells, " and their actions")._replace(names_actions=are_names)


def _by_state(level: Level, states: list[Key], cells: NDArray[Any], more: str) -> Entries:
    form = f"for {plural(len(states), 'listed state')}{more}"
    layouts = level.table_layouts()
    if (FOG,) in states and level.has_fog:  # it has the place of its first cell
        parts = max(map(len, states))
        place = [axis.positions[-1] for axis in layouts[0].axes] if parts > 1 else [level.gym_numbers[-1]]
        states = [tuple(map(int, place)) if state == (FOG,) else state for state in states]
    dictionary_of(states, states)
    keys = _as_indices(states)
    placements = [] if keys is None else _within_bounds(level, layouts, keys)
    if not placements:
        placements = [_by_name(level, states, layouts[0])]
    return Entries(cells, placements, form, len(states[0]) == 1)


def _as_indices(states: list[Key]) -> Ints | None:
    try:
        keys = np.array(states)
    except ValueError:
        return None
    return keys if keys.dtype.kind == "i" and keys.size and keys.min() >= 0 else None


def _within_bounds(level: Level, layouts: list[Layout], keys: Ints) -> list[Placement]:
    highest = keys.max(axis=0).tolist()
    if len(highest) > 1:
        alike = [layout for layout in layouts if len(layout.shape) == len(highest)]
        by_name = {layout.name: layout for layout in reversed(alike) if np.less(highest, layout.shape).all()}
        return [Placement(layout, keys) for layout in alike if by_name.get(layout.name) is layout]
    # Gymnasium's numbers may leave states out. Any other numbering is known only by being whole.
    placements = []
    if level.gym_shape == (layouts[0].size,) and highest[0] < layouts[0].size:
        placements = [Placement(layout, keys) for layout in fitting(layouts, level.gym_shape)]
    lowest = int(keys.min())
    is_whole = lowest <= 1 and highest[0] - lowest + 1 == len(keys)
    if is_whole and not (placements and len(keys) == layouts[0].size):
        placements += [Placement(layout, keys - lowest) for layout in fitting(layouts, (len(keys),))]
    return placements


def _by_name(level: Level, states: list[Key], usual: Layout) -> Placement:
    """For states that no layout indexes. Keys that fit neither are refused here."""
    entry_of = np.full(len(level.model.legal), ABSENT)
    names = [state[0] if len(state) == 1 else state for state in states]
    unknown = [entry for entry, name in enumerate(names) if name not in level.observation_by_state]
    if unknown:
        entry = next((entry for entry in unknown if not _is_inside(states[entry], usual)), unknown[0])
        raise InputError(
            f"{quoted(names[entry])} is not a state of {level.name}, "
            f"whose states look like {level.states[0]}."
        )
    entry_of[[level.observation_by_state[name] for name in names]] = np.arange(len(names))
    return Placement(None, named=entry_of)


def _is_inside(state: Key, layout: Layout) -> bool:
    """Whether a table may have it though the level has no such state, as with a wall."""
    shape = layout.shape if len(state) > 1 else (layout.size,)
    return len(state) == len(shape) and all(
        isinstance(part, int) and 0 <= part < size for part, size in zip(state, shape, strict=True)
    )
