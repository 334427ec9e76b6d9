"""Duels worth watching, and who won one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.methods import METHODS
from mcterm.learning.resolution import rival_settings
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import InputError
from mcterm.support.text import number

_CLOSE = 0.02  # of the larger figure: a smaller lead is called level


class Preset(NamedTuple):
    question: str
    changes: dict[str, Any]


def presets(snapshot: Snapshot) -> list[Preset]:
    """Rivals for this run, the most telling first. Those that it cannot have, or already is, are left out."""
    settings = snapshot.settings
    usual = METHODS[settings.algorithm.usual_rival(predicting=bool(settings.policy))]
    methods = [usual, *(method for method in METHODS.values() if method is not usual)]
    candidates = [
        *(Preset(method.summary.capitalize(), {"method": method.name}) for method in methods),
        Preset("Hardly exploring at all", {"epsilon": 0.01}),
        Preset("Exploring half of the time", {"epsilon": 0.5}),
        Preset("Never forgetting a return", {"alpha": "1/n"}),
        Preset("Forgetting quickly", {"alpha": 0.2}),
        Preset("Caring only for the near future", {"gamma": 0.7}),
        Preset("Learning from repeat visits too", {"visits": "every"}),
    ]
    return [preset for preset in candidates if _makes_a_rival(snapshot, preset)]


def _makes_a_rival(snapshot: Snapshot, preset: Preset) -> bool:
    try:
        rival = rival_settings(snapshot.level, snapshot.settings, preset.changes)
    except InputError:
        return False
    return preset.changes.keys() <= rival.unlike(snapshot.settings).keys()


def verdict(evaluations: Sequence[Evaluation]) -> list[str]:
    """Two sentences on agents A and B. Earning while exploring, and knowing the way, are two contests."""
    first, second = (evaluation.snapshot.settings for evaluation in evaluations)
    if first.gamma != second.gamma:
        steps = [number(each.snapshot.history.recent().steps, 3) for each in evaluations]
        return [
            "With different γ they count rewards differently, so neither return is better.",
            f"An episode takes A {steps[0]} steps, and B {steps[1]}.",
        ]
    if first.policy:
        errors = [each.visited_error() if each.target else None for each in evaluations]
        return [_contest(errors, "{} has the smaller error in Q", "Their errors in Q are level", better=min)]
    earned = [each.snapshot.history.recent().episode_return for each in evaluations]
    values = [each.greedy.value if each.greedy else None for each in evaluations]
    sentences = [
        _contest(values, "{} has learned the better policy", "Their policies are as good", better=max)
    ]
    if first.algorithm.starts_anywhere == second.algorithm.starts_anywhere:  # or their episodes are unalike
        sentences.append(
            _contest(
                earned, "{} earns more while it explores", "They earn as much while exploring", better=max
            )
        )
    return sentences


def _contest(figures: Sequence[float | None], won: str, level: str, better: Any) -> str:
    a, b = figures
    if a is None or b is None:
        return "There are no exact values to judge them by yet."
    if a == b or (np.isfinite([a, b]).all() and abs(a - b) <= _CLOSE * max(abs(a), abs(b))):
        return f"{level}: {number(a, 3)} and {number(b, 3)}."
    name, best, other = ("A", a, b) if better(a, b) == a else ("B", b, a)
    return f"{won.format(name)}: {number(best, 3)} against {number(other, 3)}."
