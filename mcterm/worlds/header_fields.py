"""What may stand in a level's header: each key's check, and its value if it is left out."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mcterm.support import limits
from mcterm.support.errors import InputError
from mcterm.support.text import quoted


class Field(NamedTuple):
    accepts: Callable[[Any], bool]
    wanted: str  # completes "it must be …"
    default: Any = None
    ignores_case: bool = False

    def checked(self, name: str, value: Any) -> Any:
        """The value as a spec holds it."""
        if self.ignores_case and isinstance(value, str):
            value = value.lower()
        if not self.accepts(value):
            raise InputError(f"{name} must be {self.wanted}, not {quoted(value)}.")
        return tuple(value) if isinstance(value, list) else value

    def with_default(self, default: Any) -> "Field":
        return self._replace(default=default)


def number_between(low: float, high: float, wanted: str) -> Field:
    return Field(lambda value: type(value) in (int, float) and low <= value <= high, wanted)


def whole_numbers(wanted: str) -> Field:
    def accepts(value: Any) -> bool:
        return isinstance(value, list) and all(type(n) is int and abs(n) <= limits.MAP_SIDE for n in value)

    return Field(accepts, wanted, default=())


def one_of(*choices: str) -> Field:
    wanted = "one of " + ", ".join(f'"{choice}"' for choice in choices)
    return Field(lambda value: value in choices, wanted, ignores_case=True)


TEXT = Field(lambda value: isinstance(value, str), "text in double quotes")
TRUTH = Field(lambda value: isinstance(value, bool), "true or false")
SECTION = Field(lambda value: isinstance(value, dict), "a section, with its name in [brackets]")
REWARD = number_between(-limits.REWARD, limits.REWARD, f"a finite number within ±{limits.REWARD:g}")
CHANCE = number_between(0, 1, "a chance from 0 to 1")
