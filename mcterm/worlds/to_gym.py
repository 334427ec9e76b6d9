"""Any level as a Gymnasium environment."""

from bisect import bisect_right
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from mcterm.support.errors import InputError
from mcterm.worlds.blackjack import HIT, TRUE_STATES
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, RESTART

_Outcome = tuple[int, Any, float]  # next state, observation, reward


class LevelEnv(gymnasium.Env[Any, Any]):
    """Observations are numbered as Gymnasium's own are: row × width + column on a grid, and
    (sum, dealer card, usable ace) at Blackjack. On a racetrack they index `level.states`.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(self, level: Level, max_steps: int, render_mode: str | None = None) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
        self.level, self.max_steps, self.render_mode = level, max_steps, render_mode
        self.action_space = spaces.Discrete(len(level.actions))
        self.observation_space = (
            spaces.Tuple([spaces.Discrete(32), spaces.Discrete(11), spaces.Discrete(2)])
            if level.kind == "blackjack"
            else spaces.Discrete(level.number_count)
        )
        self._masks = None if level.model.legal.all() else level.model.legal.astype(np.int8)
        self._starts = [(state, self._observe(state)) for state in level.model.starts.tolist()]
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
        return (
            seen,
            reward,
            ended,
            self._steps >= self.max_steps and not ended,
            {} if self._masks is None else self._info(),
        )

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._seen is None:
            raise gymnasium.error.ResetNeeded("Call reset() before render().")
        level, text = self.level, str(self._seen)
        if level.board:
            cell = (
                level.board.cell_of[self._state]
                if self._state >= 0 or level.kind == "racetrack"
                else self._seen
            )
            row, column = divmod(int(cell), level.board.terrain.width)
            lines = list(level.spec.rows)
            if self._state >= 0 or level.kind != "racetrack":
                lines[row] = lines[row][:column] + "@" + lines[row][column + 1 :]
            text = "\n".join(lines)
        elif level.kind == "blackjack":
            text = f"{'soft' if self._seen[2] else 'hard'} {self._seen[0]} against {self._seen[1]}"
        if self.render_mode == "human":
            return print(text + "\n")
        return text + "\n"

    def _draw(self, thresholds: list[float]) -> int:
        """One number at a time: any drawn ahead would outlive a change of `np_random` or of its state."""
        return bisect_right(thresholds, self.np_random.random())

    def _info(self) -> dict[str, Any]:
        return {} if self._masks is None else {"action_mask": self._masks[max(self._state, 0)].copy()}

    def _observe(self, state: int) -> Any:
        row = self.level.model.observations[state]
        return self.level.states[row] if self.level.kind == "blackjack" else int(self.level.numbers[row])

    def _look_up(self, action: Any) -> tuple[list[float], list[_Outcome]]:
        if self._state == END:
            raise gymnasium.error.ResetNeeded("No episode is running: call reset().")
        model = self.level.model
        pair = self._state, self.level.action_of(action.item() if isinstance(action, np.ndarray) else action)
        real = model.chance[pair] > 0
        outcomes = [
            (state, self._observe(state) if state >= 0 else self._last_sight(pair[1], where), reward)
            for state, where, reward in zip(
                *(part[pair][real].tolist() for part in (model.next, model.where, model.reward)), strict=True
            )
        ]
        self._moves[pair] = _thresholds(model.chance[pair][real]), outcomes
        return self._moves[pair]

    def _last_sight(self, action: int, where: int) -> Any:
        if self.level.kind == "blackjack" and action == HIT:
            hand, dealer = TRUE_STATES[self._state]
            return hand.plus(where).total, dealer, 0
        return self._observe(self._state) if self.level.kind in ("blackjack", "racetrack") else where


def _thresholds(chances: Any) -> list[float]:
    return list(np.cumsum(chances)[:-1].tolist())
