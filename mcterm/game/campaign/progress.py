"""The stars that the player has won, kept with the scores."""

from typing import NamedTuple

from mcterm.game import records
from mcterm.game.campaign.challenge import Challenge


class Result(NamedTuple):
    challenge: str  # its key
    name: str
    stars: int  # 0: a failure


def record(challenge: Challenge, stars: int) -> None:
    records.append("challenges", Result(challenge.key, challenge.title, stars))


def best_stars() -> dict[str, int]:
    """By the challenge's key."""
    results = sorted(records.read("challenges", Result), key=lambda result: result.stars)
    return {result.challenge: result.stars for result in results}


def star_row(stars: int) -> str:
    return ("★" * stars).ljust(3, "☆")
