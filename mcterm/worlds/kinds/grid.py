"""Gridworlds.

A state is a cell. An action heads one cell in a direction, or slips to either side of it; a wall or
the edge stops it. Wind then pushes from the column being left. Only the landing cell counts.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mcterm.support.arrays import Bools, Ints
from mcterm.worlds.board import DIRECTIONS, ENDING_ROLES, ROLES, STANDING_ROLES, SYMBOLS, Terrain, Tile
from mcterm.worlds.header_fields import CHANCE, REWARD, SECTION, Field, whole_numbers
from mcterm.worlds.kinds.maps import MapLevel
from mcterm.worlds.level import FOG
from mcterm.worlds.model import END, RESTART, Event, Model, check_size, evenly

_EVENTS = {"cliff": Event.FELL, "goal": Event.ARRIVED, "pit": Event.PIT}


class GridLevel(MapLevel):
    kind = "grid"
    header_fields: ClassVar[Mapping[str, Field]] = {
        "step": REWARD.with_default(-1.0),
        "slip": CHANCE.with_default(0.0),
        "moves": Field(lambda value: type(value) is int and value in (4, 8), "4 or 8", default=4),
        "wind": whole_numbers("a list of whole numbers, one for each column"),
        "tiles": SECTION,
    }
    standard_tiles: ClassVar[Mapping[str, Tile]] = {
        **{symbol: Tile(role) for role, symbol in SYMBOLS.items()},
        "H": Tile("pit"),
    }
    roles = ROLES
    gym_observes_place = True
    most_states_from_start = 100
    state_fields = ("row", "column")

    def read_terrain(self) -> Terrain:
        wind, width = self.rule("wind"), len(self.spec.rows[0])
        if wind and len(wind) != width:
            raise self.spec.origin.key_error(
                "wind", f"wind has {len(wind)} numbers, and the map {width} columns."
            )
        return Terrain.read(self.spec.rows, self.spec.legend, wind)

    def build_model(self, terrain: Terrain, rewards: Sequence[float]) -> Ints:
        cells = np.flatnonzero(terrain.cells_with(*STANDING_ROLES))
        self.actions = list(DIRECTIONS)[: self.rule("moves")]
        headings = [DIRECTIONS[action] for action in self.actions]
        slip = self.rule("slip")
        chance = np.array([1 - slip, slip / 2, slip / 2] if slip else [1.0])
        check_size(len(cells), len(headings), len(chance))

        state_at = np.full(terrain.tiles.size, -1, np.int32)
        state_at[cells] = np.arange(len(cells))
        leads_to = state_at.copy()
        leads_to[terrain.cells_with(*ENDING_ROLES)] = END
        leads_to[terrain.cells_with("cliff")] = RESTART

        # First by the heading that is really taken, and then by action and slip.
        landing = np.column_stack([_landing(terrain, cells, heading) for heading in headings])
        stayed, entered = landing == cells[:, None], terrain.tiles.ravel()[landing]
        reward = np.where(stayed, self.rule("step"), np.array(rewards)[entered])
        event = np.array([_EVENTS.get(tile.role, Event.MOVED) for tile in terrain.legend], np.uint8)[entered]
        event[stayed] = Event.BUMPED
        taken = _headings_taken(headings)[:, : len(chance)]

        clear = ~terrain.cells_with("fog")[cells]
        observations = np.where(clear, np.cumsum(clear) - 1, clear.sum()).astype(np.int32)
        starts = state_at[terrain.cells_with("start")]
        self.model = Model(
            observations=observations,
            legal=np.ones((observations.max() + 1, len(headings)), bool),
            starts=starts,
            start_chance=evenly(len(starts)),
            chance=np.broadcast_to(chance, (len(cells), *taken.shape)),
            next=leads_to[landing].take(taken, axis=1),
            reward=reward.take(taken, axis=1),
            event=event.take(taken, axis=1),
            where=landing.take(taken, axis=1),
            slips=True,
        )
        self.labels = np.column_stack(np.divmod(cells[clear], terrain.width))
        return state_at[:, None]

    @cached_property
    def observation_by_state(self) -> dict[Any, int]:
        """A cell in the fog may be named by its place, too."""
        observations = super().observation_by_state
        for cell in np.flatnonzero(self.board.terrain.cells_with("fog")).tolist():
            observations[self.state_of_number(cell)] = observations[FOG]
        return observations

    # Gymnasium numbers every cell, row by row.

    @property
    def gym_shape(self) -> tuple[int, ...]:
        return (self.board.terrain.tiles.size,)

    @cached_property
    def gym_numbers(self) -> Ints:
        first_state = np.unique(self.model.observations, return_index=True)[1]
        return self.board.cell_of[first_state]

    def state_of_number(self, number: int) -> Any:
        return divmod(number, self.board.terrain.width)


def _headings_taken(headings: list[tuple[int, int]]) -> Ints:
    """For each action, the index of its own heading and of those at right angles to it."""
    ways = [((down, right), (-right, down), (right, -down)) for down, right in headings]
    return np.array([[headings.index(way) for way in three] for three in ways])


def _landing(terrain: Terrain, cells: Ints, heading: tuple[int, int]) -> Ints:
    """The cell that each of `cells` leads to."""
    open_ground: Bools = np.pad(~terrain.cells_with("wall").reshape(terrain.tiles.shape), 1)
    row, column = np.divmod(cells, terrain.width)
    wind = np.array(terrain.wind or [0] * terrain.width)[column]
    # A step into the wind cancels one cell of it, even at the edge, as in example 6.5.
    cancelled = np.where(wind * heading[0] > 0, heading[0], 0)
    wind, down = wind - cancelled, heading[0] - cancelled
    free = open_ground[row + down + 1, column + heading[1] + 1]
    row, column = np.where(free, row + down, row), np.where(free, column + heading[1], column)
    blown = np.flatnonzero(wind)
    while len(blown):
        push = np.sign(wind[blown])
        free = open_ground[row[blown] - push + 1, column[blown] + 1]
        row[blown[free]] -= push[free]
        wind[blown] -= push
        blown = blown[free & (wind[blown] != 0)]
    landing: Ints = (row * terrain.width + column).astype(np.int32)
    return landing
