"""Recognising a sound update of rewards that the script has changed, such as a penalty for a hole."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import inf, isnan
from typing import Any

from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.probe.recorder import OPENING_EPISODES
from mcterm.debugging.updates.numbers import Numbers
from mcterm.debugging.updates.rules import Family, Rule
from mcterm.debugging.updates.samples import Entry, Sample, spread
from mcterm.debugging.updates.trials import ENOUGH_EPISODES

Alpha = Callable[[Entry], float]  # 0 where it is not known
_EPISODES, _FEWEST_REPEATS, _LEAST_DEFINITE, _LEAST_AGREEMENT = 60, 20, 0.8, 0.95


def rule_with_own_rewards(table: ObservedTable, family: Family, numbers: Numbers) -> Rule | None:
    """A sound rule under which each transition always gets the same reward, whatever the environment paid."""
    if len(family.episodes) < ENOUGH_EPISODES:
        return None
    episodes = spread(family.episodes[:OPENING_EPISODES], _EPISODES)
    sound = [rule for rule in family.rules if not (rule.flaws or rule.is_lenient)]
    for gamma, each in product(numbers.gammas, sound):
        rule = each.at(gamma)
        samples = [family.samples(rule, episode, in_full=True) for episode in episodes]
        is_definite = [len(sample.options) == 1 for of_episode in samples for sample in of_episode]
        if sum(is_definite) <= _LEAST_DEFINITE * len(is_definite):
            continue
        for alpha in _alphas(table, numbers):
            if _agree([bonus for of_episode in samples for bonus in _bonuses(of_episode, alpha, rule)]):
                return rule
    return None


def _alphas(table: ObservedTable, numbers: Numbers) -> Iterator[Alpha]:
    """1/N, each of the script's numbers, and each of its variables that falls."""
    yield _one_over_count
    for number in numbers.alphas:
        yield partial(_constant, number)
    first, last = table.learning_episodes[0].episode.variables, table.learning_episodes[-1].episode.variables
    for name in first:
        if 0 < last.get(name, inf) < first[name] <= 1:
            yield partial(_variable, name)


def _one_over_count(entry: Entry) -> float:
    return 1 / entry.counts.pair[1] if entry.counts else 0.0


def _constant(alpha: float, entry: Entry) -> float:
    return alpha


def _variable(name: str, entry: Entry) -> float:
    return entry.observed.episode.variables.get(name, 0.0)


def _bonuses(samples: list[Sample], alpha: Alpha, rule: Rule) -> Iterator[tuple[Any, float]]:
    """For each transition that shows it, how much more the script took it to pay."""
    extras = {}  # by step: the script's target less the textbook's
    for entry, options in samples:
        if (
            len(options) == 1
            and len(options[0]) == 1
            and entry.after != entry.before
            and (size := alpha(entry))
        ):
            extras[entry.t] = entry.before + (entry.after - entry.before) / size - options[0][0]
    for t, extra in extras.items():
        observed = samples[0].entry.observed
        episode = observed.episode
        if not rule.bootstraps and t + 1 < len(episode.actions):
            extra -= rule.gamma * extras.get(t + 1, float("nan"))
        if not isnan(extra):
            is_last = t + 1 == len(episode.actions)
            yield (observed.slot(t), observed.slots[t + 1], episode.rewards[t], is_last), round(extra, 4)


def _agree(bonuses: list[tuple[Any, float]]) -> bool:
    by_transition = defaultdict(list)
    for transition, bonus in bonuses:
        by_transition[transition].append(bonus)
    repeats = sum(len(each) - 1 for each in by_transition.values())
    agreeing = sum(Counter(each).most_common(1)[0][1] - 1 for each in by_transition.values())
    is_changed = any(bonus for _, bonus in bonuses)
    return is_changed and repeats >= _FEWEST_REPEATS and agreeing >= _LEAST_AGREEMENT * repeats
