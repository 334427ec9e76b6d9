"""Frozen lakes: slippery grids in which only the goal pays, as in Gymnasium's FrozenLake."""

from collections.abc import Mapping
from typing import ClassVar

from mcterm.worlds.board import Tile
from mcterm.worlds.header_fields import CHANCE, REWARD, Field
from mcterm.worlds.kinds.grid import GridLevel

FROZEN_LAKE_ACTIONS = ["left", "down", "right", "up"]


class LakeLevel(GridLevel):
    kind = "lake"
    header_fields: ClassVar[Mapping[str, Field]] = {
        **GridLevel.header_fields,
        "step": REWARD.with_default(0.0),
        "slip": CHANCE.with_default(2 / 3),
    }
    standard_tiles: ClassVar[Mapping[str, Tile]] = {
        "F": Tile("floor"),
        "H": Tile("pit"),
        **GridLevel.standard_tiles,
    }
    default_gamma = 0.99
    other_action_orders: ClassVar[Mapping[str, list[str]]] = {"FrozenLake": FROZEN_LAKE_ACTIONS}

    @classmethod
    def claims_bare_map(cls, symbols: set[str]) -> bool:
        return symbols <= set("SFHG") and bool(symbols & set("FH"))

    def usual_reward(self, role: str) -> float:
        if role == "goal":
            return 1.0
        if role == "pit":
            return 0.0
        return super().usual_reward(role)
