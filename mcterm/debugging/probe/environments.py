"""Reading what an environment says of itself."""

from __future__ import annotations

import pickle  # only between mcterm's own two processes
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from .keys import key_of
from .messages import Environment

_PLAIN = (bool, int, float, str, type(None))
_STATE_NAMES = ("s", "state", "_state", "current_state", "pos", "position", "agent_pos", "location")


def core_of(env: Any) -> Any:
    return getattr(env, "unwrapped", env)


def action_count(env: Any) -> int | None:
    """None if its actions are not numbered."""
    for owner, name in ((getattr(env, "action_space", None), "n"), (env, "n_actions"), (env, "nA")):
        if isinstance(count := getattr(owner, name, None), (int, np.integer)):
            return int(count)
    return None


def identity(env: Any) -> str:
    """The same for two environments with the same rules, however they are shown, timed or recorded."""
    core = core_of(env)
    arguments = {name: value for name, value in _arguments(core).items() if name != "render_mode"}
    spaces = [getattr(env, name, None) for name in ("observation_space", "action_space")]
    return repr((type(core), sorted(arguments.items()), spaces))


def describe(env: Any, actions: int) -> Environment:
    core = core_of(env)
    spec = getattr(core, "spec", None)
    registered = sys.modules["gymnasium"].registry.get(spec.id) if spec else None
    return Environment(
        id=spec.id if spec else type(core).__name__,
        arguments=_arguments(core),
        usual_arguments=_plain(registered.kwargs) if registered else {},
        classes=[each.__name__ for each in type(core).__mro__],
        actions=actions,
        observation_sizes=_sizes(getattr(env, "observation_space", None)),
        step_limit=_step_limit(env),
        rules=_rules(core),
    )


def state_reader(env: Any, observation: Any) -> Callable[[], Any] | None:
    """A way to ask a freshly reset environment what it would show, for scripts that then move its start."""
    core = core_of(env)
    readers = [getattr(core, "_get_obs", None), *(partial(getattr, core, name) for name in _STATE_NAMES)]
    for reader in filter(None, readers):
        with suppress(Exception):  # it may not be there, or may want arguments
            if key_of(reader()) == key_of(observation):
                return reader
    return None


def small_variables(env: Any) -> str:
    """Its numbers and short sequences, as text that differs if the script has set one of them."""
    values = getattr(core_of(env), "__dict__", {}).values()
    sequences = [value for value in values if isinstance(value, (tuple, list, np.ndarray))]
    numbers = [value for value in values if isinstance(value, (int, np.integer))]
    return repr((numbers, [list(each) for each in sequences if np.ndim(each[:1]) == 1 and len(each) < 5]))


def has_drawn_luck(env: Any, seed: int) -> bool:
    """Whether its generator, last seeded with `seed`, has been used since."""
    generator = getattr(core_of(env), "_np_random", None)
    if not isinstance(generator, np.random.Generator):
        return False
    return bool(generator.bit_generator.state != np.random.default_rng(seed).bit_generator.state)


def _arguments(core: Any) -> dict[str, Any]:
    spec = getattr(core, "spec", None)
    return _plain(spec.kwargs) if spec else {}


def _plain(value: Any) -> Any:
    """With nothing but Python's own types."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, (np.ndarray, np.generic)):
        return _plain(value.tolist())
    return value if type(value) in _PLAIN else type(value).__name__


def _sizes(space: Any) -> tuple[int, ...]:
    kind = type(space).__name__
    if kind == "Discrete":
        return (int(space.n),)
    if kind == "MultiDiscrete":
        return key_of(space.nvec)
    parts = [_sizes(part) for part in space.spaces] if kind == "Tuple" else []
    return key_of(parts) if all(parts) else ()


def _step_limit(env: Any) -> int | None:
    limits = []
    while env is not None:
        own = getattr(env, "__dict__", {})
        limits += [
            own[name] for name in ("_max_episode_steps", "max_steps") if isinstance(own.get(name), int)
        ]
        env = own.get("env")
    return min(limits, default=None)


def _rules(core: Any) -> dict[str, Any]:
    own = getattr(core, "__dict__", {})
    if type(own.get("level")).__module__.startswith("mcterm."):
        return {"level": pickle.dumps(own["level"])}
    rules = {name: _plain(own[name]) for name in ("P", "sab", "natural") if name in own}
    if (start := own.get("initial_state_distrib", own.get("isd"))) is not None:
        rules["start"] = _plain(start)
    if isinstance(rows := own.get("desc"), np.ndarray) and rows.dtype.kind == "S":
        rules["lake_rows"] = tuple(row.tobytes().decode() for row in rows)
    return rules
