"""Any level as a Gymnasium environment."""

from bisect import bisect_right
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from mcterm.support.errors import InputError
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, RESTART

_Outcome = tuple[int, Any, float]  # next state, observation, reward


class LevelEnv(gymnasium.Env[Any, Any]):
    """Each kind of level says how its observations are numbered."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(self, level: Level, max_steps: int, render_mode: str | None = None) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
        self.level, self.max_steps, self.render_mode = level, max_steps, render_mode
        self.action_space = spaces.Discrete(len(level.actions))
        parts = [spaces.Discrete(size) for size in level.gym_shape]
        self.observation_space = parts[0] if len(parts) == 1 else spaces.Tuple(parts)
        self._masks = None if level.model.legal.all() else level.model.legal.astype(np.int8)
        self._starts = [(state, level.gym_observation(state)) for state in level.model.starts.tolist()]
        self._start_thresholds = _thresholds(level.model.start_chance)
        # Plain Python copies of the model, made as they are needed: NumPy is slow one item at a time.
        self._moves: dict[tuple[int, Any], tuple[list[float], list[_Outcome]]] = {}
        self._state, self._steps = END, 0
        self._seen: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._steps = 0
        self._state, self._seen = self._starts[self._draw(self._start_thresholds)]
        if self.render_mode == "human":
            self.render()
        return self._seen, self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        try:
            thresholds, outcomes = self._moves[self._state, action]
        except (KeyError, TypeError):
            thresholds, outcomes = self._look_up(action)
        state, seen, reward = outcomes[self._draw(thresholds) if thresholds else 0]
        if state == RESTART:
            state, seen = self._starts[self._draw(self._start_thresholds)]
        self._state, self._seen = state, seen
        self._steps += 1
        if self.render_mode == "human":
            self.render()
        ended = state == END
        truncated = self._steps >= self.max_steps and not ended
        return seen, reward, ended, truncated, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._seen is None:
            raise gymnasium.error.ResetNeeded("Call reset() before render().")
        text = self.level.as_text(self._state, self._seen) + "\n"
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def _draw(self, thresholds: list[float]) -> int:
        """One number at a time: any drawn ahead would outlive a change of `np_random` or of its state."""
        return bisect_right(thresholds, self.np_random.random())

    def _info(self) -> dict[str, Any]:
        return {} if self._masks is None else {"action_mask": self._masks[max(self._state, 0)].copy()}

    def _look_up(self, action: Any) -> tuple[list[float], list[_Outcome]]:
        if self._state == END:
            raise gymnasium.error.ResetNeeded("No episode is running: call reset().")
        level, model = self.level, self.level.model
        pair = self._state, level.action_of(action.item() if isinstance(action, np.ndarray) else action)
        possible = np.flatnonzero(model.chance[pair])
        outcomes: list[_Outcome] = []
        for k in possible:
            state = int(model.next[pair][k])
            if state >= 0:
                seen = level.gym_observation(state)
            else:
                seen = level.final_gym_observation(*pair, int(model.where[pair][k]))
            outcomes.append((state, seen, float(model.reward[pair][k])))
        self._moves[pair] = _thresholds(model.chance[pair][possible]), outcomes
        return self._moves[pair]


def _thresholds(chances: Any) -> list[float]:
    return list(np.cumsum(chances)[:-1].tolist())
