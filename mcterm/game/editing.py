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
from mcterm.worlds.tiles import painted

_ORIGIN = Origin("Not changed")


def require_editable(level: Level) -> None:
    if not level.has_map:
        raise InputError(f"{level.name} has no map of its own to edit.")


def new_level(size: str, maze: bool) -> Level:
    found = re.fullmatch(r"\s*(\d{1,4})\s*[x×,\s]\s*(\d{1,4})\s*", size.lower())
    least = 5 if maze else 2
    if not found or not all(least <= int(side) <= limits.MAP_SIDE for side in found.groups()):
        raise InputError(f"Give rows and columns, each from {least} to {limits.MAP_SIDE:,}, such as 7x11.")
    height, width = map(int, found.groups())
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


def _typed(name: str, text: str, field: Field) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        raise InputError(f"{name} must be {field.wanted}, not {quoted(text)}.") from None
    field.checked(name, value)
    return value
