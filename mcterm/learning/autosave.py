"""Saving without losing anything: names for saves that nobody named, and runs that are in the way."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from mcterm.learning.agent import Agent, load_agent
from mcterm.learning.saves import checksum
from mcterm.support.errors import InputError
from mcterm.support.files import fresh_path, state_folder, unsaved_folder
from mcterm.support.text import slug

_LOCK_SECONDS = 60  # longer than any save takes; past that, the other copy is taken to be stuck


class Saved(NamedTuple):
    path: Path
    displaced: Path | None = None  # where the run that was at `path` is now


def save_new(agent: Agent, folder: Path) -> Path:
    """Save under a name that nothing else has."""
    return agent.save(fresh_path(folder, f"{slug(agent.level.name)}-{agent.episodes}", ".npz"))


def keep_unsaved(agent: Agent) -> Path:
    return save_new(agent, unsaved_folder())


def save_over(agent: Agent, path: Path) -> Saved:
    """Save at `path`. A run that is there is kept with the unsaved ones, unless this one grew from it."""
    with _one_saver_at_a_time():
        other = _other_run_at(path, agent)
        displaced = keep_unsaved(other) if other else None
        return Saved(agent.save(path), displaced)


def _other_run_at(path: Path, agent: Agent) -> Agent | None:
    try:
        return None if checksum(path) in agent.known_saves else load_agent(path)
    except InputError:
        return None  # nothing, or no save: the user has agreed to replace that


@contextmanager
def _one_saver_at_a_time() -> Iterator[None]:
    """So that another copy of mcterm cannot save between our looking at a file and replacing it."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # with no lock to be had, saving still beats not saving
            folder = state_folder()
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / "saving.lock", timeout=_LOCK_SECONDS))
        yield
