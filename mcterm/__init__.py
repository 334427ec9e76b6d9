"""Monte Carlo reinforcement learning that can be watched, questioned and raced."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcterm.analysis.compare import compare
    from mcterm.analysis.exact import evaluate, solve
    from mcterm.debugging.wrapper import debug
    from mcterm.formats.grading import grade
    from mcterm.learning.agent import Agent, load_agent
    from mcterm.learning.sources import load_level, make_env
    from mcterm.support.errors import InputError, McTermError, NoExactAnswer

__version__ = "0.1.0"
__all__ = [
    "Agent",
    "InputError",
    "McTermError",
    "NoExactAnswer",
    "compare",
    "debug",
    "evaluate",
    "grade",
    "load_agent",
    "load_level",
    "make_env",
    "solve",
]

# Loaded on first use, so that the command line starts without NumPy.
_HOMES = {
    "analysis.compare": ["compare"],
    "analysis.exact": ["evaluate", "solve"],
    "debugging.wrapper": ["debug"],
    "learning.agent": ["Agent", "load_agent"],
    "learning.sources": ["load_level", "make_env"],
    "formats.grading": ["grade"],
    "support.errors": ["InputError", "McTermError", "NoExactAnswer"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"mcterm.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'mcterm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
