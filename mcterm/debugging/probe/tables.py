"""Telling whether a value could be a Q table, and finding what has changed in one."""

from __future__ import annotations

from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np

from .keys import key_of
from .messages import Key, Table

MOST_ENTRIES = 5_000_000
_DEEPEST = 5


def could_be_a_table(value: Any, actions: int) -> bool:
    """Whether it has a number for each of some states and each action. It looks at the first row only."""
    if _is_data_frame(value):
        value = value.to_numpy()
    if isinstance(value, np.ndarray):
        is_numeric = value.dtype.kind in "fiu"
        return is_numeric and value.ndim > 1 and actions in value.shape and value.size <= MOST_ENTRIES
    if isinstance(value, dict) and not value:
        return True  # it may be filled as the script goes
    sizes: list[int] = []
    key: Key = ()
    while isinstance(value, (dict, list, np.ndarray)) and len(sizes) < _DEEPEST:
        if isinstance(value, np.ndarray):
            return value.dtype.kind in "fiu" and actions in value.shape
        if not value:
            return isinstance(value, dict)
        if isinstance(value, dict):
            first = next(iter(value))
            key, value = (*key, *key_of(first)), value[first]
            sizes.append(actions)  # its keys may be only some of them
        else:
            sizes.append(len(value))
            key, value = (*key, 0), value[0]
    is_indexed = len(key) > 1 and not all(isinstance(part, str) for part in key)
    return isinstance(value, Real) and is_indexed and sizes[-1] == actions


def _is_data_frame(value: Any) -> bool:
    return type(value).__name__ == "DataFrame"


class WatchedTable:
    """A script's table, and a copy of its numbers as they last were."""

    def __init__(self, number: int, value: Any) -> None:
        self.number, self.value = number, value
        self.names: list[str] = []
        self.shape = value.shape if isinstance(value, np.ndarray) else None
        self.changes_within_episodes = False
        self.work = 0.0  # of the last look, in about microseconds
        self._copy = np.zeros(0)  # in the table's own order
        self._slots = np.zeros(0, int)  # of the entries of `_copy`
        self._slot_by_key: dict[Key, int] = {}
        self._slots_by_row: dict[tuple[Any, ...], list[int]] = {}
        self._number_type = "float64"
        self._shared_rows: tuple[Key, Key] | None = None
        self._keys_told, self._told = 0, ()

    def can_be_replaced_by(self, value: Any) -> bool:
        return self.shape == (value.shape if isinstance(value, np.ndarray) else None)

    def replace(self, value: Any) -> None:
        self.value = value
        self._slots_by_row = {}

    def look(self) -> tuple[list[int], list[float]]:
        """The slots that have changed since the last look, and their values: NaN for an entry that is gone.

        Raises ValueError or TypeError if it has turned out to be no table.
        """
        numbers = self._numbers()
        if len(numbers) > MOST_ENTRIES:
            raise ValueError("too large")
        before, removed = self._copy, []
        if len(numbers) != len(before) or not (self.shape or self._slots_by_row):
            earlier_slots, may_have_lost_some = (
                self._slots,
                not self._slots_by_row or len(numbers) < len(before),
            )
            before = self._line_up(len(numbers))
            if may_have_lost_some:
                removed = list(set(earlier_slots.tolist()) - set(self._slots.tolist()))
        changed = (numbers != before).nonzero()[0]
        if not (len(changed) or removed):
            self._copy = before
            return [], []
        self._copy, self._number_type = numbers.astype(float), numbers.dtype.name
        self.work += len(changed) / 10
        return self._slots[changed].tolist() + removed, self._copy[changed].tolist() + [np.nan] * len(removed)

    def news(self) -> Table | None:
        """What mcterm has not yet been told of it."""
        facts: Any = len(self.names), len(self._slot_by_key), self._number_type, self._shared_rows
        if facts == self._told:
            return None
        new_keys = list(islice(self._slot_by_key, self._keys_told, None))
        self._told, self._keys_told = facts, len(self._slot_by_key)
        return Table(
            self.number,
            list(self.names),
            self.shape,
            new_keys,
            self._number_type,
            self._shared_rows,
        )

    def _contents(self) -> Any:
        if _is_data_frame(self.value):
            return dict(zip(self.value.index, self.value.to_numpy()))
        return self.value

    def _numbers(self) -> Any:
        """All of them, in order, a whole level of nesting at a time."""
        if self.shape:
            self.work = 4 + self.value.size / 1000
            return self.value.reshape(-1)
        items = [self._contents()]
        while items and isinstance(items[0], (dict, list)):
            parts = map(dict.values, items) if isinstance(items[0], dict) else items
            items = list(chain.from_iterable(parts))
        if items and isinstance(items[0], np.ndarray):
            self.work = 6 + len(items) / 6
            numbers = np.concatenate(items).reshape(-1)
        else:
            self.work = 6 + len(items) / 15
            numbers = np.array(items)
        if numbers.dtype.kind not in "fiu" or numbers.ndim > 1:
            raise TypeError("not numbers")
        return numbers

    def _line_up(self, count: int) -> Any:
        """Find each entry's slot. Returns what those slots last held, with NaN for the new ones."""
        if self.shape:
            self._slots = np.arange(count)
            return np.full(count, np.nan)
        if count < len(self._slots):
            self._slots_by_row = {}
        rows = _rows(self._contents())
        slots = list(chain.from_iterable([self._slots_of(path, row) for path, row in rows]))
        if len(slots) != count:
            raise ValueError("uneven")
        by_slot = np.full(len(self._slot_by_key), np.nan)
        by_slot[self._slots] = self._copy
        self._slots, self._shared_rows = np.array(slots, int), _shared(rows)
        self.work += 10 + len(rows) / 2 + count / 15
        return by_slot[self._slots]

    def _slots_of(self, path: tuple[Any, ...], row: Any) -> list[int]:
        """A row only grows at its end, so only its new entries need looking up."""
        slots = self._slots_by_row.setdefault(path, [])
        if len(slots) != (row.size if isinstance(row, np.ndarray) else len(row)):
            for index in islice(_indexes(row), len(slots), None):
                slots.append(self._slot_by_key.setdefault(key_of((path, index)), len(self._slot_by_key)))
        return slots


def _indexes(container: Any) -> Any:
    if isinstance(container, np.ndarray):
        return np.ndindex(container.shape)
    return container if isinstance(container, dict) else range(len(container))


def _items(container: Any) -> Any:
    return container.values() if isinstance(container, dict) else container


def _rows(table: Any) -> list[tuple[tuple[Any, ...], Any]]:
    """The containers that hold the numbers, each with the indexes that lead to it."""
    rows: list[tuple[tuple[Any, ...], Any]] = [((), table)]
    while not isinstance(rows[0][1], np.ndarray):
        first = next(chain.from_iterable(_items(row) for _, row in rows), None)
        if not isinstance(first, (dict, list, np.ndarray)):
            break
        rows = [
            ((*path, index), item) for path, row in rows for index, item in zip(_indexes(row), _items(row))
        ]
    return rows


def _shared(rows: list[tuple[tuple[Any, ...], Any]]) -> tuple[Key, Key] | None:
    paths: dict[int, tuple[Any, ...]] = {}
    for path, row in rows:
        if paths.setdefault(id(row), path) is not path:
            return key_of(paths[id(row)]), key_of(path)
    return None
