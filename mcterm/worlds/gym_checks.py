"""Whether a Gymnasium environment really behaves as its table says."""

from collections.abc import Iterator
from typing import Any

import gymnasium
from gymnasium import wrappers

from mcterm.worlds.to_gym import LevelEnv

# These pass observations, actions and rewards through unchanged.
_HARMLESS: tuple[Any, ...] = (
    gymnasium.Wrapper,
    wrappers.TimeLimit,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.Autoreset,
    wrappers.RecordEpisodeStatistics,
    wrappers.RecordVideo,
    wrappers.RenderCollection,
    wrappers.HumanRendering,
)
_METHODS_THAT_MAKE_THE_RULES = ("step", "reset")


def doubt_about(env: Any) -> str | None:
    """Why its table cannot be trusted, if it cannot. Code is never assumed to leave the rules alone."""
    core = env.unwrapped
    innermost = [env, *(wrapper.env for wrapper in _wrappers(env))][-1]
    if innermost is not core:
        return f"{type(innermost).__name__} stands in for another environment, and may change its rules."
    for method in _METHODS_THAT_MAKE_THE_RULES:
        for wrapper in _wrappers(env):
            known = [getattr(harmless, method) for harmless in _HARMLESS]
            if method in vars(wrapper) or getattr(type(wrapper), method) not in known:
                name = type(wrapper).__name__
                return (
                    f"the {name} wrapper has its own {method}, and may change what the table says. Remove it."
                )
        if _is_overridden(core, method):
            return (
                f"{type(core).__name__} overrides {method}, so its table may no longer hold. "
                "Make the change in its table P, and leave the method as it is."
            )
    return None


def step_limit(env: Any) -> int | None:
    """The step at which its episodes are truncated: the least of all its limits."""
    found = [each._max_episode_steps for each in _wrappers(env) if isinstance(each, wrappers.TimeLimit)]
    if isinstance(env.unwrapped, LevelEnv):
        found.append(env.unwrapped.max_steps)
    return int(min(found)) if found else None


def _wrappers(env: Any) -> Iterator[Any]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _is_overridden(core: Any, method: str) -> bool:
    """Whether it replaces the method of an environment that already had rules of its own."""
    versions = [
        vars(owner)[method]
        for owner in (core, *type(core).__mro__)
        if owner is not gymnasium.Env and method in vars(owner)
    ]
    return sum(not getattr(version, "__isabstractmethod__", False) for version in versions) > 1
