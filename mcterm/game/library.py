"""The levels and saves that the home screen offers. Listing them opens none."""

import time
from pathlib import Path
from typing import NamedTuple

from mcterm.learning.agent import Agent
from mcterm.learning.saves import peek
from mcterm.learning.sources import load_level, open_run, require_drawing
from mcterm.support.errors import McTermError
from mcterm.support.files import newest_first, unsaved_folder
from mcterm.support.text import round_count
from mcterm.worlds.bundled import BUNDLED, GROUPS, bundled_header, bundled_path


class Entry(NamedTuple):
    label: str  # until it has been read
    source: str
    is_save: bool = False
    is_autosave: bool = False
    is_campaign: bool = False  # its source is then only a level to preview


CAMPAIGN_ENTRY = Entry("The campaign", "four-by-three", is_campaign=True)


class Summary(NamedTuple):
    """What a line of the list says of an entry."""

    name: str
    detail: str = ""  # of a save: how far it has got, and when
    fingerprint: str = ""  # of a level
    problem: str = ""
    method: str = ""  # of a save


def level_groups() -> dict[str, list[Entry]]:
    groups = {
        title: [Entry(bundled_header(name)["name"], name) for name in names]
        for title, names in GROUPS.items()
    }
    own = sorted(newest_first(Path("levels")))
    is_a_checkout = bool(own) and Path("levels").samefile(bundled_path("cliff").parent)
    if is_a_checkout:
        own = [path for path in own if path.stem not in BUNDLED or path.suffix != ".txt"]
    return groups | {"Your levels": [Entry(path.name, str(path)) for path in own]}


def saves() -> list[Entry]:
    return [Entry(path.name, str(path), is_save=True) for path in newest_first(Path("saves"), ".npz")]


def autosaves() -> list[Entry]:
    paths = newest_first(unsaved_folder(), ".npz")
    return [Entry(path.stem, str(path), is_save=True, is_autosave=True) for path in paths]


def latest_run(*lists: list[Entry]) -> Entry | None:
    """Of lists of saves that each have their newest first."""
    return max((entries[0] for entries in lists if entries), key=_saved_at, default=None)


def delete_autosave(entry: Entry) -> None:
    assert entry.is_autosave
    try:
        Path(entry.source).unlink(missing_ok=True)
    except OSError as error:
        raise McTermError(f"Cannot delete {entry.source}: {error.strerror}.") from None


def opened(source: str) -> Agent:
    agent = open_run(source, {})[0]
    require_drawing(agent.level)
    return agent


def summary(entry: Entry) -> Summary:
    """A save's tables are left unread."""
    try:
        if entry.is_campaign:
            return _campaign_summary(entry)
        if entry.is_save:
            meta = peek(entry.source)
            name, method = str(meta.header.get("name", entry.label)), meta.settings.get("method", "")
            detail = f"{round_count(meta.episodes)} ep · {time_ago(time.time() - _saved_at(entry))}"
            return Summary(name, detail, method=str(method))
        level = load_level(entry.source)
        require_drawing(level)
    except McTermError as error:
        return Summary(entry.label, problem=str(error))
    return Summary(level.name, fingerprint=level.fingerprint)


def _campaign_summary(entry: Entry) -> Summary:
    from mcterm.game.campaign.loading import CAMPAIGN, load_challenge  # not needed for the first frame
    from mcterm.game.campaign.progress import best_stars

    stars = best_stars()
    passed = sum(stars.get(load_challenge(name).key, 0) > 0 for name in CAMPAIGN)
    return Summary(entry.label, f"{passed}/{len(CAMPAIGN)}")


def time_ago(seconds: float) -> str:
    for length, unit in ((86_400, "d"), (3600, "h"), (60, "m")):
        if seconds >= length:
            return f"{int(seconds // length)}{unit} ago"
    return "just now"


def _saved_at(entry: Entry) -> float:
    try:
        return Path(entry.source).stat().st_mtime
    except OSError:
        return 0.0
