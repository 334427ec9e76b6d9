"""Which settings apply: the caller's, then the level's, then ones that suit the level's size."""

import os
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


def resolve(level: Level, given: dict[str, Any]) -> Settings:
    asked = parse_all(given)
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
    settings = Settings(**values)
    try:
        check_together(settings, asked)
    except SettingError as error:
        if error.name in asked or error.name not in common | by_method.get(method, {}):
            raise
        table = f"agent.{method.replace('-', '_')}" if error.name in by_method.get(method, {}) else "agent"
        raise level.plan.origin.key_error(f"{table}.{error.name}", str(error)) from None
    return settings
