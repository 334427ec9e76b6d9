"""Making every Gymnasium environment tell a listener of its resets and steps.

Only the outermost call counts, so that what is heard is what the script gets, after all of its wrappers.
The classes are changed and not the objects, which can then be copied and pickled as usual.
"""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any

from .listener import Listener


class Hooks:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._is_inside = False
        self._stepped_classes: set[type] = set()

    def install(self, env_class: Any) -> None:
        """On the subclasses of `gymnasium.Env` that there are, and on those still to be defined."""
        earlier = vars(env_class).get("__init_subclass__")

        def on_subclass(subclass: Any, /, **options: Any) -> None:
            if earlier:
                earlier.__func__(subclass, **options)
            else:
                super(env_class, subclass).__init_subclass__(**options)
            self._hook_reset(subclass)

        env_class.__init_subclass__ = classmethod(on_subclass)
        classes = env_class.__subclasses__()
        for each in classes:
            classes += each.__subclasses__()
        for each in set(classes):
            self._hook_reset(each)

    def _hook_reset(self, owner: Any) -> None:
        # Autoreset resets from within a step, so the episodes are those of the environment inside it.
        if "reset" not in vars(owner) or owner.__name__.lower().startswith("autoreset"):
            return
        original = owner.reset

        @wraps(original)
        def reset(env: Any, *arguments: Any, **options: Any) -> Any:
            if self._is_inside:
                return original(env, *arguments, **options)
            self._is_inside = True
            try:
                result = original(env, *arguments, **options)
                if type(env) not in self._stepped_classes:
                    self._hook_step(type(env))
                self._listener.after_reset(env, options.get("seed"), result)
            finally:
                self._is_inside = False
            return result

        owner.reset = reset

    def _hook_step(self, owner: Any) -> None:
        """Not until one of them is reset by the script: a hook on every wrapper would slow each step."""
        self._stepped_classes.add(owner)
        original, listener = owner.step, self._listener

        @wraps(original)
        def step(env: Any, action: Any, *arguments: Any, **options: Any) -> Any:
            if self._is_inside:
                return original(env, action, *arguments, **options)
            self._is_inside = True
            try:
                listener.before_step(env, sys._getframe(1))
                result = original(env, action, *arguments, **options)
                listener.after_step(env, action, result)
            finally:
                self._is_inside = False
            return result

        owner.step = step
