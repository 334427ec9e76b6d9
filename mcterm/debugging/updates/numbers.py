"""The numbers in a script that might be its γ or its α."""

import re
from typing import NamedTuple

from mcterm.debugging.observed import ObservedTable

_MOST_NUMBERS = 10
_GAMMA_NAME = re.compile(r"(gamma|discount)(_?(factor|rate))?$", re.IGNORECASE)
_ALPHA_NAME = re.compile(r"alpha|\blr$|learning_?rate|step_?size|\beta$", re.IGNORECASE)


class Numbers(NamedTuple):
    """The likeliest first."""

    gammas: tuple[float, ...]
    alphas: tuple[float, ...]
    named_gammas: dict[str, float]
    names_an_alpha: bool


def script_numbers(table: ObservedTable) -> Numbers:
    episodes = table.learning_episodes
    first, last = (episodes[0].episode.variables, episodes[-1].episode.variables) if episodes else ({}, {})
    fixed = {name: value for name, value in first.items() if last.get(name) == value and 0 <= value <= 1}
    others = [*fixed.values(), *sorted(value for value in table.recording.literals if 0 < value <= 1)]
    # The innermost come last, and are likelier to be the ones in use than a default or a global.
    named = {
        name: value for name, value in reversed(first.items()) if _GAMMA_NAME.search(name) and 0 <= value <= 1
    }
    gammas = [*named.values(), 1.0, *(value for value in others if value >= 0.5)]
    alphas = [*(value for name, value in first.items() if _ALPHA_NAME.search(name)), *others]
    return Numbers(
        tuple(dict.fromkeys(gammas))[:_MOST_NUMBERS],
        tuple(dict.fromkeys(alpha for alpha in alphas if 0 < alpha <= 1))[:_MOST_NUMBERS],
        named,
        any(map(_ALPHA_NAME.search, first)),
    )
