"""A level given as a bare transition table, in its own numbering. Needs no Gymnasium."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from mcterm.support import limits
from mcterm.support.arrays import Bools, Ints
from mcterm.support.errors import InputError
from mcterm.worlds.board import DIRECTIONS, STANDING_ROLES, Board, Terrain, Tile
from mcterm.worlds.header_fields import SECTION, Field
from mcterm.worlds.kinds.grid import GridLevel
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Event, Model, Transitions, check_size
from mcterm.worlds.spec import LevelSpec
from mcterm.worlds.tiles import check_map


class TableLevel(Level):
    """No file can name this kind. Any rows in its spec are a picture of it, with a cell for each state."""

    kind = "table"
    header_fields: ClassVar[Mapping[str, Field]] = {"tiles": SECTION}
    standard_tiles: ClassVar[Mapping[str, Tile]] = GridLevel.standard_tiles
    roles = GridLevel.roles
    gym_observes_place = True
    state_fields = ("state",)

    def __init__(self, spec: LevelSpec, actions: list[str], table: Transitions) -> None:
        super().__init__(spec)
        _check(table, actions)
        states = len(table.start)
        starts = np.flatnonzero(table.start).astype(np.int32)
        self.transitions, self.actions, self.labels = table, actions, np.arange(states)[:, None]
        # Gymnasium's slippery boards list a slip to one side, the move itself, and a slip to the other.
        slips = bool(spec.rows) and table.chance.shape[2] == 3
        self.model = Model(
            observations=np.arange(states, dtype=np.int32),
            legal=np.ones((states, len(actions)), bool),
            starts=starts,
            start_chance=table.start[starts],
            chance=table.chance,
            next=np.where(table.ends, END, table.lands).astype(np.int32),
            reward=table.reward,
            event=np.where(table.ends, Event.ARRIVED, Event.MOVED).astype(np.uint8),
            where=table.lands.astype(np.int32),
            slips=slips,
            aimed=1 if slips else 0,
        )
        if spec.rows:
            self.board, self.drawing = self._board(table), "board"

    @property
    def can_act_in(self) -> Bools:
        """Its table has rows for holes, goals and cliffs too."""
        if self.board is None:
            return super().can_act_in
        return self.board.terrain.cells_with(*STANDING_ROLES)

    def _board(self, table: Transitions) -> Board:
        check_map(self.spec)
        model, terrain = self.model, Terrain.read(self.spec.rows, self.spec.legend)
        if terrain.tiles.size != model.state_count or not set(self.actions) <= set(DIRECTIONS):
            raise InputError("its board does not match its table.")
        _name_events(terrain, table, model.event, model.where)
        happens = model.possible & model.reachable[:, None, None]
        entered, paid = terrain.tiles.ravel()[model.where[happens]], model.reward[happens]
        rewards = tuple(float(next(iter(paid[entered == tile]), 0.0)) for tile in range(len(terrain.legend)))
        return Board(terrain, model.observations[:, None], rewards)


def _check(table: Transitions, actions: list[str]) -> None:
    shape = table.chance.shape
    if len(shape) != 3 or 0 in shape or shape[:2] != (len(table.start), len(set(actions))):
        raise InputError("its table does not have a row for each state and action.")
    check_size(*shape)
    for name, chances in (("start", table.start), ("outcome", table.chance)):
        if not ((chances >= 0).all() and np.allclose(chances.sum(axis=-1), 1, rtol=0, atol=1e-6)):
            raise InputError(f"its {name} chances do not add up to 1.")
    if not (np.abs(table.reward) <= limits.REWARD).all():
        raise InputError(f"its rewards must be finite and within ±{limits.REWARD:g}.")
    if table.lands.min() < 0 or table.lands.max() >= shape[0]:
        raise InputError("its table leads to a state that does not exist.")


def _name_events(terrain: Terrain, table: Transitions, event: Ints, where: Ints) -> None:
    """A table says only where a move lands. The screen also wants to know why."""
    origin = np.broadcast_to(np.arange(len(where))[:, None, None], where.shape)
    event[(where == origin) & ~table.ends] = Event.BUMPED
    event[table.ends & terrain.cells_with("pit")[where]] = Event.PIT
    cliffs = terrain.cells_with("cliff")
    fell = (table.reward == -100) & ~table.ends & cliffs.any()
    below = np.minimum(origin + terrain.width, len(where) - 1)
    event[fell] = Event.FELL
    where[fell] = np.where(cliffs[below], below, np.minimum(origin + 1, len(where) - 1))[fell]
