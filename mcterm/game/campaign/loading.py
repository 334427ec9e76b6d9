"""Finding the challenge that a user names, and listing them all."""

import os
from itertools import pairwise
from pathlib import Path

from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.challenge_file import challenge_from_file
from mcterm.game.campaign.chapters import CHAPTERS
from mcterm.support import limits
from mcterm.support.errors import InputError, nearest
from mcterm.support.files import as_path, newest_first, read_text
from mcterm.worlds.bundled import bundled_path
from mcterm.worlds.level_file import looks_like_a_challenge

CAMPAIGN = tuple(name for names in CHAPTERS.values() for name in names)


def campaign_path(name: str) -> Path:
    return bundled_path(f"campaign/{name}")


def load_challenge(source: str) -> Challenge:
    """From a bundled name, or a path."""
    path = as_path(source)
    if source in CAMPAIGN and not path.is_file():
        path = campaign_path(source)
    elif not os.path.lexists(path):
        raise InputError(f"{path}: no such file or challenge. {nearest(path.stem, CAMPAIGN)}")
    return challenge_from_file(path, source)


def own_challenges() -> list[str]:
    """The paths of those in levels/, such as a teacher's homework. They may not be valid."""
    return [str(path) for path in sorted(newest_first(Path("levels"))) if _has_a_challenge(path)]


def _has_a_challenge(path: Path) -> bool:
    try:
        return looks_like_a_challenge(read_text(path, limits.CHALLENGE_LISTED_BYTES))
    except InputError:
        return False


def challenges_by_chapter() -> dict[str, dict[str, Challenge | str]]:
    """The campaign, and then the user's own. For a file that cannot be read there is the reason."""

    def read(source: str) -> Challenge | str:
        try:
            return load_challenge(source)
        except InputError as error:
            return str(error)

    chapters = {f"{number} · {title}": names for number, (title, names) in enumerate(CHAPTERS.items(), 1)}
    chapters["Your challenges"] = tuple(own_challenges())
    return {title: {name: read(name) for name in names} for title, names in chapters.items() if names}


def chapter_of(name: str) -> str:
    return next((title for title, names in CHAPTERS.items() if name in names), "")


def successor_of(name: str) -> str | None:
    """The next in the campaign."""
    return dict(pairwise(CAMPAIGN)).get(name)
