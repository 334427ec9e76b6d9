"""What the screen needs of a source of learning. `Agent` is one."""

from typing import Protocol

from mcterm.learning.snapshot import Snapshot
from mcterm.learning.trace import Trace


class Learner(Protocol):
    """Only `warm_up` is ever called at the same time as another of these."""

    @property
    def episodes(self) -> int:
        """How many it has learned from."""

    def stable_for(self, episodes: int) -> bool:
        """Whether its best actions have held for that many episodes."""

    def warm_up(self) -> None:
        """Do any slow preparation, on a thread that can wait. It must learn nothing."""

    def advance(self, last_episode: int, step_budget: int, stable_for: int = 0) -> None:
        """Learn from whole episodes, until `last_episode`, about `step_budget` steps, or stability."""

    def record_episode(self) -> Trace:
        """Learn from one more episode, and tell every move and update of it."""

    def snapshot(self) -> Snapshot:
        """What it has learned so far, in arrays that it will not write to again."""
