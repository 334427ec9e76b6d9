"""The levels that come with mcterm."""

import tomllib
from pathlib import Path
from typing import Any

# From easy to hard.
BUNDLED = (
    "tiny",
    "corners",
    "four-by-three",
    "cliff",
    "shortcut",
    "two-prizes",
    "maze",
    "windy",
    "blackjack",
    "blackjack-casino",
    "lake",
    "icy-bridge",
    "fog",
    "lake-8x8",
    "big-maze",
    "track-bend",
    "track-hairpin",
)


def bundled_path(name: str) -> Path:
    package = Path(__file__).parent.parent
    installed = package / "levels"  # a wheel has them here, and a checkout beside the package
    return (installed if installed.is_dir() else package.parent / "levels") / f"{name}.txt"


def bundled_header(name: str) -> dict[str, Any]:
    return tomllib.loads(bundled_path(name).read_text(encoding="utf-8").partition("\n---")[0])
