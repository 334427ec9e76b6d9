"""Which settings apply: the caller's, then the level's, then ones that suit the level's size."""

import os
from dataclasses import replace
from typing import Any

from mcterm.learning import suited
from mcterm.learning.settings import METHODS, Settings, check_together, parse, parse_all
from mcterm.support.errors import SettingError, nearest
from mcterm.support.text import quoted
from mcterm.worlds.level import Level


def level_tables(level: Level) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The level's [agent] settings, and its [agent.METHOD] ones by method."""
    common: dict[str, Any] = {}
    by_method: dict[str, dict[str, Any]] = {}
    for key, value in level.plan.agent.items():
        method, path = key.replace("_", "-"), "agent"
        try:
            if not isinstance(value, dict):
                common[key] = parse(key, value)
                continue
            if method not in METHODS:
                raise SettingError(key, f"no such method. {nearest(method, METHODS)}")
            path = f"agent.{key}"
            by_method[method] = parse_all(value)
            for fixed in sorted({"gamma", "method"} & set(value)):
                raise SettingError(
                    fixed, f"it belongs to the whole level: move it from {quoted(key)} to [agent]."
                )
        except SettingError as error:
            raise level.plan.origin.key_error(f"{path}.{error.name}", str(error)) from None
    return common, by_method


def level_gamma(level: Level) -> float:
    return float(level_tables(level)[0].get("gamma", 0.99 if level.kind == "lake" else 1.0))


def new_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def _values(level: Level, asked: dict[str, Any]) -> dict[str, Any]:
    common, by_method = level_tables(level)
    predicting = "policy" in asked or "policy" in common
    method = asked.get("method") or common.get("method") or suited.method(level, predicting)
    gamma = asked.get("gamma", level_gamma(level))
    chosen = common | parse_all(suited.method_defaults(level, method, predicting))
    chosen |= by_method.get(method, {}) | asked
    values: dict[str, Any] = {"visits": "first", "sampling": "weighted", "policy": None, "initial_q": 0.0}
    values |= parse_all(suited.general_defaults(level, method, chosen)) | chosen
    values |= {"method": method, "gamma": gamma}
    values.setdefault("seed", new_seed())
    return values


def resolve(level: Level, given: dict[str, Any]) -> Settings:
    asked = parse_all(given)
    settings = Settings(**_values(level, asked))
    try:
        check_together(settings, asked)
    except SettingError as error:
        method, (common, by_method) = settings.method, level_tables(level)
        if error.name in asked or error.name not in common | by_method.get(method, {}):
            raise
        table = f"agent.{method.replace('-', '_')}" if error.name in by_method.get(method, {}) else "agent"
        raise level.plan.origin.key_error(f"{table}.{error.name}", str(error)) from None
    return settings


def overruled(level: Level, settings: Settings, given: dict[str, Any]) -> list[str]:
    """What an [agent] table that chose its own method asks for, and the method overrides."""
    common, by_method = level_tables(level)
    if given.keys() & {"method", "policy"} or not common.keys() & {"method", "policy"}:
        return []
    outranking = given | by_method.get(settings.method, {})
    return [name for name in common if name not in outranking and common[name] != getattr(settings, name)]


def changed(level: Level, settings: Settings, changes: dict[str, Any], episodes_done: int) -> Settings:
    """The settings with changes that are possible in the middle of a run."""
    asked = parse_all(changes)
    for name in ("seed", "initial_q", "policy"):
        if name in asked and asked[name] != getattr(settings, name):
            raise SettingError(
                name, "it is fixed once a run has begun. Start again from the level to change it."
            )
    values = _brought_by(asked.get("method", settings.method), level, settings) | asked
    schedule = values.pop("epsilon", settings.epsilon)
    if schedule.typed != settings.epsilon.typed:  # repeating a run's own flag does not restart its schedule
        values["epsilon"] = schedule._replace(since=episodes_done if schedule.over > 0 else 0)
    result = replace(settings, **values)
    check_together(result, asked)
    return result


def _brought_by(method: str, level: Level, settings: Settings) -> dict[str, Any]:
    """The defaults in which another method differs from the present one."""
    if method == settings.method:
        return {}
    shared = parse_all({"policy": settings.policy, "episodes": settings.episodes})
    old, new = (_values(level, shared | {"method": name}) for name in (settings.method, method))
    return {name: new[name] for name in ("epsilon", "alpha", "max_steps") if new[name] != old[name]}
