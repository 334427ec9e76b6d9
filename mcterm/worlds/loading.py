"""Finding the level that a user names."""

import os
from typing import Any

from mcterm.support.errors import InputError, nearest
from mcterm.support.files import as_path
from mcterm.worlds.bundled import BUNDLED, bundled_path
from mcterm.worlds.from_gym import level_from_gym
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import Overrides, level_from_file


def find_level(source: Any, overrides: Overrides) -> Level:
    """The level at a path, with a bundled name or `gym:ID`, or in a Gymnasium environment."""
    if hasattr(source, "unwrapped") or (isinstance(source, str) and source.startswith("gym:")):
        return level_from_gym(source, overrides)
    path = as_path(source)
    if source in BUNDLED and not path.is_file():
        path = bundled_path(source)
    elif not os.path.lexists(path):
        raise InputError(f"{path}: no such file or bundled level. {nearest(path.stem, BUNDLED)}")
    if path.suffix.lower() == ".npz":
        raise InputError(f"{path}: this is a save, and a level is needed here.")
    return level_from_file(path, str(source), overrides)
