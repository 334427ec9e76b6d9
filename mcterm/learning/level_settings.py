"""The settings that a level file holds, under [agent] and [agent.METHOD]."""

from typing import Any, NamedTuple

from mcterm.learning.methods import METHODS
from mcterm.learning.settings import parse, parse_all
from mcterm.support.errors import SettingError, nearest
from mcterm.support.text import quoted
from mcterm.worlds.level import Level


class LevelSettings(NamedTuple):
    common: dict[str, Any]
    by_method: dict[str, dict[str, Any]]

    def own(self, method: str) -> dict[str, Any]:
        return self.by_method.get(method, {})


def level_settings(level: Level) -> LevelSettings:
    """Parsed. A bad one is refused with its line in the file."""
    found = LevelSettings({}, {})
    for key, value in level.spec.agent.items():
        method, path = key.replace("_", "-"), "agent"
        try:
            if not isinstance(value, dict):
                found.common[key] = parse(key, value)
                continue
            if method not in METHODS:
                raise SettingError(key, f"no such method. {nearest(method, METHODS)}")
            path = f"agent.{key}"
            found.by_method[method] = parse_all(value)
            for name in ("gamma", "method"):
                if name in value:
                    raise SettingError(
                        name, f"it belongs to the whole level: move it from {quoted(key)} to [agent]."
                    )
        except SettingError as error:
            raise level.spec.origin.key_error(f"{path}.{error.name}", str(error)) from None
    return found


def level_gamma(level: Level) -> float:
    return float(level_settings(level).common.get("gamma", level.default_gamma))
