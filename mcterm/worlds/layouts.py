"""The ways in which a table made elsewhere may index a level's states."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from mcterm.support.arrays import Ints

ABSENT = -1


class Axis(NamedTuple):
    """One index of a table, such as a map's row."""

    name: str
    size: int
    positions: Ints  # [observation]; out of range for one that the table has no room for


class Layout(NamedTuple):
    """Axes in order. In a flat table, the last one runs fastest."""

    axes: tuple[Axis, ...]

    @property
    def name(self) -> str:
        """What users give to --layout."""
        return ",".join(axis.name for axis in self.axes)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.size for axis in self.axes)

    @property
    def size(self) -> int:
        return prod(self.shape)

    def places(self) -> Ints:
        """Each observation's place in the flattened table, or ABSENT."""
        inside = np.all([(axis.positions >= 0) & (axis.positions < axis.size) for axis in self.axes], axis=0)
        flat = np.ravel_multi_index([axis.positions for axis in self.axes], self.shape, mode="clip")
        return np.where(inside, flat, ABSENT)


def in_every_order(choices: Iterable[Sequence[Axis]]) -> list[Layout]:
    """The layouts of each set of axes, starting with the order given."""
    return [Layout(order) for axes in choices for order in permutations(axes)]


def fitting(layouts: Iterable[Layout], shape: tuple[int, ...]) -> Iterator[Layout]:
    """Those that an array of this shape may have, as it is or flattened."""
    return (layout for layout in layouts if shape in (layout.shape, (layout.size,)))
