"""Everything a level file says, checked but not yet built into a model."""

from dataclasses import dataclass, field
from typing import Any

from mcterm.support.errors import InputError
from mcterm.worlds.board import Tile, standard_tiles

KINDS = ("grid", "lake", "racetrack", "blackjack")
TABLE = "table"  # the kind of a Gymnasium environment's own model
USUAL_SLIP = {"lake": 2 / 3, "racetrack": 0.1}


@dataclass(frozen=True)
class Origin:
    """Where a spec came from, so that messages can point at a line."""

    file: str = "level"
    key_lines: dict[str, int] = field(default_factory=dict)  # by dotted key
    row_lines: tuple[int, ...] = ()

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.file}{f', line {line}' if line else ''}: {problem}")

    def key_error(self, key: str, problem: str) -> InputError:
        while key and key not in self.key_lines:
            key = key.rpartition(".")[0]
        return self.error(problem, self.key_lines.get(key))

    def row_error(self, row: int, problem: str) -> InputError:
        return self.error(problem, self.row_lines[row] if row < len(self.row_lines) else None)


@dataclass(frozen=True)
class LevelSpec:
    name: str
    kind: str = "grid"
    about: str = ""
    rows: tuple[str, ...] = ()
    tiles: dict[str, Tile] = field(default_factory=dict)  # beyond the kind's own
    step: float | None = None
    slip: float | None = None
    moves: int = 4
    wind: tuple[int, ...] = ()
    reverse: bool | None = None  # None: only if the track cannot be finished without
    natural: str = "wins"
    dealer_hits_soft_17: bool = False
    start: tuple[int, ...] = ()  # Blackjack's fixed first state
    agent: dict[str, Any] = field(default_factory=dict)
    bare: bool = False  # it had no header
    origin: Origin = field(default_factory=Origin, compare=False)

    @property
    def legend(self) -> dict[str, Tile]:
        return standard_tiles(self.kind) | self.tiles

    @property
    def step_reward(self) -> float:
        return self.step if self.step is not None else 0.0 if self.kind == "lake" else -1.0

    @property
    def slip_chance(self) -> float:
        return self.slip if self.slip is not None else USUAL_SLIP.get(self.kind, 0.0)

    def reward_for(self, tile: Tile) -> float:
        """What entering the tile pays."""
        if tile.reward is not None:
            return tile.reward
        if self.kind == "lake" and tile.role in ("goal", "pit"):
            return float(tile.role == "goal")
        if tile.role == "pit":
            return -float(max(100, len(self.rows) * len(self.rows[0])))  # so that dying is no shortcut
        return -100.0 if tile.role == "cliff" else self.step_reward
