"""The levels and saves that the picker offers. Listing them opens none."""

from pathlib import Path
from typing import NamedTuple

from mcterm.learning.agent import Agent, load_agent
from mcterm.learning.saves import peek
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.sources import load_level, open_run, require_drawing
from mcterm.support.errors import McTermError
from mcterm.support.files import newest_first, unsaved_folder
from mcterm.worlds.bundled import BUNDLED, bundled_header, bundled_path
from mcterm.worlds.level import Level


class Entry(NamedTuple):
    label: str
    source: str
    is_save: bool = False


class Summary(NamedTuple):
    name: str
    about: str = ""
    fingerprint: str = ""
    problem: str = ""
    level: Level | None = None
    snapshot: Snapshot | None = None


def entries() -> dict[str, list[Entry]]:
    """By section."""
    own = sorted(newest_first(Path("levels")))
    if own and Path("levels").samefile(
        bundled_path("cliff").parent
    ):  # in a checkout, those are the bundled ones
        own = [path for path in own if path.stem not in BUNDLED or path.suffix != ".txt"]
    unsaved = newest_first(unsaved_folder(), ".npz")
    return {
        "levels, easy to hard": [Entry(bundled_header(name)["name"], name) for name in BUNDLED],
        "in levels/": [Entry(path.name, str(path)) for path in own],
        "in saves/": [Entry(path.name, str(path), True) for path in newest_first(Path("saves"), ".npz")],
        "unsaved, latest first": [Entry(path.stem, str(path), True) for path in unsaved],
    }


def opened(source: str) -> Agent:
    agent = open_run(source, {})[0]
    require_drawing(agent.level)
    return agent


def summary(entry: Entry, in_full: bool) -> Summary:
    """`in_full` also gives what a preview needs. Without it, a save's tables are left unread."""
    try:
        if entry.is_save and not in_full:
            peek(entry.source)
            return Summary(entry.label)
        snapshot = load_agent(entry.source).snapshot() if entry.is_save else None
        level = snapshot.level if snapshot else load_level(entry.source)
        require_drawing(level)
    except McTermError as error:
        return Summary(entry.label, problem=str(error))
    about = level.spec.about or " ".join(level.notes)
    if snapshot:
        about = f"{snapshot.episodes:,} episodes of {snapshot.settings.title}: {snapshot.settings.brief}."
    return Summary(level.name, about, level.fingerprint, "", level if in_full else None, snapshot)
