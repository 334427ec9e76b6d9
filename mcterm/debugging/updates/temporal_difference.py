"""One-step TD rules: which next value is used, how the target is formed, and what happens at the end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product
from math import isnan
from typing import Any, NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.observed import ObservedEpisode, ObservedTable
from mcterm.debugging.updates import step_sizes
from mcterm.debugging.updates.rules import CREDITS_NEXT_STATE, Description
from mcterm.debugging.updates.samples import (
    ENTRIES_OF_AN_EPISODE,
    Entry,
    Sample,
    Tallies,
    spread,
    whole_episodes,
)

_UNEXPLAINED = "unexplained-update"


class NextValue(NamedTuple):
    description: Description
    options: Callable[[ObservedEpisode, int], Sequence[float]]  # after step t
    flaw: Flaw | None = None
    is_lenient: bool = False


def _of_next_action(observed: ObservedEpisode, t: int) -> Sequence[float]:
    """The action that is chosen after the last step is never seen."""
    row, actions = observed.next_rows[t], observed.episode.actions
    return [row[actions[t + 1]]] if t + 1 < len(actions) else row


def _expected(observed: ObservedEpisode, t: int) -> Sequence[float]:
    """Under an ε-greedy policy, with any of the script's numbers as ε."""
    row = observed.next_rows[t]
    numbers = {*observed.episode.variables.values(), *observed.literals}
    numbers |= {1 - literal for literal in observed.literals}
    best, mean = max(row), sum(row) / len(row)
    epsilons = {number for number in numbers if 0.001 <= number <= 1}
    return list({best + epsilon * (mean - best) for epsilon in epsilons}) or [best]


_Q_LEARNING, _SARSA = Description("q-learning", None, "Q-learning"), Description("sarsa", None, "Sarsa")
_ONE_STEP = Description(None, None, "one-step TD")
GREATEST = NextValue(_Q_LEARNING, lambda observed, t: [max(observed.next_rows[t])])


def _miswritten(says: str, options: Callable[[ObservedEpisode, int], Sequence[float]]) -> NextValue:
    return NextValue(_ONE_STEP, options, Flaw(_UNEXPLAINED, says))


NEXT_VALUES = (
    GREATEST,
    NextValue(_SARSA, _of_next_action),
    NextValue(Description(None, None, "Expected Sarsa"), _expected),
    NextValue(_ONE_STEP, lambda observed, t: observed.next_rows[t], is_lenient=True),
    _miswritten(
        "Its target uses argmax Q(S′, ·), the number of the best action, in place of that action's value.",
        lambda observed, t: [observed.next_rows[t].index(max(observed.next_rows[t]))],
    ),
    _miswritten(
        "Its target uses the best Q of the state that it has left, and not of the next.",
        lambda observed, t: [max(observed.rows[t])],
    ),
    _miswritten(
        "Its target uses Q(S′, A), with the action just taken and not the next one.",
        lambda observed, t: [observed.next_rows[t][observed.episode.actions[t]]],
    ),
    _miswritten("Its target uses the lowest Q of the next state.", lambda seen, t: [min(seen.next_rows[t])]),
)


class Target(NamedTuple):
    compute: Callable[[float, float, float, float], float]  # of R, γ, the next value and Q
    flaw: Flaw | None = None


def _misplaced(words: str, compute: Callable[[float, float, float, float], float]) -> Target:
    return Target(compute, Flaw("misplaced-discount", f"It moves Q by α times {words}."))


TARGETS = (
    Target(lambda r, gamma, following, q: r + gamma * following),
    Target(
        lambda r, gamma, following, q: r,
        Flaw("reward-as-return", "Its target is the reward alone, with no value for what follows."),
    ),
    _misplaced("γ(R + Q′) − Q", lambda r, gamma, following, q: gamma * (r + following)),
    _misplaced("γR + Q′ − Q", lambda r, gamma, following, q: gamma * r + following),
    _misplaced("R + γ(Q′ − Q)", lambda r, gamma, following, q: r + gamma * (following - q) + q),
    _misplaced("R + Q′ − γQ", lambda r, gamma, following, q: r + following - gamma * q + q),
)


class AtTheEnd(Enum):
    REWARD_ALONE = None
    BOOTSTRAPS = Flaw(
        "bootstraps-past-end", "Its last target adds the Q of the state in which the episode ended."
    )
    SKIPS = Flaw(_UNEXPLAINED, "It never learns from the step that ends an episode.")


@dataclass(frozen=True)
class TemporalDifferenceRule:
    gamma: float
    next_value: NextValue = GREATEST
    target: Target = TARGETS[0]
    at_the_end: AtTheEnd = AtTheEnd.REWARD_ALONE
    credits_next_state: bool = False
    bootstraps = True

    @property
    def flaws(self) -> list[Flaw]:
        credit = CREDITS_NEXT_STATE if self.credits_next_state else None
        return [
            flaw for flaw in (credit, self.next_value.flaw, self.target.flaw, self.at_the_end.value) if flaw
        ]

    @property
    def description(self) -> Description:
        return self.next_value.description

    @property
    def is_lenient(self) -> bool:
        return self.next_value.is_lenient

    def at(self, gamma: float) -> "TemporalDifferenceRule":
        return replace(self, gamma=gamma)

    def without(self, flaw: Flaw) -> "TemporalDifferenceRule":
        return replace(
            self,
            next_value=GREATEST if flaw == self.next_value.flaw else self.next_value,
            target=TARGETS[0] if flaw == self.target.flaw else self.target,
            at_the_end=AtTheEnd.REWARD_ALONE if flaw == self.at_the_end.value else self.at_the_end,
            credits_next_state=self.credits_next_state and flaw != CREDITS_NEXT_STATE,
        )

    def options(self, entry: Entry) -> list[list[float]]:
        observed, t = entry.observed, entry.t
        episode = observed.episode
        if episode.terminated[t] and self.at_the_end is AtTheEnd.SKIPS:
            return [[]]
        following = {0.0}
        if not episode.terminated[t] or self.at_the_end is AtTheEnd.BOOTSTRAPS:
            if any(map(isnan, observed.next_rows[t])):
                return []
            following = set(self.next_value.options(observed, t))
            is_cut_off = t + 1 == len(episode.actions) and not episode.terminated[t]
            if is_cut_off:  # a script may or may not look past that. Both are usual.
                following.add(0.0)
        reward = episode.rewards[t]
        return [[self.target.compute(reward, self.gamma, value, entry.before)] for value in following]


class _Step(NamedTuple):
    entry: Entry
    is_stray: bool = False  # whether it is a change to some other pair than the step's


class TemporalDifference:
    def __init__(self, table: ObservedTable) -> None:
        self._table = table
        self._steps: dict[bool, dict[int, list[_Step]]] = {}
        self.episodes = [number for number, steps in self._steps_by_episode(False).items() if steps]
        self.rules = [
            TemporalDifferenceRule(1.0, next_value, target, at_the_end, credit)
            for credit, at_the_end, target, next_value in product(
                (False, True), AtTheEnd, TARGETS, NEXT_VALUES
            )
        ]

    def step_sizes(self, script_numbers: tuple[float, ...]) -> list[step_sizes.StepSize]:
        adds = Flaw(_UNEXPLAINED, "Its update is Q ← Q + α × target, which never takes the old Q away.")
        return [
            *step_sizes.usual_step_sizes(script_numbers),
            step_sizes.Falling(step_sizes.by_episode, "with the episodes"),
            step_sizes.Falling(step_sizes.by_step, "with the steps"),
            step_sizes.Formula(lambda q, target, alpha: q + alpha * target, script_numbers, adds),
        ]

    def samples(self, rule: Any, episode: int, in_full: bool = False) -> list[Sample]:
        steps = self._steps_by_episode(rule.credits_next_state).get(episode, [])
        if not in_full:
            steps = spread(steps, ENTRIES_OF_AN_EPISODE)
        return [Sample(entry, [[]] if is_stray else rule.options(entry)) for entry, is_stray in steps]

    def _steps_by_episode(self, credits_next_state: bool) -> dict[int, list[_Step]]:
        if credits_next_state not in self._steps:
            tallies = Tallies(self._table)
            self._steps[credits_next_state] = {
                observed.number: self._steps_of(observed, int(credits_next_state), tallies)
                for observed in whole_episodes(self._table)
            }
        return self._steps[credits_next_state]

    def _steps_of(self, observed: ObservedEpisode, shift: int, tallies: Tallies) -> list[_Step]:
        """First one change that the rule has no place for, if there is any, and then each step's."""
        episode, rows = observed.episode, observed.next_rows if shift else observed.rows
        steps, strays = [], []
        tallies.begin(observed)
        for first, stop, changes in observed.intervals:
            for t in range(first, stop):
                state, action = observed.slots[t + shift], episode.actions[t]
                slot, q = state[action], rows[t][action]
                tallies.count_state(state, 1, 1, 1)
                counts = tallies.count_pair(slot, state, 1)
                if not observed.changes or (changes and stop > first + 1):
                    continue  # it may be an evaluation, or several steps' updates are lumped together
                strays += [Entry(observed, t, other, *changes[other]) for other in changes if other != slot]
                has_something_to_learn = changes or q or episode.rewards[t] or any(observed.next_rows[t])
                is_checked = not isnan(q) and state not in self._table.scripted_states
                if has_something_to_learn and is_checked:
                    steps.append(_Step(Entry(observed, t, slot, *changes.get(slot, (q, q)), *counts)))
        return [*(_Step(entry, is_stray=True) for entry in strays[:1]), *steps]
