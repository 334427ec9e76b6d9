"""The racetrack of Sutton and Barto's exercise 5.12.

A state is a cell and a speed, counted up and to the right. An action changes each part of the speed
by at most one, and may fail. The car then travels in a straight line: the first finish or wall that
the line meets decides the move, and a crash restarts.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import ClassVar

import numpy as np

from mcterm.support.arrays import Ints
from mcterm.support.graph import UNREACHED, distances
from mcterm.worlds.board import COAST, DIRECTIONS, Terrain, Tile
from mcterm.worlds.header_fields import CHANCE, REWARD, SECTION, TRUTH, Field
from mcterm.worlds.kinds.maps import MapLevel
from mcterm.worlds.model import END, RESTART, Event, Model, check_size, evenly

TOP_SPEED = 4
_ROLES = {".": "floor", "#": "wall", "X": "wall", "S": "start", "F": "goal", "G": "goal"}
Speed = tuple[int, ...]  # up, and to the right


class RacetrackLevel(MapLevel):
    kind = "racetrack"
    header_fields: ClassVar[Mapping[str, Field]] = {
        "step": REWARD.with_default(-1.0),
        "slip": CHANCE.with_default(0.1),
        "reverse": TRUTH,  # left out: only if the track cannot be finished without
        "tiles": SECTION,
    }
    standard_tiles: ClassVar[Mapping[str, Tile]] = {symbol: Tile(role) for symbol, role in _ROLES.items()}
    roles = ("floor", "wall", "start", "goal")
    walls_can_pay = True  # for a crash
    most_states_from_start = 1000  # a cell has many speeds, and the car crosses several cells a move
    drawing = "racetrack"
    slip_name = "acceleration fails"
    illegal_move = "That would take your speed out of range, or stop the car."
    state_fields = ("row", "column", "row_speed", "column_speed")

    @classmethod
    def claims_bare_map(cls, symbols: set[str]) -> bool:
        return "F" in symbols and "G" not in symbols

    def build_model(self, terrain: Terrain, rewards: Sequence[float]) -> Ints:
        self.actions = [*DIRECTIONS, COAST]
        on_track, on_start = terrain.cells_with("floor", "start"), terrain.cells_with("start")
        slip = self.rule("slip")
        chance = np.array([1 - slip, slip] if slip else [1.0])
        speeds = self._speeds(terrain, len(chance))
        at_rest = speeds.index((0, 0))

        exists = np.repeat(on_track[:, None], len(speeds), axis=1)
        exists[:, at_rest] = on_start
        cell, speed = np.nonzero(exists)
        states_at = np.full(exists.shape, -1, np.int32)
        states_at[exists] = np.arange(len(cell))

        after = _accelerated(speeds)[speed]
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
        self.model = Model(
            observations=np.arange(len(cell), dtype=np.int32),
            legal=legal,
            starts=starts,
            start_chance=evenly(len(starts)),
            chance=np.broadcast_to(chance, where.shape),
            next=leads_to,
            reward=np.array(rewards)[terrain.tiles.ravel()][where],
            event=event,
            where=where,
            slips=True,
        )
        self.labels = np.column_stack([*np.divmod(cell, terrain.width), np.array(speeds)[speed]])
        return states_at

    def _speeds(self, terrain: Terrain, outcomes: int) -> list[Speed]:
        """The size is checked first, so that a huge track is refused before it is searched."""
        cells, starts = terrain.cells_with("floor", "start").sum(), terrain.cells_with("start").sum()

        def from_lowest(lowest: int) -> list[Speed]:
            speeds = list(product(range(lowest, TOP_SPEED + 1), repeat=2))
            check_size(int(cells * (len(speeds) - 1) + starts), len(self.actions), outcomes)
            return speeds

        forwards, reverse = from_lowest(0), self.rule("reverse")
        if reverse is None:
            reverse = _needs_reverse(terrain)
        return from_lowest(-TOP_SPEED) if reverse else forwards

    def describe(self, remarks: Sequence[str]) -> str:
        if (self.labels < 0).any():
            remarks = [*remarks, "negative speeds allowed, as it needs them"]
        return super().describe(remarks)

    def state_name(self, observation: int) -> str:
        return "({},{}) ↑{}→{}".format(*self.labels[observation].tolist())

    def short_state_name(self, observation: int) -> str:
        return "({},{})".format(*self.labels[observation, :2].tolist())


def _accelerated(speeds: list[Speed]) -> Ints:
    """The index, [speed, action], of the new speed; −1 where it is out of range or would stop the car."""
    pushes = [(-down, right) for down, right in (*DIRECTIONS.values(), (0, 0))]
    moving = {speed: index for index, speed in enumerate(speeds) if any(speed)}
    return np.array([[moving.get((up + a, right + b), -1) for a, b in pushes] for up, right in speeds])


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


def _drive(terrain: Terrain, cells: Ints, speed: Speed) -> tuple[Ints, Ints]:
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
