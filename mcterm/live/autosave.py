"""Knowing what a session has not saved, and keeping it when the session ends."""

import tempfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TypeVar

from mcterm.learning.agent import Agent
from mcterm.learning.autosave import Saved, keep_unsaved, save_new, save_over
from mcterm.live.threads import in_background
from mcterm.live.trainer import Trainer
from mcterm.support.errors import McTermError
from mcterm.support.text import shell_word

T = TypeVar("T")
SAVES = Path("saves")


def _progress(agent: Agent) -> tuple[object, ...]:
    return agent.level, agent.episodes, len(agent.marks)


class Autosaver:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._saving: list[Future[Saved]] = []
        self.forget()

    def forget(self) -> None:
        """Count the agents as saved, as they stand."""
        self._saved = [_progress(agent) for agent in self._trainer.agents]

    def save(self, side: int, path: Path | None = None) -> Future[Saved]:
        """Under a new name in saves/, unless `path` is given. A large level takes a while."""

        def write(agent: Agent) -> Saved:
            return save_over(agent, path) if path else Saved(save_new(agent, SAVES))

        self._saving.append(in_background(lambda: self._write(side, write)))
        return self._saving[-1]

    def keep(self) -> list[str]:
        """Put whatever is unsaved in the state folder. Returns the commands that resume it."""
        wait(self._saving)
        with self._trainer.held() as agents:
            unsaved = [side for side, agent in enumerate(agents) if _progress(agent) != self._saved[side]]
        return [f"mcterm play {shell_word(self._write(side, _keep_somewhere))}" for side in unsaved]

    def _write(self, side: int, write: Callable[[Agent], T]) -> T:
        with self._trainer.held() as agents:
            result = write(agents[side])
            self._saved[side] = _progress(agents[side])
        return result


def _keep_somewhere(agent: Agent) -> Path:
    try:
        return keep_unsaved(agent)
    except McTermError:
        try:
            return save_new(agent, SAVES.absolute())
        except McTermError:
            return save_new(agent, Path(tempfile.gettempdir()))
