"""Hearing a script's resets and steps, and passing each to the recorder for its environment."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

from . import environments
from .keys import key_of
from .recorder import Recorder
from .watch_list import WatchList

_MOST_ENVIRONMENTS = 8  # with different rules
_MOST_INSTANCES, _STARTS_TO_READ = 16, 1000


class _Instance:
    """One environment object, and where its episode has got to."""

    def __init__(self, env: Any, recorder: Recorder, observation: Any) -> None:
        self.env, self.recorder, self.observation = env, recorder, observation
        self.needs_copying = not _is_hashable(observation)  # an array may be changed in place
        self.read_state = environments.state_reader(env, observation)
        self.starts_to_read = _STARTS_TO_READ
        self.is_reset = True  # and not yet stepped
        self.seed: int | None = None
        self.as_reset: str | None = None  # its variables then, where its state cannot be read


class Listener:
    """Nothing that goes wrong here may reach the script: it stops listening, and says why in `obstacle`."""

    def __init__(
        self,
        send: Callable[[int, Any], None],
        table: Callable[[], Any] | None = None,
        actions: int | None = None,
    ) -> None:
        """`send` takes the number of an environment, and a message about it. The rest may be left out."""
        self.obstacle = ""
        self._send, self._table, self._actions = send, table, actions
        self._recorders: dict[str, Recorder] = {}
        self._instances: dict[int, _Instance] = {}
        self._running: _Instance | None = None  # whose episode is being recorded
        self._last_recorder: Recorder | None = None
        self._is_deaf = False

    def stop(self) -> None:
        self._is_deaf, self._running, self._instances = True, None, {}

    def after_reset(self, env: Any, seed: Any, result: Any) -> None:
        if self._is_deaf:
            return
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        observation = result[0] if has_info else result
        try:
            instance = self._instances.get(id(env)) or self._new_instance(env, observation)
            if instance:
                self._note_reset(instance, seed, observation)
        except Exception as error:
            self._give_up(error)

    def before_step(self, env: Any, frame: FrameType) -> None:
        instance = self._running
        if instance and instance.env is env:
            return
        self._running = self._instances.get(id(env)) or instance
        if self._running is not instance:
            try:
                self._begin(self._instances[id(env)], frame)
            except Exception as error:
                self._give_up(error)

    def after_step(self, env: Any, action: Any, result: Any) -> None:
        instance = self._running
        if not instance or instance.env is not env:  # such as a copy, stepped to look ahead
            return
        try:
            observation = instance.observation = key_of(result[0]) if instance.needs_copying else result[0]
            truncated = len(result) > 4 and result[3]
            instance.recorder.step(int(action), observation, result[1], result[2], truncated)
        except Exception as error:
            self._give_up(error)

    def flush(self, names: dict[str, Any] | None = None) -> None:
        """Send all that there is. `names` are the script's global variables, once it is over."""
        self._running = None
        if self._last_recorder and not self._is_deaf:
            try:
                self._last_recorder.tables.search(None, names)
                self._last_recorder.pause()
            except Exception as error:
                self._give_up(error)

    def _new_instance(self, env: Any, observation: Any) -> _Instance | None:
        if not (actions := self._actions or environments.action_count(env)):
            self.obstacle = "Its environment has no Discrete action_space, so no table can hold its Q."
            return None
        identity = environments.identity(env)
        if identity not in self._recorders:
            if len(self._recorders) == _MOST_ENVIRONMENTS:
                return None
            send = partial(self._send, len(self._recorders))
            environment = environments.describe(env, actions)
            send(environment)
            is_discrete = not any(isinstance(part, float) for part in key_of(observation))
            self._recorders[identity] = Recorder(WatchList(environment, self._table), is_discrete, send)
        if len(self._instances) == _MOST_INSTANCES:
            del self._instances[next(iter(self._instances))]
        self._instances[id(env)] = _Instance(env, self._recorders[identity], observation)
        return self._instances[id(env)]

    def _note_reset(self, instance: _Instance, seed: Any, observation: Any) -> None:
        if self._running is instance:
            self._running = None
        instance.observation = key_of(observation) if instance.needs_copying else observation
        instance.is_reset, instance.seed = True, None if seed is None else int(seed)
        is_close = instance.recorder.is_close
        if is_close and seed is not None:
            instance.recorder.drew_luck = environments.has_drawn_luck(instance.env, int(seed))
        if is_close and not instance.read_state:
            instance.as_reset = environments.small_variables(instance.env)

    def _begin(self, instance: _Instance, frame: FrameType) -> None:
        recorder = instance.recorder
        if self._last_recorder and self._last_recorder is not recorder:
            self._last_recorder.pause()
        self._last_recorder = recorder
        if instance.is_reset and instance.read_state and instance.starts_to_read > 0:
            self._read_start(instance, instance.read_state())
        recorder.begin(instance.observation, instance.seed, frame)
        was_moved = instance.as_reset is not None and instance.as_reset != environments.small_variables(
            instance.env
        )
        recorder.is_whole = instance.is_reset and not was_moved
        instance.is_reset, instance.seed, instance.as_reset = False, None, None

    def _read_start(self, instance: _Instance, state: Any) -> None:
        """Exploring starts may have moved it. A script that has long left it alone is trusted to go on so."""
        if key_of(state) == key_of(instance.observation):
            instance.starts_to_read -= 1
        else:
            instance.observation, instance.starts_to_read = key_of(state), _STARTS_TO_READ

    def _give_up(self, error: Exception) -> None:
        self.obstacle = f"mcterm could not follow it to the end ({type(error).__name__}: {error})."
        self.stop()


def _is_hashable(observation: Any) -> bool:
    try:
        hash(observation)
    except TypeError:
        return False
    return True
