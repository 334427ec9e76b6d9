"""The levels that come with mcterm."""

import tomllib
from pathlib import Path
from typing import Any

# From easy to hard.
GROUPS = {
    "First steps": ("tiny", "corners", "four-by-three"),
    "Risk and reward": ("cliff", "shortcut", "two-prizes"),
    "Finding the way": ("maze", "windy"),
    "Cards": ("blackjack", "blackjack-casino"),
    "Ice and fog": ("lake", "icy-bridge", "fog", "lake-8x8"),
    "Long hauls": ("big-maze", "track-bend", "track-hairpin"),
}
BUNDLED = tuple(name for names in GROUPS.values() for name in names)


def bundled_path(name: str) -> Path:
    package = Path(__file__).parent.parent
    installed = package / "levels"  # a wheel has them here, and a checkout beside the package
    return (installed if installed.is_dir() else package.parent / "levels") / f"{name}.txt"


def bundled_header(name: str) -> dict[str, Any]:
    return tomllib.loads(bundled_path(name).read_text(encoding="utf-8").partition("\n---")[0])
