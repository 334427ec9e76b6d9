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
from mcterm.worlds.level_file import Overrides, describe, read_spec
from mcterm.worlds.spec import LevelSpec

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
    spec, remarks = read_spec(text, file, printable(name), overrides)
    level = build(spec)
    if spec.bare:
        if level.kind == "racetrack" and (level.labels < 0).any():
            remarks.append("negative speeds allowed, as it needs them")
        level.notes.append(printable(describe(spec, remarks)))
    return level


def build(spec: LevelSpec) -> Level:
    """Refuses a level that cannot be played."""
    origin = spec.origin
    if spec.kind == "blackjack":
        from mcterm.worlds import blackjack

        try:
            return blackjack.build(spec)
        except InputError as error:
            if "start" in origin.key_lines:
                raise origin.key_error("start", str(error)) from None
            raise SettingError("start", str(error)) from None
    terrain = Terrain.read(spec.rows, spec.legend, spec.wind)
    if spec.wind and len(spec.wind) != terrain.width:
        raise origin.key_error(
            "wind", f"wind has {len(spec.wind)} numbers, and the map {terrain.width} columns."
        )
    own_exits = [
        symbol for symbol, tile in spec.tiles.items() if tile.role == "pit" and tile.reward is not None
    ]
    has_goal = terrain.cells_with("goal").any()
    if not has_goal and (exits := [symbol for symbol in own_exits if symbol in "".join(spec.rows)]):
        # With nowhere better to go, an ending tile that costs something is the goal.
        return build(
            replace(spec, tiles=spec.tiles | {s: replace(spec.tiles[s], role="goal") for s in exits})
        )
    missing = [role for role in ("start", "goal") if not terrain.cells_with(role).any()]
    if missing:
        marks = " and ".join(role[0].upper() for role in missing)
        flags = " ".join(f"--{role} ROW,COLUMN" for role in missing)
        raise origin.row_error(0, f"the map has no {' and no '.join(missing)}. Add {marks}, or give {flags}.")
    try:
        level = (racetrack.build if spec.kind == "racetrack" else grid.build)(spec, terrain)
    except InputError as error:
        raise origin.error(str(error)) from None
    assert level.board is not None
    stranded = level.model.starts[level.model.steps_to_goal[level.model.starts] == 0]
    if len(stranded):
        row, column = np.divmod(level.board.cell_of[stranded[0]], terrain.width)
        raise origin.row_error(row, f"no goal can be reached from the start at ({row},{column}).")
    return level
