"""Names such as `gym:FrozenLake-v1:is_slippery=false`: a Gymnasium id, and its keyword arguments."""

import inspect
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from mcterm.support.errors import InputError
from mcterm.support.text import quoted

PREFIX = "gym:"
_WORDS = {"true": True, "false": False, "none": None}
_NOT_RULES = ("render_mode", "disable_env_checker")


class GymId(NamedTuple):
    id: str
    arguments: dict[str, Any]

    def __str__(self) -> str:
        parts = [f"{name}={_typed(value)}" for name, value in self.arguments.items()]
        return PREFIX + ":".join([self.id, *parts])

    @classmethod
    def parse(cls, name: str) -> Self:
        env_id, *parts = name.removeprefix(PREFIX).split(":")
        arguments = {}
        for part in parts:
            keyword, equals, text = part.partition("=")
            if not (equals and keyword.strip().isidentifier()):
                # Gymnasium would import the part before the colon.
                raise InputError(
                    f"{name}: expected NAME=VALUE after the id, not {quoted(part)}. An id cannot name a "
                    "module: in Python, pass load_level the environment."
                )
            if keyword.strip() in arguments:
                raise InputError(f"{name}: {keyword.strip()} is given twice.")
            arguments[keyword.strip()] = _value(text.strip())
        return cls(env_id, arguments)

    @classmethod
    def made_with(cls, env_id: str, arguments: Mapping[str, Any], usual: Mapping[str, Any]) -> Self:
        """The name of an environment that was made with `arguments`, where its id alone gives `usual`."""
        own = {
            name: value
            for name, value in arguments.items()
            if name not in _NOT_RULES and _typed(value) != _typed(usual.get(name))
        }
        return cls(env_id, own)

    def check_truth_values(self, maker: type) -> None:
        """An environment takes any word for true, even `no`, and would silently have the wrong rules."""
        constructors = [vars(owner)["__init__"] for owner in maker.__mro__ if "__init__" in vars(owner)]
        signatures = map(inspect.signature, filter(inspect.isfunction, constructors))
        for parameter in (each for signature in signatures for each in signature.parameters.values()):
            is_truth = isinstance(parameter.default, bool) or parameter.annotation in (bool, "bool")
            value = self.arguments.get(parameter.name, False)
            if is_truth and value not in (True, False):
                raise InputError(f"{self}: {parameter.name} is true or false, not {quoted(_typed(value))}.")


def _value(text: str) -> Any:
    """A truth value, a number or a word. Commas make a list, as of a lake's rows."""
    if "," in text:
        return [_value(item.strip()) for item in text.split(",")]
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    try:
        return float(text)
    except ValueError:
        return text


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_typed, value))
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    return str(value)
