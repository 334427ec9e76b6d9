"""Working out which entry of a table a script uses for an observation and an action, from what it changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, permutations, product
from math import isnan, prod
from typing import NamedTuple, Protocol

import numpy as np

from mcterm.debugging.probe.messages import Episode, Key
from mcterm.debugging.recording import Pair, Recording, TableLog

_EPISODES_TO_JUDGE_BY, _CHANGES_OF_AN_EPISODE, _CHANGES_OF_A_STEP = 25, 8, 99
_MOST_PARTS_TO_REORDER, _MOST_NAMINGS = 4, 24
_WIDEST_MAP, _MOST_PAIRS = 64, 3000
_GOOD_ENOUGH, _LEAST_FIT, _MARGIN = 0.95, 0.4, 0.1


class Layout(Protocol):
    @property
    def covers_every_state(self) -> bool: ...

    def key(self, observation: Key, action: int) -> Key | None:
        """Where the table keeps this pair. None if that is not known."""


class Shift(NamedTuple):
    """index = sign × part + offset"""

    sign: int = 1
    offset: int = 0


@dataclass(frozen=True)
class Indexing:
    """The observation is split or joined, its parts are shifted, and they and the action put in order."""

    width: int = 0  # one number becomes a row and a column of a map so wide
    strides: tuple[int, ...] = ()  # several numbers become one
    shifts: tuple[Shift, ...] = ()
    order: tuple[int, ...] = ()
    action_names: tuple[str, ...] = ()
    covers_every_state = True

    def parts(self, observation: Key) -> Key:
        if self.width:
            return divmod(int(observation[0]), self.width)
        if self.strides:
            return (sum(part * stride for part, stride in zip(observation, self.strides, strict=False)),)
        return observation

    def key(self, observation: Key, action: int) -> Key:
        parts = self.parts(observation)
        if self.shifts:
            parts = tuple(
                sign * part + offset for part, (sign, offset) in zip(parts, self.shifts, strict=False)
            )
        key = (*parts, self.action_names[action] if self.action_names else action)
        return tuple(key[index] for index in self.order) if len(self.order) == len(key) else key


@dataclass(frozen=True)
class Lookup:
    """For a script that makes its own states: each step's state is the one that it then updated."""

    states: dict[Key, Key]
    covers_every_state = False

    def key(self, observation: Key, action: int) -> Key | None:
        return (*self.states[observation], action) if observation in self.states else None


class _Changes(NamedTuple):
    """Some of the entries that changed in an episode, and the pairs that may account for them."""

    keys: list[Key]
    taken: set[Pair]
    followed: set[Pair]  # each action with the observation that came of it
    new: list[Key]  # others that were not there before. Most of those have only been read.


def find_layout(recording: Recording, table: TableLog) -> Layout | None:
    """None if no layout accounts for its changes. One that never changes is taken in the plainest way."""
    changes = [] if table.facts.shared_rows else list(_changes(recording, table))  # those change everywhere
    observations = {observation for observation, _ in recording.pairs}
    best, best_fit = None, _LEAST_FIT
    for layout in _candidates(recording, table, observations):
        fit = _fit(layout, changes, recording.pairs)
        if fit >= _GOOD_ENOUGH:
            return layout
        if fit > best_fit + (_MARGIN if best else 0):
            best, best_fit = layout, fit
    return best or _lookup(recording, table)


def _changes(recording: Recording, table: TableLog) -> Iterator[_Changes]:
    present: set[int] = set()
    found = 0
    for episode in recording.close_episodes:
        looks = table.looks.get(episode.number, [])
        changed = {slot: value for t, *change in looks[1:] if t for slot, value in zip(*change, strict=True)}
        if looks and not table.facts.shape:
            present.update(looks[0][1])
        old = [slot for slot in changed if table.facts.shape or slot in present]
        new = [slot for slot in changed if not table.facts.shape and slot not in present]
        present.update(new)
        new = [slot for slot in new if changed[slot]]
        if not ((old or new) and episode.is_whole):
            continue
        keys = [table.key(slot) for slot in old[:_CHANGES_OF_AN_EPISODE]]
        yield _Changes(keys, set(episode.pairs), set(episode.next_pairs), list(map(table.key, new)))
        found += 1
        if found == _EPISODES_TO_JUDGE_BY:
            return


def _fit(layout: Layout, changes: Sequence[_Changes], pairs: Iterable[Pair]) -> float:
    """The share of changes that are at a pair just taken. A near miss, as from a bug, earns part marks."""

    @cache
    def ever_taken() -> set[Key | None]:
        return {layout.key(*pair) for pair in islice(pairs, _MOST_PAIRS)}

    def mark(key: Key, earned: dict[Key | None, float]) -> float:
        return earned.get(key) or (0.5 if key in ever_taken() else 0.0)

    marks: list[float] = []
    for keys, taken, followed, new in changes:
        earned = {layout.key(*pair): 0.9 for pair in followed} | {layout.key(*pair): 1.0 for pair in taken}
        marks += [mark(key, earned) for key in keys]
        if new and not keys:
            marks.append(max(earned.get(key, 0.0) for key in new))
    return float(np.mean(marks)) if marks else 1.0


def _candidates(recording: Recording, table: TableLog, observations: set[Key]) -> Iterator[Indexing]:
    """The plainest first. Each has as many indexes as the table, and for an array, room for most states."""
    shape, actions = table.facts.shape, recording.environment.actions
    example = next(iter(observations), ())
    if not example:
        return
    if not table.size:
        yield Indexing()
        return
    names = tuple(dict.fromkeys(key[-1] for key in table.keys if key and isinstance(key[-1], str)))
    namings: list[tuple[str, ...]] = [()]
    if len(names) == actions:
        namings = list(islice(permutations(names), _MOST_NAMINGS))
    depth = len(table.key(0))
    for form in _forms(example, recording.environment.observation_sizes, shape):
        parts = [form.parts(observation) for observation in observations]
        if len(parts[0]) + 1 != depth:
            continue
        orders = permutations(range(depth)) if depth <= _MOST_PARTS_TO_REORDER else [tuple(range(depth))]
        for order in orders:
            if not shape:
                yield from (Indexing(form.width, form.strides, (), order, naming) for naming in namings)
            elif _is_an_axis_of_actions(shape, order.index(depth - 1), actions) and _are_numbers(example):
                sizes = [shape[order.index(index)] for index in range(depth - 1)]
                for shifts in product(*map(_shifts, zip(*parts, strict=False), sizes)):
                    is_shifted = any(shift.offset for shift in shifts)
                    yield Indexing(form.width, form.strides, shifts if is_shifted else (), order)


def _is_an_axis_of_actions(shape: tuple[int, ...], axis: int, actions: int) -> bool:
    """In a table that is too narrow for them all, it is taken to be the last."""
    return shape[axis] == actions or (actions not in shape and axis == len(shape) - 1)


def _are_numbers(observation: Key) -> bool:
    return all(isinstance(part, int) for part in observation)


def _forms(example: Key, sizes: tuple[int, ...], shape: tuple[int, ...] | None) -> Iterator[Indexing]:
    yield Indexing()
    if not (_are_numbers(example) and len(sizes) == len(example)):
        return
    if len(sizes) == 1:
        widths = shape or range(2, _WIDEST_MAP)
        yield from (Indexing(width=width) for width in dict.fromkeys(widths) if sizes[0] % width == 0)
    else:
        yield Indexing(strides=tuple(prod(sizes[index + 1 :]) for index in range(len(sizes))))
        yield Indexing(strides=tuple(prod(sizes[:index]) for index in range(len(sizes))))


def _shifts(values: Sequence[int], size: int) -> list[Shift]:
    """Ways to fit one part of the observation to an axis, as with Blackjack's sum less 12."""
    low, high = min(values), max(values)
    shifts = [Shift()] if low >= 0 and high < size else []
    if low:  # so it may be counted from 1, from its lowest, or back from its highest
        offsets = dict.fromkeys((-1, -low, size - 1 - high))
        shifts += [Shift(1, offset) for offset in offsets if offset < 0 and high + offset < size]
    if size == 2 and (low, high) == (0, 1):
        shifts.append(Shift(-1, 1))
    return shifts


def _lookup(recording: Recording, table: TableLog) -> Lookup | None:
    states: dict[Key, Key] = {}
    misfits = 0
    for episode in recording.close_episodes:
        for t, keys in _changes_by_step(episode, table):
            rows = {key[:-1] for key in keys if key[-1] == episode.actions[t]}
            if len(rows) == 1:
                states[episode.observations[t]] = rows.pop()
            else:
                misfits += 1
    is_a_map = len(states) > max(2 * misfits, 5) and len(set(states.values())) > 2
    return Lookup(states) if is_a_map else None


def _changes_by_step(episode: Episode, table: TableLog) -> Iterator[tuple[int, list[Key]]]:
    """A row that is only being made, as zeros, is no change."""
    looks = table.looks.get(episode.number, [])
    for (t, _, _), (then, slots, values) in pairwise(looks):
        keys = [
            table.key(slot)
            for slot, value in zip(slots[:_CHANGES_OF_A_STEP], values, strict=False)
            if value and not isnan(value)
        ]
        if then == t + 1 and keys:
            yield t, keys
