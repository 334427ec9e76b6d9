"""Levels that are easily taken for each other, such as the lake with and without slip."""

from mcterm.worlds.gym_ids import PREFIX, GymId
from mcterm.worlds.kinds.lake import LakeLevel
from mcterm.worlds.level import Level

_FROZEN_LAKES = {
    ("SFFF", "FHFH", "FFFH", "HFFG"): "FrozenLake-v1",
    (
        "SFFFFFFF",
        "FFFFFFFF",
        "FFFHFFFF",
        "FFFFFHFF",
        "FFFHFFFF",
        "FHHFFFHF",
        "FHFFHFHF",
        "FFFHFFFG",
    ): "FrozenLake8x8-v1",
}
_MOST_CELLS_IN_A_NAME = 400
_CLIFFS = ("CliffWalking-v1", "CliffWalkingSlippery-v1")


def with_other_slip(level: Level) -> str | None:
    """The name of Gymnasium's level with the same map, which slips if this one does not, and the reverse."""
    rows, slips = level.spec.rows, level.model.is_random
    is_lake = LakeLevel.claims_bare_map(level.spec.symbols_used) and not level.model.wandering_costs
    if is_lake and len("".join(rows)) <= _MOST_CELLS_IN_A_NAME:
        if rows in _FROZEN_LAKES:
            lake = GymId(_FROZEN_LAKES[rows], {})
        else:
            lake = GymId("FrozenLake-v1", {"desc": list(rows)})
        if slips:
            lake.arguments["is_slippery"] = False
        return str(lake)
    if level.name.startswith(PREFIX + "CliffWalking"):
        return PREFIX + (_CLIFFS[0] if slips else _CLIFFS[1])
    return None
