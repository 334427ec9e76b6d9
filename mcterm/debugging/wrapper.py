"""`mcterm.debug`: the same checks from inside a notebook or a program, on any environment."""

import sys
from collections.abc import Callable
from typing import Any

from mcterm.debugging.probe.environments import action_count
from mcterm.debugging.probe.listener import Listener
from mcterm.debugging.probe.messages import Ending
from mcterm.debugging.probe.tables import could_be_a_table
from mcterm.debugging.recording import ScriptRecord
from mcterm.debugging.report import Report
from mcterm.debugging.reporting import report_on
from mcterm.support.errors import InputError


class DebuggedEnv:
    """An environment that writes down what is done with it. In all else it is the one that it wraps."""

    def __init__(self, env: Any, table: Callable[[], Any] | None, actions: int) -> None:
        self.env, self._record = env, ScriptRecord()
        self._listener = Listener(self._record.take, table, actions)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def reset(self, *arguments: Any, **options: Any) -> Any:
        result = self.env.reset(*arguments, **options)
        self._listener.after_reset(self.env, options.get("seed"), result)
        return result

    def step(self, action: Any) -> Any:
        self._listener.before_step(self.env, sys._getframe(1))
        result = self.env.step(action)
        self._listener.after_step(self.env, action, result)
        return result

    def report(self) -> Report:
        """On all the episodes so far. Training may go on afterwards."""
        self._listener.flush()
        self._record.take(0, Ending("", "", False, False, self._listener.obstacle))
        if not (self._record.episodes or self._listener.obstacle):
            raise InputError(
                "There is nothing to report yet: reset and step the environment that debug returned."
            )
        try:
            return report_on(self._record.copy())
        except InputError as reason:
            raise InputError(f"There is nothing to report: {reason}") from None


def debug(env: Any, table: Any = None, actions: int | None = None) -> Any:
    """Wrap an environment, train on it as usual, and then ask it for its `report()`.

    `table` is the Q table, or a function that returns it if Q gets replaced; without it, Q is looked for.
    `actions` is how many there are, for an environment that has no `action_space`.
    """
    if not (callable(getattr(env, "reset", None)) and callable(getattr(env, "step", None))):
        raise InputError(f"debug needs an environment with reset and step, not a {type(env).__name__}.")
    source = table if table is None or callable(table) else lambda: table
    actions = actions or action_count(env) or (_row_length(source()) if source else None)
    if not actions:
        raise InputError("Say how many actions the environment has: mcterm.debug(env, table=Q, actions=4)")
    if source and not could_be_a_table(source(), actions):
        raise InputError(
            f"table must be an array, nested lists or a dictionary, with {actions} numbers for each state."
        )
    gymnasium = sys.modules.get("gymnasium")
    if not (gymnasium and isinstance(env, gymnasium.Env)):
        return DebuggedEnv(env, source, actions)
    # Gymnasium's own wrappers accept only its own kind.
    wrapped: Any = type(DebuggedEnv.__name__, (DebuggedEnv, gymnasium.Wrapper), {})(env, source, actions)
    gymnasium.Wrapper.__init__(wrapped, env)
    return wrapped


def _row_length(table: Any) -> int | None:
    """Of the innermost rows of an array or of nested lists, or of a dictionary's first row."""
    length = None
    if isinstance(table, dict):
        table = next(iter(table.values()), None)
    while hasattr(table, "__len__") and len(table):
        length, table = len(table), next(iter(table.values() if isinstance(table, dict) else table))
    return length
