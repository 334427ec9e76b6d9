"""Trying rules on a table's changes, plainest first, to find those that give the script's own numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.updates.rules import Family, Rule
from mcterm.debugging.updates.samples import Sample, spread
from mcterm.debugging.updates.step_sizes import Fitted, StepSize, Tolerance, towards

Candidates = list[tuple[Rule, list[StepSize]]]
# A rule's cost is the episodes that it gets wrong, plus these. So a flaw is supposed only if that puts three
# episodes right, and an exact fit with a flaw, such as α = 1/episode, beats a flexible one without.
_FLAW, _FLEXIBLE, _UNSEEN_GAMMA, _LENIENT = 2.5, 3.0, 0.25, 7.0
_MOST_FLAWS = 2
_ENOUGH_EPISODES, _EPISODES_FOR_A_FLAW = 10, 3
_ROUNDS = (5, 24, 400)  # episodes. A rule goes on to the next round only if it gets most of them right.
_MOST_NUMBERS = 8
_OTHER_GAMMAS = (*(percent / 100 for percent in (*range(10, 80, 5), *range(80, 100))), 0.995, 0.999)
_GAMMA_NAME = re.compile(r"(gamma|discount)(_?(factor|rate))?$", re.IGNORECASE)
_ALPHA_NAME = re.compile(r"alpha|\blr$|learning_?rate|step_?size|\beta$", re.IGNORECASE)


class Numbers(NamedTuple):
    """Those in the script that might be γ or α, the likeliest first."""

    gammas: tuple[float, ...]
    alphas: tuple[float, ...]
    named_gamma: tuple[str, float] | None


def script_numbers(table: ObservedTable) -> Numbers:
    episodes = table.learning_episodes
    first, last = (episodes[0].episode.variables, episodes[-1].episode.variables) if episodes else ({}, {})
    fixed = {name: value for name, value in first.items() if last.get(name) == value and 0 <= value <= 1}
    others = [*fixed.values(), *sorted(value for value in table.recording.literals if 0 < value <= 1)]
    named_gamma = next(((name, value) for name, value in fixed.items() if _GAMMA_NAME.search(name)), None)
    gammas = [named_gamma[1] if named_gamma else 1.0, 1.0, *(value for value in others if value >= 0.5)]
    alphas = [*(value for name, value in first.items() if _ALPHA_NAME.search(name)), *others]
    return Numbers(
        tuple(dict.fromkeys(gammas))[:_MOST_NUMBERS],
        tuple(dict.fromkeys(alpha for alpha in alphas if 0 < alpha <= 1))[:_MOST_NUMBERS],
        named_gamma,
    )


class Prediction(NamedTuple):
    q: float
    targets: Sequence[float]
    is_right: bool
    is_exact: bool  # if not, only the direction of the change could be checked


def predict(sample: Sample, fitted: Fitted, tolerance: Tolerance) -> Prediction:
    """By whichever of its options comes nearest."""
    entry, best = sample.entry, None
    for targets in sample.options:
        exact = fitted.update(entry, targets)
        q = towards(entry, targets) if exact is None else exact
        if best is None or abs(q - entry.after) < abs(best.q - entry.after):
            is_right = abs(q - entry.after) <= tolerance.of(entry, targets)
            best = Prediction(q, targets, is_right, exact is not None)
    return best or Prediction(entry.after, (), True, False)


@dataclass(frozen=True)
class Trial:
    """A rule and a step size, and how they fared."""

    family: Family
    rule: Rule
    step_size: StepSize
    fitted: Fitted
    tried: int  # episodes
    misses: int
    confirmed: int  # episodes in which it gave a change of Q exactly
    penalty: float

    @property
    def cost(self) -> float:
        return self.misses + self.penalty

    @cached_property
    def flaws(self) -> list[Flaw]:
        return [*self.rule.flaws, *filter(None, [self.step_size.flaw])]

    @property
    def is_lenient(self) -> bool:
        return self.rule.is_lenient or self.step_size.is_lenient

    @property
    def is_borne_out(self) -> bool:
        """Whether it gave enough changes exactly, and has not just been excused from most."""
        least = _ENOUGH_EPISODES if self.step_size.is_flexible else min(_ENOUGH_EPISODES, self.tried / 2)
        return self.confirmed >= max(least, _EPISODES_FOR_A_FLAW * len(self.flaws))

    @property
    def is_convincing(self) -> bool:
        """A few episodes may be spoiled by something else, such as the script's starting afresh."""
        return self.misses <= 0.05 * self.tried + 1 and self.confirmed > 3 * self.misses


class Search:
    def __init__(self, table: ObservedTable, family: Family) -> None:
        self.family, self.numbers = family, script_numbers(table)
        self.tolerance = Tolerance(table.precision, table.rounding)
        self._step_sizes = family.step_sizes(self.numbers.alphas)

    def best(self, best: list[Trial]) -> list[Trial]:
        """The trials of least cost that get most episodes right, among its own and the `best` so far."""
        for penalty, candidates in self._candidates_by_penalty():
            if best and best[0].cost < penalty:
                continue
            if best and not (best[0].misses or best[0].flaws or best[0].is_lenient):
                # The targets are right, so only the step size is still in question.
                candidates = [(rule, sizes) for rule, sizes in candidates if not rule.flaws]
            trials = [*best, *self._survivors(candidates, penalty)]
            least = min((trial.cost for trial in trials), default=0.0)
            best = [trial for trial in trials if trial.cost == least]
            if best and not least:
                break
        return best

    def nearest_textbook(self) -> Trial:
        """The sound rule with the fewest misses, however many, to show a script's numbers against."""
        episodes = spread(self.family.episodes, _ROUNDS[1])
        _, candidates = next(self._candidates_by_penalty())
        trials = [trial for rule, sizes in candidates for trial in self._try(rule, sizes, episodes, 0.0)]
        return min(trials, key=lambda trial: trial.misses)

    def _candidates_by_penalty(self) -> Iterator[tuple[float, Candidates]]:
        """The first are all that a plain, sound script needs, so the rest are not listed until asked for."""
        gammas, rules = self.numbers.gammas, self.family.rules
        sound = [rule for rule in rules if not rule.flaws]
        by_penalty = self._by_penalty(sound, gammas)
        yield 0.0, by_penalty.get(0.0, [])
        yield _FLEXIBLE, by_penalty.get(_FLEXIBLE, [])
        by_penalty = self._by_penalty([rule for rule in rules if len(rule.flaws) <= _MOST_FLAWS], gammas)
        by_penalty |= self._by_penalty(sound, [gamma for gamma in _OTHER_GAMMAS if gamma not in gammas])
        yield from sorted((penalty, found) for penalty, found in by_penalty.items() if penalty not in (0, _FLEXIBLE))

    def _by_penalty(self, rules: Sequence[Rule], gammas: Sequence[float]) -> dict[float, Candidates]:
        by_penalty: dict[float, Candidates] = {}
        is_seen = gammas[0] in self.numbers.gammas
        for rule in rules:
            sizes: dict[float | None, list[StepSize]] = {}
            for size in self._step_sizes:
                sizes.setdefault(_penalty(rule, size, is_seen), []).append(size)
            for penalty, alike in sizes.items():
                if penalty is not None:
                    by_penalty.setdefault(penalty, []).extend((rule.at(gamma), alike) for gamma in gammas)
        return by_penalty

    def _survivors(self, candidates: Candidates, penalty: float) -> Iterator[Trial]:
        rounds = [spread(self.family.episodes, size) for size in _ROUNDS]
        for rule, sizes in candidates:
            trials: list[Trial] = []
            for episodes in rounds:
                trials = [t for t in self._try(rule, sizes, episodes, penalty) if t.misses <= 0.25 * t.tried]
                sizes = [trial.step_size for trial in trials]
                if not sizes or len(episodes) == len(self.family.episodes):
                    break
            yield from (trial for trial in trials if trial.is_lenient or trial.is_borne_out)

    def _try(self, rule: Rule, sizes: list[StepSize], episodes: list[int], penalty: float) -> Iterator[Trial]:
        by_episode = [self.family.samples(rule, episode) for episode in episodes]
        samples = [sample for each in by_episode for sample in each]
        for size in sizes:
            fitted, misses, confirmed = size.fit(samples, self.tolerance), 0, 0
            for each in by_episode:
                is_right, is_confirmed = self._judge(each, fitted)
                misses, confirmed = misses + int(not is_right), confirmed + int(is_confirmed)
            yield Trial(self.family, rule, size, fitted, len(episodes), misses, confirmed, penalty)

    def _judge(self, samples: list[Sample], fitted: Fitted) -> tuple[bool, bool]:
        """Whether it gets an episode right, and whether that includes a change given exactly."""
        is_confirmed = False
        for sample in samples:
            prediction = predict(sample, fitted, self.tolerance)
            if not prediction.is_right:
                return False, False
            is_confirmed |= prediction.is_exact and sample.entry.after != sample.entry.before
        return True, is_confirmed


def _penalty(rule: Rule, size: StepSize, is_gamma_seen: bool) -> float | None:
    """None for what is not worth trying, or could fit a sound script by chance."""
    codes = [flaw.code for flaw in (*rule.flaws, size.flaw) if flaw]
    flaws = len(codes)
    if flaws > 1 and "unexplained-update" in codes:
        return None
    leniencies = int(rule.is_lenient) + int(size.is_lenient)
    if flaws > _MOST_FLAWS or (flaws and leniencies) or ((flaws or leniencies) and not is_gamma_seen):
        return None
    if size.is_flexible and (flaws > 1 or leniencies):
        return None
    penalty = flaws * _FLAW + leniencies * _LENIENT + (_FLEXIBLE if size.is_flexible else 0.0)
    return penalty if is_gamma_seen else penalty + _UNSEEN_GAMMA
