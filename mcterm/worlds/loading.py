"""Finding a level, and building it into something playable."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.files import as_path, read_text
from mcterm.support.text import printable
from mcterm.worlds import grid, racetrack
from mcterm.worlds.board import Terrain
from mcterm.worlds.bundled import BUNDLED, bundled_path
from mcterm.worlds.level import Level
from mcterm.worlds.plan import Plan
from mcterm.worlds.reading import Overrides, describe, read_plan

NO_OVERRIDES = Overrides()


def find_level(source: Any, overrides: Overrides = NO_OVERRIDES) -> Level:
    """The level at a path, with a bundled name or `gym:ID`, or in a Gymnasium environment."""
    if hasattr(source, "unwrapped") or (isinstance(source, str) and source.startswith("gym:")):
        from mcterm.worlds.from_gym import level_from_gym

        return level_from_gym(source, overrides)
    path = as_path(source)
    if source in BUNDLED and not path.is_file():
        path = bundled_path(source)
    elif not os.path.lexists(path):
        raise InputError(f"{path}: no such file or bundled level. {nearest(path.stem, BUNDLED)}")
    if path.suffix.lower() == ".npz":
        raise InputError(f"{path}: this is a save, and a level is needed here.")
    return level_from_text(read_text(path, limits.LEVEL_FILE_BYTES), str(source), path.stem, overrides)


def level_from_text(
    text: str, file: str = "level", name: str = "level", overrides: Overrides = NO_OVERRIDES
) -> Level:
    plan, remarks = read_plan(text, file, printable(name), overrides)
    level = build(plan)
    if plan.bare:
        if level.kind == "racetrack" and (level.labels < 0).any():
            remarks.append("negative speeds allowed, as it needs them")
        level.notes.append(printable(describe(plan, remarks)))
    return level


def build(plan: Plan) -> Level:
    """Refuses a level that cannot be played."""
    origin = plan.origin
    if plan.kind == "blackjack":
        from mcterm.worlds import blackjack

        try:
            return blackjack.build(plan)
        except InputError as error:
            if "start" in origin.key_lines:
                raise origin.key_error("start", str(error)) from None
            raise SettingError("start", str(error)) from None
    terrain = Terrain.read(plan.rows, plan.legend, plan.wind)
    if plan.wind and len(plan.wind) != terrain.width:
        raise origin.key_error(
            "wind", f"wind has {len(plan.wind)} numbers, and the map {terrain.width} columns."
        )
    own_exits = [
        symbol for symbol, tile in plan.tiles.items() if tile.role == "pit" and tile.reward is not None
    ]
    has_goal = terrain.cells_with("goal").any()
    if not has_goal and (exits := [symbol for symbol in own_exits if symbol in "".join(plan.rows)]):
        # With nowhere better to go, an ending tile that costs something is the goal.
        return build(
            replace(plan, tiles=plan.tiles | {s: replace(plan.tiles[s], role="goal") for s in exits})
        )
    missing = [role for role in ("start", "goal") if not terrain.cells_with(role).any()]
    if missing:
        marks = " and ".join(role[0].upper() for role in missing)
        flags = " ".join(f"--{role} ROW,COLUMN" for role in missing)
        raise origin.row_error(0, f"the map has no {' and no '.join(missing)}. Add {marks}, or give {flags}.")
    try:
        level = (racetrack.build if plan.kind == "racetrack" else grid.build)(plan, terrain)
    except InputError as error:
        raise origin.error(str(error)) from None
    assert level.board is not None
    stranded = level.model.starts[level.model.steps_to_goal[level.model.starts] == 0]
    if len(stranded):
        row, column = np.divmod(level.board.cell_of[stranded[0]], terrain.width)
        raise origin.row_error(row, f"no goal can be reached from the start at ({row},{column}).")
    return level
