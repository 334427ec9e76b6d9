"""How a script explores: its ε, measured from its choices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan, sqrt
from statistics import fmean

import numpy as np

from mcterm.debugging.choices import (
    FEWEST_FOR_AN_ESTIMATE,
    NEARLY_RANDOM,
    Choice,
    Rate,
    choices_of,
    is_named_for_epsilon,
    latest_of,
    named_epsilons,
    rate_of,
    stages_of,
)
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.probe.messages import Key

_MOSTLY_GREEDY = 0.3  # as an ε
_STEADY = 0.75  # the share of its moves that are each state's commonest
_GREEDY_BY_LUCK = 0.62  # the share of greedy moves that a policy may have without looking at Q


@dataclass(frozen=True)
class Exploration:
    early: float | None = None  # ε, if it has fallen since
    late: float | None = None
    mean: float = 0.0
    starts_anywhere: bool = False
    is_exact: bool = False  # whether it is the script's own variable, and not an estimate
    follows_own_policy: bool = False  # a fixed one, that does not come from Q

    @property
    def words(self) -> str:
        if self.follows_own_policy:
            return "a fixed policy"
        if self.late is None:
            return ""
        if self.starts_anywhere and not self.late:
            return "exploring starts"
        if self.early is not None:
            return f"ε falling from about {self.early:g} to {self.late:g}"
        return f"ε about {self.late:g}" if self.late else "always greedy"


def measure_exploration(table: ObservedTable) -> Exploration:
    """Under exploring starts, each episode's first choice is left out."""
    choices = choices_of(table)
    if _follows_own_policy(choices, table):
        return Exploration(follows_own_policy=True)
    firsts = rate_of([choice for choice in choices if not choice.t], table)
    later = [choice for choice in choices if choice.t]
    others = rate_of(later, table)
    starts_anywhere = bool(
        firsts and others and firsts.epsilon > NEARLY_RANDOM and others.epsilon < _MOSTLY_GREEDY
    )
    choices = later if starts_anywhere else choices
    overall = rate_of(choices, table)
    if not overall:
        return Exploration()
    if by_episode := _own_epsilon(choices, table):
        first, *_, last = [float(f"{epsilon:.2g}") for epsilon in by_episode.values()]
        mean = float(np.trapezoid(list(by_episode.values()), list(by_episode))) / max(by_episode)
        return Exploration(first if first > last else None, last, mean, starts_anywhere, is_exact=True)
    opening, *thirds = (rate_of(stage, table) for stage in stages_of(choices))
    known = [rate for rate in thirds if rate]
    late = known[-1] if known else overall
    has_fallen = opening and opening.epsilon - late.epsilon > 3 * sqrt(opening.error**2 + late.error**2)
    if opening and has_fallen and _rounded(opening, table) > _rounded(late, table):
        mean = fmean(rate.epsilon for rate in known or [overall])
        return Exploration(_rounded(opening, table), _rounded(late, table), mean, starts_anywhere)
    return Exploration(None, _rounded(overall, table), overall.epsilon, starts_anywhere)


def _own_epsilon(choices: Sequence[Choice], table: ObservedTable) -> dict[int, float] | None:
    """By episode, a variable that is named for ε, and that the script's choices bear out throughout."""
    episodes = [observed.episode for observed in table.learning_episodes]
    stages = [(stage, rate) for stage in (choices, *stages_of(choices)) if (rate := rate_of(stage, table))]
    for name in reversed(episodes[0].variables if len(episodes) > 1 else {}):
        by_episode = {episode.number: episode.variables.get(name, nan) for episode in episodes}
        if is_named_for_epsilon(name) and all(_bears_out(by_episode, stage, rate) for stage, rate in stages):
            return by_episode
    return None


def _bears_out(by_episode: dict[int, float], stage: Sequence[Choice], rate: Rate) -> bool:
    """A little is allowed for an ε that falls within episodes too."""
    expected = fmean(by_episode[choice.episode] for choice in stage if not choice.is_a_toss_up)
    return abs(rate.epsilon - expected) <= 3.5 * rate.error + 0.05 * expected


def _rounded(rate: Rate, table: ObservedTable) -> float:
    """To a number in the script, if one is as near as luck allows, and otherwise to one figure."""
    if not rate.epsilon:
        return 0.0
    for numbers in (named_epsilons(table), table.recording.literals):
        near = [value for value in numbers if 0 < value <= 1 and abs(value - rate.epsilon) < 2.5 * rate.error]
        if near:
            return float(f"{min(near, key=lambda value: abs(value - rate.epsilon)):.2g}")
    return min(float(f"{rate.epsilon:.1g}"), 1.0)


def _follows_own_policy(choices: Sequence[Choice], table: ObservedTable) -> bool:
    """Whether it has favourite actions that Q does not account for."""
    telling = latest_of([choice for choice in choices if not choice.is_a_toss_up])
    if len(telling) < FEWEST_FOR_AN_ESTIMATE:
        return False
    favourites: Counter[Key] = Counter()
    for (observation, _), count in table.visits.items():
        favourites[observation] = max(favourites[observation], count)
    is_steady = favourites.total() > _STEADY * table.visits.total()
    return is_steady and fmean(choice.is_greedy for choice in telling) < _GREEDY_BY_LUCK
