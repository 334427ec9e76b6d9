"""The campaign's screens: one that lists it, and one for each type of challenge."""

from collections.abc import Mapping
from typing import Any

from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.loading import load_challenge, successor_of
from mcterm.tui.campaign.base import ChallengeScreen
from mcterm.tui.campaign.blind import BlindScreen
from mcterm.tui.campaign.build import BuildScreen
from mcterm.tui.campaign.lesson import LessonScreen
from mcterm.tui.campaign.tune import TuneScreen

SCREENS: dict[str, type[ChallengeScreen]] = {
    "lesson": LessonScreen,
    "tune": TuneScreen,
    "build": BuildScreen,
    "blind": BlindScreen,
}


def challenge_screen(challenge: Challenge, settings: Mapping[str, Any] | None = None) -> ChallengeScreen:
    """`settings` are those to begin with, where any may change."""
    screen = SCREENS[challenge.type](challenge, settings or {})
    if successor := successor_of(challenge.name):
        screen.successor = lambda: challenge_screen(load_challenge(successor))
    return screen
