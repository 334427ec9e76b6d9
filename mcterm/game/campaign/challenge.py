"""A challenge: a level, what the player may do to it, and what counts as success."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mcterm.game.campaign.measures import MEASURES, Goal
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import parse, shown
from mcterm.support.errors import SettingError
from mcterm.worlds.level import Level

MOST_STARS = 3


@dataclass(frozen=True, eq=False)
class Challenge:
    name: str  # a bundled name, or the path of its file
    level: Level
    type: str  # a key of challenge_file.TYPES
    brief: str
    hint: str = ""  # shown after failures
    why: str = ""  # shown on success
    # For a crowd of agents, in a `tune` or a `build`
    goal: Goal = field(default_factory=lambda: Goal(MEASURES["value"], 0.0, 1.0))
    agents: int = 0
    stars: tuple[int, ...] = ()  # how many agents must reach the goal for one star, two and three
    may_change: tuple[str, ...] = ()
    choices: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)  # the only values of some of those
    pieces: str = ""  # a character for each tile that may be placed

    @property
    def title(self) -> str:
        return self.level.name

    @cached_property
    def key(self) -> str:
        """What progress is stored under. Rewording a challenge keeps it, and changing its rules does not."""
        goal = self.goal
        rules = (
            self.level.fingerprint,
            self.type,
            goal.measure.name,
            goal.threshold,
            self.may_change,
            self.pieces,
        )
        return hashlib.sha256(repr(rules).encode()).hexdigest()[:16]

    def stars_for(self, successes: int) -> int:
        return sum(successes >= needed for needed in self.stars)

    def check_changes(self, changes: Mapping[str, Any]) -> None:
        """Refuse any that the challenge does not permit."""
        for name, value in changes.items():
            if name not in self.may_change:
                permitted = f"only {', '.join(self.may_change)}" if self.may_change else "no setting"
                raise SettingError(name, f"this challenge lets you change {permitted}.")
            given, allowed = parse(name, value), [parse(name, each) for each in self.choices.get(name, ())]
            if allowed and given not in allowed:
                raise SettingError(name, f"this challenge offers {', '.join(map(shown, allowed))}.")
        resolve(self.level, changes)  # refuses any that do not go with the rest
