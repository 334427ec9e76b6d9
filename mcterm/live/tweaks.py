"""Settings as they are changed by hand: a notch at a time, or typed."""

import re
from typing import Any

from mcterm.learning.agent import Agent
from mcterm.learning.settings import SAMPLE_AVERAGE
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import InputError

_NOTCHES = {
    "epsilon": (0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
    "gamma": (0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1),
    "alpha": (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),  # 0 stands for 1/n
}
_SHORT = {"ε": "epsilon", "e": "epsilon", "γ": "gamma", "g": "gamma", "α": "alpha", "a": "alpha"}


def nudged(snapshot: Snapshot, name: str, up: bool) -> float | str:
    settings = snapshot.settings
    alpha = 0.0 if settings.averages else float(settings.alpha)
    now = {"epsilon": snapshot.epsilon, "gamma": settings.gamma, "alpha": alpha}[name]
    beyond = [notch for notch in _NOTCHES[name] if (notch > now if up else notch < now)]
    value = (min if up else max)(beyond, default=now)
    return SAMPLE_AVERAGE if name == "alpha" and not value else value


def variant(agent: Agent, changes: dict[str, str]) -> Agent:
    """An untrained agent that differs by `changes`. Another method brings its own defaults."""
    settings = agent.settings
    if "method" not in changes and "policy" not in changes:
        return agent.fresh(**changes)
    shared: dict[str, Any] = {"seed": settings.seed, "gamma": settings.gamma}
    return Agent(agent.level, **shared | changes)


def typed_settings(text: str) -> dict[str, str]:
    """From `epsilon=0.2 gamma=0.9`, `e 0.2` or `--alpha 1/n`."""
    words = [word.rstrip(",;") for word in re.split(r"[\s=]+", text.strip()) if word]
    if not words or len(words) % 2:
        raise InputError("Give a name and a value, such as epsilon=0.2.")
    names = [word.lower().lstrip("-").replace("-", "_") for word in words[::2]]
    return {_SHORT.get(name, name): value for name, value in zip(names, words[1::2], strict=True)}
