"""The ways of matching a table's entries with a level's states."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcterm.formats.plain_data import refuse_repeats
from mcterm.formats.table_names import Key
from mcterm.support.arrays import Ints
from mcterm.support.errors import InputError
from mcterm.support.text import quoted
from mcterm.worlds.layouts import ABSENT, Layout, fitting
from mcterm.worlds.level import FOG, Level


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


def placements_by_key(level: Level, states: list[Key]) -> list[Placement]:
    """Every layout that has room for all of these keys, the most usual first."""
    layouts = level.table_layouts()
    if level.has_fog and (FOG,) in states:  # it has the place of its first cell
        place = [level.gym_numbers[-1]]
        if max(map(len, states)) > 1:
            place = [axis.positions[-1] for axis in layouts[0].axes]
        states = [tuple(map(int, place)) if state == (FOG,) else state for state in states]
    refuse_repeats(states)
    keys = _as_indices(states)
    placements = [] if keys is None else _within_bounds(level, layouts, keys)
    return placements or [_by_name(level, states, layouts[0])]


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
