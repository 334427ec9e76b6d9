"""Gridworlds and frozen lakes.

A state is a cell. An action heads one cell in a direction, or slips to either side of it; a wall or
the edge stops it. Wind then pushes from the column being left. Only the landing cell counts.
"""

import numpy as np

from mcterm.support.arrays import Bools, Ints
from mcterm.worlds.board import DIRECTIONS, ENDING_ROLES, STANDING_ROLES, Board, Terrain
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, RESTART, Event, Model, check_size, evenly
from mcterm.worlds.spec import LevelSpec

EVENTS = {"cliff": Event.FELL, "goal": Event.ARRIVED, "pit": Event.PIT}


def build(spec: LevelSpec, terrain: Terrain) -> Level:
    cells = np.flatnonzero(terrain.cells_with(*STANDING_ROLES))
    actions = list(DIRECTIONS)[: spec.moves]
    headings = [DIRECTIONS[action] for action in actions]
    slip = spec.slip_chance
    chance = np.array([1 - slip, slip / 2, slip / 2] if slip else [1.0])
    check_size(len(cells), len(actions), len(chance))

    state_at = np.full(terrain.tiles.size, -1, np.int32)
    state_at[cells] = np.arange(len(cells))
    leads_to = state_at.copy()
    leads_to[terrain.cells_with(*ENDING_ROLES)] = END
    leads_to[terrain.cells_with("cliff")] = RESTART

    landing = np.column_stack([_landing(terrain, cells, heading) for heading in headings])
    stayed, entered = landing == cells[:, None], terrain.tiles.ravel()[landing]
    reward = np.where(
        stayed, spec.step_reward, np.array([spec.reward_for(t) for t in terrain.legend])[entered]
    )
    event = np.array([EVENTS.get(tile.role, Event.MOVED) for tile in terrain.legend], np.uint8)[entered]
    event[stayed] = Event.BUMPED
    taken = np.array(
        [
            [headings.index(way) for way in ((dr, dc), (-dc, dr), (dc, -dr))[: len(chance)]]
            for dr, dc in headings
        ]
    )

    clear = ~terrain.cells_with("fog")[cells]
    rows = np.where(clear, np.cumsum(clear) - 1, clear.sum()).astype(np.int32)
    starts = state_at[terrain.cells_with("start")]
    model = Model(
        observations=rows,
        legal=np.ones((rows.max() + 1, len(actions)), bool),
        starts=starts,
        start_chance=evenly(len(starts)),
        chance=np.broadcast_to(chance, (len(cells), *taken.shape)),
        next=leads_to[landing].take(taken, axis=1),
        reward=reward.take(taken, axis=1),
        event=event.take(taken, axis=1),
        where=landing.take(taken, axis=1),
        slips=True,
    )
    labels = np.column_stack(np.divmod(cells[clear], terrain.width))
    return Level(spec, model, actions, ("row", "column"), labels, Board(terrain, state_at[:, None]))


def _landing(terrain: Terrain, cells: Ints, heading: tuple[int, int]) -> Ints:
    open_ground: Bools = np.pad(~terrain.cells_with("wall").reshape(terrain.tiles.shape), 1)
    row, column = np.divmod(cells, terrain.width)
    wind = np.array(terrain.wind or [0] * terrain.width)[column]
    # A step into the wind cancels one cell of it, even at the edge, as in example 6.5.
    cancelled = np.where(wind * heading[0] > 0, heading[0], 0)
    wind, down = wind - cancelled, heading[0] - cancelled
    free = open_ground[row + down + 1, column + heading[1] + 1]
    row, column = row + free * down, column + free * heading[1]
    blown = np.flatnonzero(wind)
    while len(blown):
        push = np.sign(wind[blown])
        free = open_ground[row[blown] - push + 1, column[blown] + 1]
        row[blown] -= push * free
        wind[blown] -= push
        blown = blown[free & (wind[blown] != 0)]
    landing: Ints = (row * terrain.width + column).astype(np.int32)
    return landing
