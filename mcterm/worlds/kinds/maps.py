"""What every kind of level that is a map of tiles has in common."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from mcterm.support.arrays import Ints
from mcterm.support.errors import InputError
from mcterm.support.text import number
from mcterm.worlds.board import Board, Terrain, Tile
from mcterm.worlds.level import Level
from mcterm.worlds.spec import LevelSpec
from mcterm.worlds.tiles import check_map


class MapLevel(Level):
    """Its header has at least `step`, `slip` and `tiles`. A map that cannot be played is refused."""

    has_map = True
    drawing = "board"
    slip_name: ClassVar[str] = "slip"
    board: Board

    def __init__(self, spec: LevelSpec) -> None:
        check_map(spec)
        super().__init__(_with_a_goal(spec))
        terrain = self.read_terrain()
        self._require_start_and_goal(terrain)
        rewards = tuple(self.reward_for(tile) for tile in terrain.legend)
        try:
            states_at = self.build_model(terrain, rewards)
        except InputError as error:
            raise spec.origin.error(str(error)) from None
        self.board = Board(terrain, states_at, rewards)
        self._require_a_way()

    def read_terrain(self) -> Terrain:
        return Terrain.read(self.spec.rows, self.spec.legend)

    def build_model(self, terrain: Terrain, rewards: Sequence[float]) -> Ints:
        """Set `model`, `actions` and `labels`, and return `Board.states_at`."""
        raise NotImplementedError

    def reward_for(self, tile: Tile) -> float:
        """What entering the tile pays."""
        return self.usual_reward(tile.role) if tile.reward is None else tile.reward

    def usual_reward(self, role: str) -> float:
        if role == "pit":  # so that dying is no shortcut
            return -float(max(100, len(self.spec.rows) * len(self.spec.rows[0])))
        if role == "cliff":
            return -100.0
        return float(self.rule("step"))

    def describe(self, remarks: Sequence[str]) -> str:
        step, slip = self.rule("step"), self.rule("slip")
        rules = [f"{number(step)} a step"]
        if slip:
            rules.append(f"{self.slip_name} {slip:.2g}")
        used = self.spec.symbols_used
        for symbol, tile in self.spec.legend.items():
            if symbol in used and self.reward_for(tile) != step:
                rules.append(f"{symbol} is a {tile.role} ({number(self.reward_for(tile))})")
        how = f" ({'; '.join(remarks)})" if remarks else ""
        terrain = self.board.terrain
        return f"a {terrain.height}×{terrain.width} {self.kind}{how}: {', '.join(rules)}"

    def _require_start_and_goal(self, terrain: Terrain) -> None:
        missing = [role for role in ("start", "goal") if not terrain.cells_with(role).any()]
        if missing:
            marks = " and ".join(role[0].upper() for role in missing)
            flags = " ".join(f"--{role} ROW,COLUMN" for role in missing)
            problem = f"the map has no {' and no '.join(missing)}. Add {marks}, or give {flags}."
            raise self.spec.origin.row_error(0, problem)

    def _require_a_way(self) -> None:
        starts = self.model.starts
        stranded = starts[self.model.steps_to_goal[starts] == 0]
        if len(stranded):
            terrain, cell = self.board.terrain, int(self.board.cell_of[stranded[0]])
            problem = f"no goal can be reached from the start at {terrain.cell_name(cell)}."
            raise self.spec.origin.row_error(cell // terrain.width, problem)


def _with_a_goal(spec: LevelSpec) -> LevelSpec:
    """With nowhere better to go, an ending tile that the level has given a cost is the goal."""
    used = spec.symbols_used
    if any(spec.legend[symbol].role == "goal" for symbol in used):
        return spec
    exits = {
        symbol: replace(tile, role="goal")
        for symbol, tile in spec.tiles.items()
        if symbol in used and tile.role == "pit" and tile.reward is not None
    }
    return replace(spec, tiles=spec.tiles | exits)
