"""The racetrack of Sutton and Barto's exercise 5.12.

A state is a cell and a speed, counted up and to the right. An action changes each part of the speed
by at most one, and may fail. The car then travels in a straight line: the first finish or wall that
the line meets decides the move, and a crash restarts.
"""

from functools import cache
from itertools import product

import numpy as np

from mcterm.support.arrays import Ints
from mcterm.support.graph import UNREACHED, distances
from mcterm.worlds.board import COAST, DIRECTIONS, Board, Terrain
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, RESTART, Event, Model, check_size, evenly
from mcterm.worlds.spec import LevelSpec

TOP_SPEED = 4
ACTIONS = [*DIRECTIONS, COAST]
FIELDS = ("row", "column", "row_speed", "column_speed")


@cache
def crossed(down: int, right: int) -> list[tuple[int, int]]:
    """The cells whose inside a line from one cell's centre to another's passes through, in order."""
    borders = sorted({(k + 0.5) / abs(span) for span in (down, right) for k in range(abs(span))})
    return [(round(down * (along + 1e-6)), round(right * (along + 1e-6))) for along in borders]


def _needs_reverse(terrain: Terrain) -> bool:
    """Whether a start has no way to the finish that goes only up and right, a cell at a time."""
    cells = np.arange(terrain.tiles.size).reshape(terrain.tiles.shape)
    before = np.concatenate([part.ravel() for part in (cells[1:], cells[:, :-1], cells[1:, :-1])])
    after = np.concatenate([part.ravel() for part in (cells[:-1], cells[:, 1:], cells[:-1, 1:])])
    drivable = terrain.cells_with("floor", "start")[before]
    finishes = np.flatnonzero(terrain.cells_with("goal"))
    away = distances(cells.size, after[drivable], before[drivable], finishes)
    return bool((away[terrain.cells_with("start")] == UNREACHED).any())


def build(spec: LevelSpec, terrain: Terrain) -> Level:
    on_track, on_start = terrain.cells_with("floor", "start"), terrain.cells_with("start")
    slip = spec.slip_chance
    chance = np.array([1 - slip, slip] if slip else [1.0])

    def checked_speeds(lowest: int) -> list[tuple[int, ...]]:
        speeds = list(product(range(lowest, TOP_SPEED + 1), repeat=2))
        check_size(int(on_track.sum() * (len(speeds) - 1) + on_start.sum()), len(ACTIONS), len(chance))
        return speeds

    speeds = checked_speeds(0)
    if spec.reverse or (spec.reverse is None and _needs_reverse(terrain)):
        speeds = checked_speeds(-TOP_SPEED)
    at_rest = speeds.index((0, 0))

    exists = np.repeat(on_track[:, None], len(speeds), axis=1)
    exists[:, at_rest] = on_start
    cell, speed = np.nonzero(exists)
    states_at = np.full(exists.shape, -1, np.int32)
    states_at[exists] = np.arange(len(cell))

    pushes = [(-down, right) for down, right in (*DIRECTIONS.values(), (0, 0))]
    moving = {velocity: index for index, velocity in enumerate(speeds) if index != at_rest}
    after = np.array([[moving.get((up + a, right + b), -1) for a, b in pushes] for up, right in speeds])[
        speed
    ]
    legal = after >= 0
    # An illegal action coasts, for callers such as Gymnasium that cannot be held to the legal ones.
    unchanged = np.broadcast_to(speed[:, None], after.shape)
    new_speed = np.stack([np.where(legal, after, unchanged), unchanged][: len(chance)], axis=2)

    track = np.flatnonzero(on_track)
    stops, events = zip(*(_drive(terrain, track, velocity) for velocity in speeds), strict=True)
    move = new_speed, np.searchsorted(track, cell)[:, None, None]
    where, event = np.array(stops, np.int32)[move], np.array(events, np.uint8)[move]
    leads_to = states_at[where, new_speed]
    leads_to[event == Event.ARRIVED] = END
    leads_to[event == Event.CRASHED] = RESTART
    starts = states_at[on_start, at_rest]
    model = Model(
        observations=np.arange(len(cell), dtype=np.int32),
        legal=legal,
        starts=starts,
        start_chance=evenly(len(starts)),
        chance=np.broadcast_to(chance, where.shape),
        next=leads_to,
        reward=np.array([spec.reward_for(tile) for tile in terrain.legend])[terrain.tiles.ravel()][where],
        event=event,
        where=where,
        slips=True,
    )
    labels = np.column_stack([*np.divmod(cell, terrain.width), np.array(speeds)[speed]])
    return Level(spec, model, ACTIONS, FIELDS, labels, Board(terrain, states_at))


def _drive(terrain: Terrain, cells: Ints, speed: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Where a move at this speed stops from each cell, and why."""
    meets = np.full(terrain.tiles.size, Event.MOVED)
    meets[terrain.cells_with("wall")] = Event.CRASHED
    meets[terrain.cells_with("goal")] = Event.ARRIVED
    padded = np.pad(meets.reshape(terrain.tiles.shape), TOP_SPEED, constant_values=Event.CRASHED)
    row, column = np.divmod(cells, terrain.width)
    stop, event = cells.copy(), np.full(len(cells), Event.MOVED)
    for down, right in crossed(-speed[0], speed[1]):
        going = event == Event.MOVED
        r, c = row[going] + down, column[going] + right
        event[going] = padded[r + TOP_SPEED, c + TOP_SPEED]
        stop[going] = r.clip(0, terrain.height - 1) * terrain.width + c.clip(0, terrain.width - 1)
    return stop, event
