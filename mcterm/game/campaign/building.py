"""Placing a `build` challenge's few tiles on its map."""

from collections import Counter
from dataclasses import replace

from mcterm.game.campaign.challenge import Challenge
from mcterm.support.errors import InputError
from mcterm.support.text import signed
from mcterm.worlds.board import Tile
from mcterm.worlds.level_file import build
from mcterm.worlds.spec import Origin
from mcterm.worlds.tiles import with_cells


class Site:
    """The map, with the pieces that have been placed so far."""

    def __init__(self, challenge: Challenge) -> None:
        self.level, self._challenge = challenge.level, challenge
        self.placed: dict[int, str] = {}  # by cell

    @property
    def kinds(self) -> list[str]:
        """The pieces' characters, each once."""
        return list(dict.fromkeys(self._challenge.pieces))

    def left(self, symbol: str) -> int:
        return self._challenge.pieces.count(symbol) - Counter(self.placed.values())[symbol]

    def tile(self, symbol: str) -> Tile:
        return self.level.spec.legend[symbol]

    def name_of(self, symbol: str) -> str:
        tile = self.tile(symbol)
        if tile.reward is None:
            return tile.role
        role = tile.role
        if role == "floor":
            role = "reward" if tile.reward > 0 else "toll"
        return f"{role} {signed(tile.reward)}"

    def place(self, cell: int, symbol: str) -> None:
        """On bare floor, and only so that a goal can still be reached."""
        spec, goal = self._challenge.level.spec, self._challenge.goal
        under = "".join(spec.rows)[cell]
        if spec.legend[under] != Tile("floor") or under in goal.avoid:
            raise InputError("A piece can go only on bare floor.")
        if not self.left(symbol) and self.placed.get(cell) != symbol:
            raise InputError(f"You have no {self.name_of(symbol)} left. Take one back first.")
        self._become(self.placed | {cell: symbol})

    def take_back(self, cell: int) -> None:
        self._become({place: symbol for place, symbol in self.placed.items() if place != cell})

    def _become(self, placed: dict[int, str]) -> None:
        spec = self._challenge.level.spec
        symbols = [placed.get(cell, symbol) for cell, symbol in enumerate("".join(spec.rows))]
        self.level = build(replace(with_cells(spec, symbols), origin=Origin("Not placed")))
        self.placed = placed
