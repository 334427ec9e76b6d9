"""The record of one episode and its updates, which the screen replays."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from mcterm.learning.settings import Settings
from mcterm.support.arrays import Ints, Records
from mcterm.worlds.level import Level
from mcterm.worlds.model import END


@dataclass(frozen=True, eq=False)
class Episode:
    level: Level
    settings: Settings
    number: int
    steps: Records  # tables.STEP
    updates: Records  # tables.UPDATE, one for each step
    stopped_in: int  # END, or the state it was in when cut off

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def finished(self) -> bool:
        return self.stopped_in == END

    @cached_property
    def _outcomes(self) -> Ints:
        return np.asarray(self.steps["outcome"], np.int64)

    @cached_property
    def states(self) -> Ints:
        return self._outcomes // int(self.level.model.next[0].size)

    @cached_property
    def events(self) -> Ints:
        return self.level.model.event.ravel()[self._outcomes]

    @cached_property
    def where(self) -> Ints:
        return self.level.model.where.ravel()[self._outcomes]

    @cached_property
    def returns(self) -> list[float]:
        """G for each step, and the 0 that follows the last."""
        gamma, backwards = self.settings.gamma, self.steps["reward"][::-1].tolist()
        return list(accumulate(backwards, lambda g, reward: gamma * g + reward, initial=0.0))[::-1]

    @cached_property
    def usable(self) -> int:
        """How many steps, counted from the end, had an importance-sampling weight above 0."""
        return int((self.updates["ratio"] > 0).sum())

    def slipped(self, t: int) -> bool:
        model = self.level.model
        return bool(model.slips and self.steps["outcome"][t] % model.next.shape[2])

    def explored(self, t: int) -> bool:
        return not int(self.steps["greedy"][t]) >> int(self.steps["action"][t]) & 1

    def choice(self, t: int) -> str:
        greedy = int(self.steps["greedy"][t])
        if t == 0 and self.settings.method == "exploring-starts":
            return "any start"
        if self.explored(t):
            return "exploring"
        return "policy" if self.settings.policy else "tie" if greedy & (greedy - 1) else "greedy"
