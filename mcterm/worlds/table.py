"""A level given as a bare transition table, in its own numbering. Needs no Gymnasium."""

from typing import NamedTuple

import numpy as np

from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Ints
from mcterm.support.errors import InputError
from mcterm.worlds.board import DIRECTIONS, Board, Terrain
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import check_symbols
from mcterm.worlds.model import END, Event, Model, check_size
from mcterm.worlds.spec import LevelSpec

FROZEN_LAKE_ACTIONS = ["left", "down", "right", "up"]


class Table(NamedTuple):
    """All but `start` are indexed [state, action, outcome]."""

    chance: Floats
    lands: Ints
    reward: Floats
    ends: Bools
    start: Floats


def table_of(model: Model) -> Table:
    start = np.bincount(model.starts, model.start_chance, model.state_count).astype(float)
    ends = model.next == END
    return Table(model.chance, np.where(ends, model.where, model.next), model.reward, ends, start)


def build(spec: LevelSpec, actions: list[str], table: Table) -> Level:
    _check(table, actions)
    states = len(table.start)
    event = np.where(table.ends, Event.ARRIVED, Event.MOVED).astype(np.uint8)
    where, board = table.lands.astype(np.int32), None
    if spec.rows:
        check_symbols(spec)
        terrain = Terrain.read(spec.rows, spec.legend)
        if terrain.tiles.size != states or not set(actions) <= set(DIRECTIONS):
            raise InputError("its board does not match its table.")
        board = Board(terrain, np.arange(states, dtype=np.int32)[:, None])
        _name_events(terrain, table, event, where)
    starts = np.flatnonzero(table.start).astype(np.int32)
    model = Model(
        observations=np.arange(states, dtype=np.int32),
        legal=np.ones((states, len(actions)), bool),
        starts=starts,
        start_chance=table.start[starts],
        chance=table.chance,
        next=np.where(table.ends, END, table.lands).astype(np.int32),
        reward=table.reward,
        event=event,
        where=where,
    )
    return Level(spec, model, actions, ("state",), np.arange(states)[:, None], board)


def _check(table: Table, actions: list[str]) -> None:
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


def _name_events(terrain: Terrain, table: Table, event: Ints, where: Ints) -> None:
    """A table says only where a move lands. The screen also wants to know why."""
    origin = np.broadcast_to(np.arange(len(where))[:, None, None], where.shape)
    event[(where == origin) & ~table.ends] = Event.BUMPED
    event[table.ends & terrain.cells_with("pit")[where]] = Event.PIT
    cliffs = terrain.cells_with("cliff")
    fell = (table.reward == -100) & ~table.ends & cliffs.any()
    below = np.minimum(origin + terrain.width, len(where) - 1)
    event[fell] = Event.FELL
    where[fell] = np.where(cliffs[below], below, np.minimum(origin + 1, len(where) - 1))[fell]
