"""Failures that are told to the user in a sentence, never as a traceback."""

from collections.abc import Iterable


class McTermError(Exception):
    exit_status = 1


class InputError(McTermError, ValueError):
    """A file, flag or argument that cannot be used."""

    exit_status = 2


class SettingError(InputError):
    """A bad setting. Whoever knows where it came from words it as a flag or a file's line."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.name}: {self.problem}"


class NoExactAnswer(InputError):
    """The undiscounted return has no value to report."""


class EndlessReward(NoExactAnswer):
    """Rewards can be collected for ever, so there is no best policy."""


def missing_extra(extra: str, package: str) -> McTermError:
    return McTermError(
        f'This needs {package}. Install it with: pip install {package}  (or pip install ".[{extra}]" '
        "in the mcterm folder)"
    )


def nearest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the closest valid word, or all of them."""
    from difflib import get_close_matches

    valid = list(choices)
    close = get_close_matches(str(word).lower()[:40], valid, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(valid)}."
