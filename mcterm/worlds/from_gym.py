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
from mcterm.worlds.gym_ids import GymId
from mcterm.worlds.kinds.lake import FROZEN_LAKE_ACTIONS, LakeLevel
from mcterm.worlds.kinds.table import TableLevel
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import Overrides, build, level_from_file
from mcterm.worlds.model import Transitions, check_size
from mcterm.worlds.spec import LevelSpec, Origin

_CLIFF_ROWS = ("." * 12,) * 3 + ("S" + "C" * 10 + "G",)
_CLIFF_ACTIONS = list(DIRECTIONS)[:4]


def level_from_gym(source: Any, overrides: Overrides) -> Level:
    try:
        from gymnasium.envs import toy_text

        from mcterm.worlds import gym_checks
    except ImportError:
        raise missing_extra("gym", "gymnasium") from None
    env = _make(GymId.parse(source)) if isinstance(source, str) else source
    core = env.unwrapped
    name = printable(_name_of(core))
    origin = Origin(name)
    if doubt := gym_checks.doubt_about(env):
        raise origin.error(doubt)
    step_limit = gym_checks.step_limit(env)
    if isinstance(core, toy_text.BlackjackEnv):
        return with_step_limit(blackjack_level(name, core.sab, core.natural, overrides), step_limit)
    if overrides.given():
        raise SettingError(overrides.given()[0], f"it applies to map files, and {name} has its own rules.")
    if isinstance(level := getattr(core, "level", None), Level):
        return with_step_limit(level, step_limit)
    if not hasattr(core, "P"):
        raise origin.error("it publishes no transition table (env.unwrapped.P), so it has no model to load.")
    if getattr(core, "fickle_passenger", False):
        raise origin.error("its table leaves out the fickle passenger, so exact values would be wrong.")
    lake_rows: tuple[str, ...] = ()
    if isinstance(core, toy_text.FrozenLakeEnv):
        lake_rows = tuple(row.tobytes().decode() for row in np.asarray(core.desc))
    is_cliff = isinstance(core, toy_text.CliffWalkingEnv)
    level = table_level(name, core.P, _start_chances(core, origin), lake_rows, is_cliff)
    return with_step_limit(level, step_limit)


def table_level(name: str, table: Any, start: Any, lake_rows: tuple[str, ...], is_cliff: bool) -> Level:
    """From a table `P` and each state's chance of being the start. FrozenLake and the cliff get a board."""
    origin, actions = Origin(name), None
    spec = LevelSpec(
        name, TableLevel.kind, standard_tiles=TableLevel.standard_tiles, bare=True, origin=origin
    )
    if lake_rows:
        tiles, agent = {"F": Tile("floor")}, {"gamma": LakeLevel.default_gamma}
        spec, actions = replace(spec, rows=lake_rows, tiles=tiles, agent=agent), FROZEN_LAKE_ACTIONS
    elif is_cliff:
        spec, actions = replace(spec, rows=_CLIFF_ROWS), _CLIFF_ACTIONS
    try:
        transitions = _read_table(table, start)
        numbered = [str(action) for action in range(transitions.chance.shape[1])]
        return TableLevel(spec, actions or numbered, transitions)
    except InputError as error:
        raise origin.error(str(error)) from None
    except (TypeError, ValueError, LookupError, OverflowError):
        raise origin.error(
            "its table is not P[state][action] = [(chance, next state, reward, done), …], numbered from 0."
        ) from None


def blackjack_level(name: str, sab: bool, natural_pays: bool, overrides: Overrides) -> Level:
    """Gymnasium's publishes no table, and has the rules of ours."""
    natural = "plain"
    if sab:
        natural = "wins"
    elif natural_pays:
        natural = "pays"
    spec = level_from_file(bundled_path("blackjack"), name, overrides).spec
    return build(replace(spec, name=name, rules=spec.rules | {"natural": natural}))


def with_step_limit(level: Level, step_limit: int | None) -> Level:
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
        return _CLIFF_ACTIONS
    return core.level.actions if isinstance(getattr(core, "level", None), Level) else None


def _make(name: GymId) -> Any:
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"):
            env = gymnasium.make(name.id, **name.arguments)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:  # an environment may raise anything at an argument that it cannot use
        reason = str(error).partition(" was raised from")[0]
        raise InputError(f"{name}: it cannot be made with those arguments: {reason}") from None
    name.check_truth_values(type(env.unwrapped))
    return env


def _name_of(core: Any) -> str:
    import gymnasium

    if not core.spec:
        return type(core).__name__
    registered = gymnasium.registry.get(core.spec.id)
    return str(GymId.made_with(core.spec.id, core.spec.kwargs, registered.kwargs if registered else {}))


def _start_chances(core: Any, origin: Origin) -> Any:
    """As an array or, where there is only one start, as that state's number."""
    start = getattr(core, "initial_state_distrib", getattr(core, "isd", None))
    if start is not None:
        return start
    seen = {str(first): first for first, _ in (core.reset(seed=seed) for seed in range(200))}
    if len(seen) > 1:
        raise origin.error("it starts at random but publishes no initial_state_distrib.")
    return seen.popitem()[1]


def _read_table(table: Any, start: Any) -> Transitions:
    states, actions = len(table), len(table[0])
    listed = [table[state][action] for state in range(states) for action in range(actions)]
    counts = np.array([len(outcomes) for outcomes in listed])
    check_size(states, actions, int(counts.max()))
    cube = np.zeros((len(listed), counts.max(), 4))
    cube[np.arange(counts.max()) < counts[:, None]] = [outcome for outcomes in listed for outcome in outcomes]
    chance, lands, reward, ends = (
        part.reshape(states, actions, -1).copy() for part in np.moveaxis(cube, 2, 0)
    )
    if np.isscalar(start):
        start = np.arange(states) == start
    return Transitions(chance, lands.astype(np.int64), reward, ends != 0, np.asarray(start, float))
