"""Looking through a running script's variables, without running any of its code."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .tables import could_be_a_table

_DEEPEST = 3  # as in trainer.agent.q
_MOST_NAMED_ITEMS = 40  # a dictionary with more is data, not a group of variables
_LIBRARIES = (sysconfig.get_path("stdlib"), str(Path(__file__).parent), "<frozen")


class Variable(NamedTuple):
    scope: str  # the function that it belongs to
    name: str
    value: Any


class Search:
    """One look through the variables of some frames, and of the objects that they hold."""

    def __init__(self, actions: int, pairs: int, searched_code: set[CodeType]) -> None:
        """A flat array with an entry for each of so many `pairs` is a table too."""
        self.tables: list[Variable] = []
        self.numbers: dict[str, float] = {}
        self.literals: list[float] = []  # from code that is not in `searched_code`, to which it is added
        self._actions, self._pairs, self._searched_code = actions, pairs, searched_code
        self.examined = 0  # variables
        self._seen: set[int] = set()

    def in_stack(self, frame: FrameType | None) -> None:
        """Outermost first, so that a table is known as agent.q and not as self.q."""
        frames = []
        while frame:
            if is_users(frame.f_code.co_filename):
                frames.append(frame)
            frame = frame.f_back
        for each in {id(each.f_globals): each for each in reversed(frames)}.values():
            self.in_names("", each.f_globals)
        for each in reversed(frames):
            self._in_code(each.f_code)
            if each.f_code.co_name != "<module>":
                self.in_names(each.f_code.co_name, dict(each.f_locals))

    def in_names(self, scope: str, names: dict[str, Any], prefix: str = "", depth: int = 1) -> None:
        self.examined += len(names)
        for name, value in list(names.items()):
            if not name.startswith("__"):
                self._in_value(Variable(scope, prefix + name, value), depth)

    def _in_value(self, variable: Variable, depth: int) -> None:
        scope, name, value = variable
        if isinstance(value, (float, np.floating)):
            self.numbers[name] = float(value)
        elif isinstance(value, (int, str, np.generic, set)) or value is None:
            return
        elif isinstance(value, FunctionType):
            self._in_code(value.__code__)
            if value.__closure__ and depth < _DEEPEST and is_users(value.__code__.co_filename):
                self.in_names(name, _closure(value), depth=depth + 1)
        elif isinstance(value, np.ndarray) and value.shape == (self._pairs,):
            self.tables.append(variable._replace(value=value.reshape(-1, self._actions)))
        elif any(could_be_a_table(value, width) for width in self._widths(name, value)):
            self.tables.append(variable)
        elif depth < _DEEPEST and id(value) not in self._seen:
            self._seen.add(id(value))
            self.in_names(scope, _attributes(value), name + ".", depth + 1)

    def _widths(self, name: str, value: Any) -> range:
        """Of a table's rows. One that is called Q, or has a row for each state, may be too narrow."""
        is_called_q = name.rpartition(".")[2].lower().startswith("q")
        is_sized = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)
        may_be_narrow = is_called_q or (is_sized and len(value) * self._actions == self._pairs)
        return range(self._actions, 1 if may_be_narrow else self._actions - 1, -1)

    def _in_code(self, code: CodeType) -> None:
        if code not in self._searched_code and is_users(code.co_filename):
            self._searched_code.add(code)
            self.literals += _floats_in(code.co_consts)


@lru_cache(None)
def is_users(file: str) -> bool:
    return not (file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file)


def _closure(function: FunctionType) -> dict[str, Any]:
    variables = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # it has no value yet
            variables[name] = cell.cell_contents
    return variables


def _attributes(value: Any) -> dict[str, Any]:
    """The variables that it holds, if it is the user's own object or a plain group of them."""
    if isinstance(value, dict):
        is_a_group = len(value) <= _MOST_NAMED_ITEMS and all(type(name) is str for name in value)
        return value if is_a_group else {}
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value))
    if isinstance(value, ModuleType):
        return vars(value) if is_users(vars(value).get("__file__") or "<frozen") else {}
    if isinstance(value, (list, np.ndarray)):
        return {}
    owner = value if isinstance(value, type) else type(value)
    if not _holds_variables(owner):
        return {}
    slots = [name for name in vars(owner).get("__slots__", ()) if hasattr(value, name)]
    return {**vars(owner), **{name: getattr(value, name) for name in slots}, **getattr(value, "__dict__", {})}


@lru_cache(256)
def _holds_variables(owner: type) -> bool:
    if any(base.__module__.startswith("gymnasium") for base in owner.__mro__):
        return False
    if owner.__name__ in ("Namespace", "SimpleNamespace") or owner.__module__ == "__main__":
        return True
    return is_users(getattr(sys.modules.get(owner.__module__), "__file__", None) or "<frozen")


def _floats_in(constants: tuple[Any, ...]) -> Iterator[float]:
    for constant in constants:
        if isinstance(constant, float):
            yield constant
        elif isinstance(constant, tuple):
            yield from _floats_in(constant)
        elif isinstance(constant, CodeType):
            yield from _floats_in(constant.co_consts)
