"""Tiles, and where a model's states lie on a map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcterm.support.arrays import Bools, Ints

ROLES = ("floor", "wall", "start", "goal", "cliff", "pit", "fog")
STANDING_ROLES = ("floor", "start", "fog")
ENDING_ROLES = ("goal", "pit")
SYMBOLS = dict(zip(ROLES, ".#SGCX?", strict=True))

DIRECTIONS = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
}
COAST = "coast"
ARROWS = dict(zip([*DIRECTIONS, COAST], "↑→↓←↗↘↙↖○", strict=True))
KEYPAD = {"7": "up-left", "8": "up", "9": "up-right", "4": "left", "5": COAST, "6": "right"}
KEYPAD |= {"1": "down-left", "2": "down", "3": "down-right"}


@dataclass(frozen=True)
class Tile:
    role: str
    reward: float | None = None  # None: the role's usual reward


@dataclass(frozen=True, eq=False)
class Terrain:
    """A map's tiles. Cells are numbered row by row, as Gymnasium numbers them."""

    legend: tuple[Tile, ...]
    tiles: Ints  # [row, column], an index into the legend
    wind: tuple[int, ...] = ()

    @classmethod
    def read(cls, rows: tuple[str, ...], tiles: dict[str, Tile], wind: tuple[int, ...] = ()) -> "Terrain":
        to_index = {ord(symbol): index for index, symbol in enumerate(tiles)}
        codes = np.frombuffer("".join(rows).translate(to_index).encode("utf-32-le"), np.int32)
        return cls(tuple(tiles.values()), codes.reshape(len(rows), -1), wind)

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    def cells_with(self, *roles: str) -> Bools:
        matching: Bools = np.array([tile.role in roles for tile in self.legend])[self.tiles.ravel()]
        return matching

    def neighbour(self, cell: int, way: str) -> int:
        """The next cell in a direction, or the same one at the edge."""
        place = np.add(divmod(cell, self.width), DIRECTIONS[way])
        return int(np.ravel_multi_index(tuple(place), self.tiles.shape, mode="clip"))

    def cells_towards(self, start: int, end: int) -> list[int]:
        """Along a straight line, after `start` and up to `end`."""
        ends = np.array([divmod(start, self.width), divmod(end, self.width)])
        rows, columns = (
            np.linspace(ends[0], ends[1], int(np.ptp(ends, axis=0).max()) + 1).round().astype(int).T
        )
        return list((rows * self.width + columns)[1:].tolist())

    def cell_name(self, cell: int) -> str:
        row, column = divmod(cell, self.width)
        return f"({row},{column})"

    def tile(self, cell: int) -> Tile:
        return self.legend[self.tiles.flat[cell]]


@dataclass(frozen=True, eq=False)
class Board:
    terrain: Terrain
    states_at: Ints  # [cell, speed], −1 where there is none; only a racetrack has more than one speed
    rewards: tuple[float, ...]  # for entering each tile of the terrain's legend

    @property
    def has_speeds(self) -> bool:
        return bool(self.states_at.shape[1] > 1)

    def reward_at(self, cell: int) -> float:
        return float(self.rewards[self.terrain.tiles.flat[cell]])

    @cached_property
    def cell_of(self) -> Ints:
        """Each state's cell."""
        return np.nonzero(self.states_at >= 0)[0]
