"""The variables of a script that might be its Q table, kept up with as it renames and replaces them."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from types import CodeType, FrameType
from typing import Any

from .messages import Environment
from .tables import WatchedTable
from .variables import Search, Variable

_MOST_TABLES = 16


class WatchList:
    def __init__(self, environment: Environment, given: Callable[[], Any] | None = None) -> None:
        """With `given`, the one table is whatever that returns."""
        self.watched: list[WatchedTable] = []
        self.variables: dict[str, float] = {}  # the script's numbers, as of the last search
        self.search_work = 0.0  # of that search, in about microseconds
        self._actions, self._given = environment.actions, given
        self._pairs = prod(environment.observation_sizes or [-1]) * environment.actions
        self._by_variable: dict[tuple[str, str], WatchedTable] = {}
        self._found = 0
        self._searched_code: set[CodeType] = set()
        self._literals: list[float] = []

    def search(self, frame: FrameType | None, names: dict[str, Any] | None = None) -> None:
        """In the stack that ends in `frame`, and in `names`."""
        search = Search(self._actions, self._pairs, self._searched_code)
        search.in_stack(frame)
        search.in_names("", names or {})
        self.variables, self.search_work = search.numbers, 1.5 * search.examined
        self._literals += search.literals
        for variable in [Variable("", "Q", self._given())] if self._given else search.tables:
            self._take(variable)

    def look(self, tables: list[WatchedTable]) -> dict[int, tuple[list[int], list[float]]]:
        """What has changed in each. One that turns out to be no table is watched no more."""
        changes = {}
        for table in tables:
            try:
                changes[table.number] = table.look()
            except (TypeError, ValueError):
                self.watched = [other for other in self.watched if other is not table]
        return changes

    def take_literals(self) -> list[float]:
        literals, self._literals = self._literals, []
        return literals

    def _take(self, variable: Variable) -> None:
        scope, name, value = variable
        table = next((each for each in self.watched if each.value is value), None)
        earlier = self._by_variable.get((scope, name))
        if table is None and earlier and earlier not in self.watched:
            return
        if table is None and earlier and earlier.can_be_replaced_by(value):
            earlier.replace(value)
        elif table is None and len(self.watched) < _MOST_TABLES:
            table = self._by_variable[scope, name] = WatchedTable(self._found, value)
            self.watched = [*self.watched, table]
            self._found += 1
        if table and name not in table.names:
            table.names.append(name)
