"""Opening what a user names: a level, or a save."""

import os
from pathlib import Path
from typing import Any

from mcterm.learning.agent import Agent
from mcterm.learning.defaults import level_tables, overruled, resolve
from mcterm.learning.settings import parse
from mcterm.support.errors import InputError, SettingError, missing_extra
from mcterm.worlds.level import Level
from mcterm.worlds.loading import find_level
from mcterm.worlds.reading import Overrides

OVERRIDES = ("kind", "tiles", "start", "goal")


def load_level(
    source: Any, kind: str | None = None, tiles: Any = None, start: Any = None, goal: Any = None
) -> Level:
    """A level from a path, a bundled name, `gym:ID` or a Gymnasium environment."""
    if isinstance(source, Level):
        return source
    level = find_level(source, Overrides(kind, tiles, start, goal))
    level_tables(level)
    return level


def make_env(level: Any, render_mode: str | None = None, max_steps: int | None = None) -> Any:
    """The level as a `gymnasium.Env`, truncated at `max_steps` or else at the level's step cap."""
    try:
        from mcterm.worlds.to_gym import LevelEnv
    except ImportError:
        raise missing_extra("gym", "gymnasium") from None
    loaded = load_level(level)
    return LevelEnv(loaded, resolve(loaded, {"max_steps": max_steps}).max_steps, render_mode)


def is_save(source: str | Path) -> bool:
    if str(source).lower().endswith(".npz"):
        return True
    if not os.path.isfile(source) or not os.access(source, os.R_OK):  # noqa: PTH113 (never raises)
        return False
    with Path(source).open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def open_run(source: str | Path, options: dict[str, Any]) -> tuple[Agent, int | None]:
    """A new agent on a level, or a save's agent with settings changed; and the episodes asked for."""
    given = {name: value for name, value in options.items() if value is not None}
    overrides = {name: given.pop(name) for name in OVERRIDES if name in given}
    episodes = parse("episodes", given["episodes"]) if "episodes" in given else None
    if not is_save(source):
        agent = Agent(load_level(source, **overrides), **given)
        if agent.level.plan.bare:
            settings = agent.settings
            chosen = settings.method == "exploring-starts" and "method" not in given
            why = ", as the goal is too hard to find from the start" if chosen else ""
            agent.level.notes.append(
                f"Using {settings.title}{why}: {settings.brief}, {settings.episodes:,} episodes."
            )
        for name in overruled(agent.level, agent.settings, given):
            agent.level.notes.append(
                f"{name} under [agent] gives way to the method's own. "
                f"To use it, move it to [agent.{agent.settings.method}]."
            )
        return agent, episodes
    from mcterm.learning.saves import load_agent

    for name in overrides:
        raise SettingError(name, "a save holds its own level, which cannot be changed from the command line.")
    agent = load_agent(source)
    agent.change(**given | {"episodes": None})
    return agent, episodes


def require_board(level: Level) -> None:
    if level.board is None and level.kind != "blackjack":
        raise InputError(f"{level.name} has no board to show. It works in train, solve, compare and grade.")
