"""Everything a level file says, checked but not yet built into a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mcterm.support.errors import InputError
from mcterm.worlds.board import Tile


@dataclass(frozen=True)
class Origin:
    """Where a spec came from, so that messages can point at a line."""

    file: str = "level"
    key_lines: dict[str, int] = field(default_factory=dict)  # by dotted key
    row_lines: tuple[int, ...] = ()

    def error(self, problem: str, line: int | None = None) -> InputError:
        place = f"{self.file}, line {line}" if line else self.file
        return InputError(f"{place}: {problem}")

    def key_error(self, key: str, problem: str) -> InputError:
        while key and key not in self.key_lines:
            key = key.rpartition(".")[0]
        return self.error(problem, self.key_lines.get(key))

    def row_error(self, row: int, problem: str) -> InputError:
        return self.error(problem, self.row_lines[row] if row < len(self.row_lines) else None)


@dataclass(frozen=True)
class LevelSpec:
    name: str
    kind: str
    about: str = ""
    rules: dict[str, Any] = field(default_factory=dict)  # the header's fields that are its kind's own
    agent: dict[str, Any] = field(default_factory=dict)
    rows: tuple[str, ...] = ()  # the lines below the ---
    standard_tiles: Mapping[str, Tile] = field(default_factory=dict)  # those of its kind
    tiles: dict[str, Tile] = field(default_factory=dict)  # its own
    bare: bool = False  # it had no header
    origin: Origin = field(default_factory=Origin, compare=False)

    @property
    def legend(self) -> dict[str, Tile]:
        return {**self.standard_tiles, **self.tiles}

    @property
    def symbols_used(self) -> set[str]:
        return set("".join(self.rows))
