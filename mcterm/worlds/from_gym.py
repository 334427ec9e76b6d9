"""Levels from Gymnasium environments that publish their table."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError, missing_extra
from mcterm.support.text import printable
from mcterm.worlds.board import DIRECTIONS, Tile
from mcterm.worlds.bundled import bundled_path
from mcterm.worlds.kinds.lake import FROZEN_LAKE_ACTIONS, LakeLevel
from mcterm.worlds.kinds.table import TableLevel
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import Overrides, build, level_from_file
from mcterm.worlds.model import Transitions, check_size
from mcterm.worlds.spec import LevelSpec, Origin

_CLIFF_ROWS = ("." * 12,) * 3 + ("S" + "C" * 10 + "G",)


def level_from_gym(source: Any, overrides: Overrides) -> Level:
    try:
        from gymnasium.envs import toy_text

        from mcterm.worlds import gym_checks
    except ImportError:
        raise missing_extra("gym", "gymnasium") from None
    env = _make(source.removeprefix("gym:")) if isinstance(source, str) else source
    core = env.unwrapped
    name = printable(f"gym:{core.spec.id}" if core.spec else type(core).__name__)
    origin = Origin(name)
    if doubt := gym_checks.doubt_about(env):
        raise origin.error(doubt)
    step_limit = gym_checks.step_limit(env)
    if isinstance(core, toy_text.BlackjackEnv):
        return _with_step_limit(_blackjack(core, name, overrides), step_limit)
    if overrides.given():
        raise SettingError(overrides.given()[0], f"it applies to map files, and {name} has its own rules.")
    if isinstance(level := getattr(core, "level", None), Level):
        return _with_step_limit(level, step_limit)
    if not hasattr(core, "P"):
        raise origin.error("it publishes no transition table (env.unwrapped.P), so it has no model to load.")
    if getattr(core, "fickle_passenger", False):
        raise origin.error("its table leaves out the fickle passenger, so exact values would be wrong.")

    spec = LevelSpec(
        name, TableLevel.kind, standard_tiles=TableLevel.standard_tiles, bare=True, origin=origin
    )
    if isinstance(core, toy_text.FrozenLakeEnv):
        rows = tuple(row.tobytes().decode() for row in np.asarray(core.desc))
        spec = replace(spec, rows=rows, tiles={"F": Tile("floor")}, agent={"gamma": LakeLevel.default_gamma})
    elif isinstance(core, toy_text.CliffWalkingEnv):
        spec = replace(spec, rows=_CLIFF_ROWS)
    try:
        transitions = _read_table(core)
        actions = action_names(core) or [str(action) for action in range(transitions.chance.shape[1])]
        return _with_step_limit(TableLevel(spec, actions, transitions), step_limit)
    except InputError as error:
        raise origin.error(str(error)) from None
    except (TypeError, ValueError, LookupError, OverflowError):
        raise origin.error(
            "its table is not P[state][action] = [(chance, next state, reward, done), …], numbered from 0."
        ) from None


def _blackjack(core: Any, name: str, overrides: Overrides) -> Level:
    """Gymnasium's publishes no table, and has the rules of ours."""
    natural = "plain"
    if core.sab:
        natural = "wins"
    elif core.natural:
        natural = "pays"
    spec = level_from_file(bundled_path("blackjack"), name, overrides).spec
    return build(replace(spec, name=name, rules=spec.rules | {"natural": natural}))


def _with_step_limit(level: Level, step_limit: int | None) -> Level:
    """The level, with an environment's limit as its step cap, whatever its own tables say."""
    if step_limit is None:
        return level
    cap = {"max_steps": min(step_limit, limits.MAX_STEPS)}
    own_tables = {
        method: values | cap
        for method, values in level.spec.agent.items()
        if isinstance(values, dict) and "max_steps" in values
    }
    return level.with_agent_settings(level.spec.agent | own_tables | cap)


def action_names(env: Any) -> list[str] | None:
    """What an environment's action numbers mean, where that is known."""
    from gymnasium.envs import toy_text

    core = env.unwrapped
    if isinstance(core, toy_text.FrozenLakeEnv):
        return FROZEN_LAKE_ACTIONS
    if isinstance(core, toy_text.CliffWalkingEnv):
        return list(DIRECTIONS)[:4]
    return core.level.actions if isinstance(getattr(core, "level", None), Level) else None


def _make(env_id: str) -> Any:
    import gymnasium

    if ":" in env_id:  # Gymnasium would import the part before the colon
        raise InputError(
            f"gym:{env_id}: an id cannot name a module. In Python, pass load_level the environment."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(env_id)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"gym:{env_id}: {error}") from None


def _read_table(core: Any) -> Transitions:
    states, actions = len(core.P), len(core.P[0])
    listed = [core.P[state][action] for state in range(states) for action in range(actions)]
    counts = np.array([len(outcomes) for outcomes in listed])
    check_size(states, actions, int(counts.max()))
    cube = np.zeros((len(listed), counts.max(), 4))
    cube[np.arange(counts.max()) < counts[:, None]] = [outcome for outcomes in listed for outcome in outcomes]
    chance, lands, reward, ends = (
        part.reshape(states, actions, -1).copy() for part in np.moveaxis(cube, 2, 0)
    )
    start = getattr(core, "initial_state_distrib", getattr(core, "isd", None))
    if start is None:
        seen = {int(core.reset(seed=seed)[0]) for seed in range(200)}
        if len(seen) > 1:
            raise InputError("it starts at random but publishes no initial_state_distrib.")
        start = np.arange(states) == seen.pop()
    return Transitions(chance, lands.astype(np.int64), reward, ends != 0, np.asarray(start, float))
