"""Names for saves that nobody named."""

import re
from pathlib import Path

from mcterm.learning.agent import Agent
from mcterm.support.files import fresh_path, unsaved_folder


def save_new(agent: Agent, folder: Path) -> Path:
    """Save under a name that nothing else has."""
    return agent.save(fresh_path(folder, f"{slug(agent.level.name)}-{agent.episodes}", ".npz"))


def keep_unsaved(agent: Agent) -> Path:
    return save_new(agent, unsaved_folder())


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:40] or "level"
