"""Opening what a user names: a level, or a save."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcterm.learning.agent import Agent, load_agent
from mcterm.learning.level_settings import level_settings
from mcterm.learning.resolution import Choices, resolve, revise_variations
from mcterm.learning.rivals import new_rivals
from mcterm.learning.settings import parse
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import InputError, SettingError, missing_extra
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import Overrides
from mcterm.worlds.loading import find_level

OVERRIDES = ("kind", "tiles", "start", "goal")


def load_level(
    source: Any, kind: str | None = None, tiles: Any = None, start: Any = None, goal: Any = None
) -> Level:
    """A level from a path, a bundled name, `gym:ID` or a Gymnasium environment."""
    if isinstance(source, Level):
        return source
    level = find_level(source, Overrides(kind, tiles, start, goal))
    level_settings(level)  # a mistake under [agent] is refused even by commands that do not learn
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


def open_run(source: str | Path, options: Choices) -> tuple[Agent, int | None]:
    """A new agent on a level, or a save's agent with settings changed; and the episodes asked for."""
    (agent,), episodes = open_runs(source, options, [{}])
    return agent, episodes


def open_runs(
    source: str | Path, options: Choices, variations: Sequence[Choices]
) -> tuple[list[Agent], int | None]:
    """Like `open_run`, with an agent for each variation. `options` holds settings and map flags."""
    given = {name: value for name, value in options.items() if value is not None}
    overrides = {name: given.pop(name) for name in OVERRIDES if name in given}
    episodes = parse("episodes", given["episodes"]) if "episodes" in given else None
    if not is_save(source):
        return new_rivals(load_level(source, **overrides), given, variations), episodes
    if overrides:
        raise SettingError(
            next(iter(overrides)),
            "a save holds its own level, which cannot be changed from the command line.",
        )
    given.pop("episodes", None)  # on a save it means how many more, and is no new budget
    agents = [load_agent(source) for _ in variations]
    first = agents[0]
    runs = revise_variations(first.level, first.settings, given, variations, first.episodes)
    for agent, settings in zip(agents, runs, strict=True):
        agent.adopt(settings)
    return agents, episodes


def opening_notes(snapshot: Snapshot) -> list[str]:
    """What a user should know as a run begins: how the map was read, and what was decided for them."""
    level, settings = snapshot.level, snapshot.settings
    notes = list(level.notes)
    method_is_named = "method" in settings.choices or "method" in level.spec.agent
    starts_anywhere_unasked = settings.algorithm.starts_anywhere and not method_is_named
    if not snapshot.episodes and (level.spec.bare or starts_anywhere_unasked):
        why = ", as the goal may be hard to find from the start" if starts_anywhere_unasked else ""
        notes.append(f"Using {settings.title}{why}: {settings.brief}, {settings.episodes:,} episodes.")
    return [*notes, *settings.notes]


def require_drawing(level: Level) -> None:
    if level.drawing is None:
        raise InputError(f"{level.name} has no board to show. It works in train, solve, compare and grade.")
