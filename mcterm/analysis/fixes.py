"""What the coach can offer. Each function gives None where its remedy could not help this run."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcterm.learning.agent import Agent
from mcterm.learning.defaults import ALPHA, default_settings
from mcterm.learning.methods import SAMPLE_AVERAGE
from mcterm.learning.settings import shown
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.transfer import carried_over
from mcterm.support import limits
from mcterm.support.text import number
from mcterm.worlds.board import Tile
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import build

_CAP_FOR_EACH_STEP_OF_THE_ROUTE = 3


@dataclass(frozen=True)
class Fix:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)
    pit_reward: float | None = None

    def apply(self, agent: Agent) -> Agent:
        if self.pit_reward is not None:
            spec = agent.level.spec
            pits = {
                symbol: Tile("pit", self.pit_reward)
                for symbol, tile in spec.legend.items()
                if tile.role == "pit"
            }
            agent = carried_over(agent, build(replace(spec, tiles=spec.tiles | pits)))
        agent.change(**self.changes)
        return agent

    @property
    def advice(self) -> str:
        """The fix for someone at the command line."""
        if self.pit_reward is not None:
            return f"Give pits a reward of {number(self.pit_reward)} under [tiles]."
        flags = [f"--{name.replace('_', '-')} {shown(value)}" for name, value in self.changes.items()]
        return "Try " + " ".join(flags)


LOWER_GAMMA = Fix("γ 0.9", {"gamma": 0.9})
FALLING_ALPHA = Fix(f"α {ALPHA}", {"alpha": ALPHA})
WEIGHTED_SAMPLING = Fix("weighted sampling", {"sampling": "weighted"})
MONTE_CARLO = Fix("on-policy Monte Carlo", {"method": "on-policy"})


def longer_cap(snapshot: Snapshot) -> Fix | None:
    """For a prediction, or a cap that is below the usual one and leaves little room to find the goal."""
    settings, level = snapshot.settings, snapshot.level
    roomy = _CAP_FOR_EACH_STEP_OF_THE_ROUTE * level.model.route_length
    usual = default_settings(level)["max_steps"]
    if not settings.policy and settings.max_steps >= min(roomy, usual):
        return None
    cap = min(max(10 * settings.max_steps, usual), limits.MAX_STEPS)
    return Fix(f"cap {cap:,}", {"max_steps": cap}) if cap > settings.max_steps else None


def full_budget(snapshot: Snapshot) -> Fix | None:
    """For a run that has had far fewer episodes than usual."""
    settings = snapshot.settings
    if settings.off_policy and not settings.policy and snapshot.level.model.is_random:
        return None  # more of its episodes are as likely to lead it astray
    usual = default_settings(snapshot.level)["episodes"]
    if snapshot.episodes < usual / 2:
        return _episodes(usual)
    return None


def usual_alpha(snapshot: Snapshot) -> Fix | None:
    usual = default_settings(snapshot.level)["alpha"]
    return Fix(f"α {usual}", {"alpha": usual}) if snapshot.settings.alpha != usual else None


def more_episodes(snapshot: Snapshot) -> Fix:
    return full_budget(snapshot) or _episodes(min(4 * snapshot.episodes, limits.EPISODES))


def exploring_starts(snapshot: Snapshot) -> Fix | None:
    settings = snapshot.settings
    if settings.algorithm.starts_anywhere or settings.policy:
        return None
    changes: dict[str, Any] = {"method": "exploring-starts"}
    if "epsilon" in settings.choices:  # it would outrank the method's own
        changes["epsilon"] = 0
    if settings.alpha == SAMPLE_AVERAGE:
        changes["alpha"] = default_settings(snapshot.level)["alpha"]
    return Fix("exploring starts", changes)


def costlier_pits(level: Level) -> Fix | None:
    """Worse than walking over every cell, for a map of the user's own on which steps cost."""
    if not level.has_map or not level.board or level.rule("step") >= 0:
        return None
    terrain = level.board.terrain
    ruin = min(level.rule("step"), -1) * max(100, terrain.tiles.size)
    cheapest = max(map(level.board.reward_at, np.flatnonzero(terrain.cells_with("pit")).tolist()))
    return Fix("costlier pits", pit_reward=ruin) if cheapest > ruin >= -limits.REWARD else None


def wider_search(snapshot: Snapshot) -> Fix:
    """For an agent that has not found the way."""
    can_arrive = snapshot.settings.max_steps >= snapshot.level.model.route_length
    if can_arrive and (fix := exploring_starts(snapshot)):
        return fix
    return longer_cap(snapshot) or more_episodes(snapshot)


def _episodes(count: int) -> Fix:
    return Fix(f"{count:,} episodes", {"episodes": count})
