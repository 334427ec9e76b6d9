"""Knowing what a session has not saved, and keeping it when the session ends."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TypeVar

from mcterm.learning.agent import Agent, require_agent
from mcterm.learning.autosave import Saved, keep_unsaved, save_new, save_over
from mcterm.learning.snapshot import Snapshot
from mcterm.live.trainer import Trainer
from mcterm.support.errors import McTermError
from mcterm.support.threads import in_background

T = TypeVar("T")
SAVES = Path("saves")


def _progress(snapshot: Snapshot) -> tuple[object, ...]:
    """It differs whenever there is something new to save."""
    return snapshot.level, snapshot.episodes, len(snapshot.history.marks)


class Autosaver:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._saving: list[Future[Saved]] = []
        self.count_as_saved()

    def count_as_saved(self) -> None:
        self._saved = [_progress(snapshot) for snapshot in self._trainer.snapshots]

    def save(self, side: int, path: Path | None = None) -> Future[Saved]:
        """Under a new name in saves/, unless `path` is given. A large level takes a while."""

        def write(agent: Agent) -> Saved:
            return save_over(agent, path) if path else Saved(save_new(agent, SAVES))

        self._saving.append(in_background(lambda: self._write(side, write)))
        return self._saving[-1]

    def keep(self, shown: Sequence[Snapshot]) -> list[Path]:
        """Put whatever is unsaved in the state folder. A learner that is not ours looks after itself."""
        wait(self._saving)
        with self._trainer.reading() as learners:
            unsaved = [
                side
                for side, learner in enumerate(learners)
                if isinstance(learner, Agent) and self._has_news(side, shown[side])
            ]
        return [self._write(side, _keep_somewhere) for side in unsaved]

    def _has_news(self, side: int, shown: Snapshot) -> bool:
        """A run whose Q has not been seen to move has learned nothing. An edited map is always news."""
        progress, saved = _progress(self._trainer.snapshots[side]), self._saved[side]
        is_edited = progress[0] is not saved[0]
        return progress != saved and (is_edited or shown.stable_since is not None)

    def _write(self, side: int, write: Callable[[Agent], T]) -> T:
        """Writes a copy, so that learning and keys need not wait for the disk."""
        with self._trainer.reading() as learners:
            agent = require_agent(learners[side])
            state, progress = agent.state(), _progress(self._trainer.snapshots[side])
        copy = Agent(agent.level, state)
        result = write(copy)
        with self._trainer.reading():
            agent.known_saves |= copy.known_saves
            self._saved[side] = progress
        return result


def _keep_somewhere(agent: Agent) -> Path:
    try:
        return keep_unsaved(agent)
    except McTermError:
        try:
            return save_new(agent, SAVES.absolute())
        except McTermError:
            return save_new(agent, Path(tempfile.gettempdir()))
