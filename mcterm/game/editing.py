"""Changing a level cell by cell. An edit that would make it unplayable is refused with the reason."""

import re
from dataclasses import replace
from pathlib import Path

from mcterm.learning.agent import Agent
from mcterm.learning.transfer import carried_over
from mcterm.support import limits
from mcterm.support.errors import InputError
from mcterm.support.files import write_bytes
from mcterm.support.text import quoted
from mcterm.worlds import header, mazes
from mcterm.worlds.board import Tile
from mcterm.worlds.header_fields import CHANCE, REWARD, Field
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import build
from mcterm.worlds.spec import LevelSpec, Origin
from mcterm.worlds.tiles import painted, resized

_ORIGIN = Origin("Not changed")


def require_editable(level: Level) -> None:
    if not level.has_map:
        raise InputError(f"{level.name} has no map of its own to edit.")


def _typed_size(size: str, least: int) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,4})\s*[x×,\s]\s*(\d{1,4})\s*", size.lower())
    if not found or not all(least <= int(side) <= limits.MAP_SIDE for side in found.groups()):
        raise InputError(f"Give rows and columns, each from {least} to {limits.MAP_SIDE:,}, such as 7x11.")
    return int(found[1]), int(found[2])


def new_level(size: str, maze: bool) -> Level:
    height, width = _typed_size(size, least=5 if maze else 2)
    rows = mazes.maze(height, width, loops=height * width // 60) if maze else mazes.blank(height, width)
    spec = header.spec_from({"name": "My Maze" if maze else "My Level"}, Origin())
    return build(replace(spec, rows=rows, bare=True))


class Draft:
    """The level being edited, and the way back."""

    def __init__(self, agent: Agent) -> None:
        require_editable(agent.level)
        self.level = agent.level
        self._agent = agent
        self._earlier: list[LevelSpec] = []

    def agent(self) -> Agent:
        """The agent on the level as it now stands. Undoing an edit brings back what it had erased."""
        return carried_over(self._agent, self.level) if self._earlier else self._agent

    def tile(self, cell: int) -> Tile:
        assert self.level.board
        return self.level.board.terrain.tile(cell)

    def reward(self, cell: int) -> float:
        assert self.level.board
        return self.level.board.reward_at(cell)

    def paint(self, cell: int, role: str) -> None:
        if role not in self.level.roles:
            raise InputError(f"A {self.level.kind} has no {role} tiles.")
        if role != self.tile(cell).role:
            usual = next((tile for tile in self.level.spec.legend.values() if tile.role == role), Tile(role))
            self._put(cell, usual)

    def set_reward(self, cell: int, typed: str) -> None:
        role = self.tile(cell).role
        if role == "wall" and not self.level.walls_can_pay:
            raise InputError("A wall has no reward: bumping it pays the usual step.")
        self._put(cell, Tile(role, _typed("A reward", typed, REWARD)))

    def set_slip(self, typed: str) -> None:
        spec = self.level.spec
        self._become(replace(spec, rules=spec.rules | {"slip": _typed("Slip", typed, CHANCE)}))

    @property
    def can_have_wind(self) -> bool:
        return "wind" in self.level.header_fields

    def wind(self, cell: int) -> int:
        """In the cell's column: how many cells it pushes up."""
        winds = self._winds()
        return winds[cell % len(winds)]

    def add_wind(self, cell: int, change: int) -> None:
        if not self.can_have_wind:
            raise InputError(f"A {self.level.kind} has no wind.")
        winds, spec = self._winds(), self.level.spec
        column, strongest = cell % len(winds), len(spec.rows)
        if abs(winds[column] + change) > strongest:
            raise _ORIGIN.error("that wind already blows across the whole map.")
        winds[column] += change
        self._become(_with_wind(spec, winds))

    def rename(self, typed: str) -> None:
        if not typed:
            raise InputError("Give the level a name.")
        name = header.spec_from({"name": typed}, _ORIGIN).name
        self._become(replace(self.level.spec, name=name, bare=False))

    def resize(self, typed: str) -> None:
        """At the bottom and the right. A start or a goal that would be lost moves in with the edge."""
        assert self.level.board
        height, width = _typed_size(typed, least=1)
        spec, terrain = resized(self.level.spec, height, width), self.level.board.terrain
        for role in ("start", "goal"):
            if all(spec.legend[symbol].role != role for symbol in spec.symbols_used):
                cell = int(terrain.cells_with(role).argmax())
                row, column = divmod(cell, terrain.width)
                spec = painted(spec, min(row, height - 1), min(column, width - 1), terrain.tile(cell))
        if not {"start", "goal"} <= {spec.legend[symbol].role for symbol in spec.symbols_used}:
            raise _ORIGIN.error("the start and the goal would end up on one cell.")
        self._become(_with_wind(spec, [*self._winds(), *[0] * width][:width]))

    def _winds(self) -> list[int]:
        assert self.level.board
        terrain = self.level.board.terrain
        return list(terrain.wind or [0] * terrain.width)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("Nothing to undo.")
        spec = self._earlier.pop()
        self.level = build(spec) if self._earlier else self._agent.level

    def save(self, path: Path) -> None:
        spec = self.level.spec
        if spec.bare:
            spec = replace(spec, name=path.stem)
        write_bytes(path, header.level_text(spec).encode(errors="replace"))

    def _put(self, cell: int, tile: Tile) -> None:
        spec = self.level.spec
        edited = painted(spec, *divmod(cell, len(spec.rows[0])), tile)
        role, symbols = self.tile(cell).role, edited.symbols_used
        if role in ("start", "goal") and all(edited.legend[symbol].role != role for symbol in symbols):
            raise _ORIGIN.error(f"that is the only {role}. Paint another one first.")
        self._become(edited)

    def _become(self, spec: LevelSpec) -> None:
        level = build(replace(spec, origin=_ORIGIN))
        self._earlier.append(self.level.spec)
        self.level = level


def _with_wind(spec: LevelSpec, winds: list[int]) -> LevelSpec:
    rules = {name: value for name, value in spec.rules.items() if name != "wind"}
    return replace(spec, rules=rules | {"wind": tuple(winds)} if any(winds) else rules)


def _typed(name: str, text: str, field: Field) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        raise InputError(f"{name} must be {field.wanted}, not {quoted(text)}.") from None
    field.checked(name, value)
    return value
