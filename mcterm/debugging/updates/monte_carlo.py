"""A table's changes as Monte Carlo's rules see them: by episode, and by pair."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from math import isnan
from typing import Any, NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.observed import ObservedEpisode, ObservedTable
from mcterm.debugging.updates import step_sizes
from mcterm.debugging.updates.monte_carlo_rules import EVERY, ONE_AT_A_TIME, VISITS, Grouping, MonteCarloRule
from mcterm.debugging.updates.returns import CARRIED, RETURNS
from mcterm.debugging.updates.samples import (
    ENTRIES_OF_AN_EPISODE,
    Entry,
    Sample,
    Tallies,
    last_unbroken,
    spread,
    whole_episodes,
)

_MOST_STEPS_LEARNED_AGAIN = 30_000


class _Lesson(NamedTuple):
    """The episodes behind one change of Q. Their steps are numbered straight through."""

    observed: ObservedEpisode  # the last of them
    passes: list[list[ObservedEpisode]]  # those in one list are walked through as one


class _Visited(NamedTuple):
    entry: Entry
    steps: list[int]  # whose returns it learns from


class MonteCarlo:
    """The family of rules for one way of grouping episodes."""

    def __init__(self, table: ObservedTable, grouping: Grouping) -> None:
        self._table = table
        self._lessons: dict[Grouping, dict[int, _Lesson]] = {}
        self._visited: dict[tuple[Any, ...], dict[int, list[_Visited]]] = {}
        self._returns: dict[tuple[Any, ...], list[float] | None] = {}
        self._carried: dict[float, dict[int, float]] = {}
        lessons = self._lessons_of(grouping)
        self.episodes = [number for number, lesson in lessons.items() if lesson.observed.changes]
        self.rules = [
            MonteCarloRule(1.0, visits, returns, credit, grouping)
            for credit, returns, visits in product((False, True), RETURNS, VISITS)
        ]
        if grouping == ONE_AT_A_TIME:
            self.rules.append(MonteCarloRule(1.0, EVERY, is_lenient=True))
        if grouping.repeats:  # each of these rules takes long to try
            self.rules = [rule for rule in self.rules if len(rule.flaws) == 1]

    def step_sizes(self, script_numbers: tuple[float, ...]) -> list[step_sizes.StepSize]:
        by_episodes = Flaw("wrong-count", "It divides by the number of the episode, and not by N(S, A).")
        adds = Flaw("sum-not-mean", "Each return is added to Q, so Q grows with the number of visits.")
        return [
            *step_sizes.usual_step_sizes(script_numbers),
            step_sizes.Falling(step_sizes.by_episode, "with the episodes"),
            step_sizes.Average("episodes", by_episodes),
            step_sizes.SumOver("episodes", by_episodes),
            step_sizes.Formula(lambda q, target, alpha: q + target, (), adds),
            step_sizes.Formula(lambda q, target, alpha: q + alpha * target, script_numbers, adds),
        ]

    def samples(self, rule: Any, episode: int, in_full: bool = False) -> list[Sample]:
        visited = self._visited_by(rule).get(episode, [])
        if not in_full:
            visited = spread(visited, ENTRIES_OF_AN_EPISODE)
        returns = self._returns_of(rule, episode) if visited else None
        if returns is None:
            return [Sample(entry, []) for entry, _ in visited]
        if rule.is_lenient:
            return [
                Sample(entry, [_any_targets(entry, steps, returns, rule.gamma)]) for entry, steps in visited
            ]
        return [Sample(entry, [[returns[t] for t in steps]]) for entry, steps in visited]

    def _lessons_of(self, grouping: Grouping) -> dict[int, _Lesson]:
        if grouping not in self._lessons:
            self._lessons[grouping] = {lesson.observed.number: lesson for lesson in self._group(grouping)}
        return self._lessons[grouping]

    def _group(self, grouping: Grouping) -> Iterator[_Lesson]:
        last, steps = last_unbroken(self._table), 0
        held: list[ObservedEpisode] = []
        for observed in whole_episodes(self._table):
            held.append(observed)
            if grouping.repeats:
                steps += sum(len(each.rows) for each in held)
            if grouping != ONE_AT_A_TIME and (observed.number > last or steps > _MOST_STEPS_LEARNED_AGAIN):
                return
            if grouping.waits and not observed.changes:
                continue
            yield _Lesson(observed, [held.copy()] if grouping.joins else [[each] for each in held])
            if not grouping.repeats:
                held = []

    def _returns_of(self, rule: MonteCarloRule, episode: int) -> list[float] | None:
        key = rule.grouping, rule.returns, rule.gamma, episode
        if key not in self._returns:
            following = self._carried_into(episode, rule.gamma) if rule.returns == CARRIED else 0.0
            returns = self._returns[key] = None if following is None else []
            for joined in self._lessons_of(rule.grouping)[episode].passes:
                rewards = [reward for observed in joined for reward in observed.episode.rewards]
                if returns is not None and following is not None:
                    returns += rule.returns.compute([*rewards, following], rule.gamma)[:-1]
        return self._returns[key]

    def _carried_into(self, episode: int, gamma: float) -> float | None:
        """What G holds as the episode's backward pass begins, if it is never set to 0."""
        if gamma not in self._carried:
            carried, g, last = self._carried.setdefault(gamma, {}), 0.0, last_unbroken(self._table)
            for observed in whole_episodes(self._table):
                if observed.number <= last:
                    carried[observed.number] = g
                    g = CARRIED.compute([*observed.episode.rewards, g], gamma)[0]
        return self._carried[gamma].get(episode)

    def _visited_by(self, rule: MonteCarloRule) -> dict[int, list[_Visited]]:
        key = rule.grouping, rule.visits, rule.credits_next_state
        if key not in self._visited:
            tallies, lessons = Tallies(self._table), self._lessons_of(rule.grouping)
            self._visited[key] = {
                number: self._visit(lesson, rule, tallies) for number, lesson in lessons.items()
            }
        return self._visited[key]

    def _visit(self, lesson: _Lesson, rule: MonteCarloRule, tallies: Tallies) -> list[_Visited]:
        """First one change that the rule has no place for, if there is any, and then each pair's."""
        observed, changes = lesson.observed, lesson.observed.changes
        tallies.begin(observed)
        pairs = _pairs_of(lesson, rule, tallies)
        stray = next((slot for slot in changes if slot not in pairs), None)
        visited = [] if stray is None else [_Visited(Entry(observed, 0, stray, *changes[stray]), [])]
        for slot, (state, t, q, steps) in pairs.items():
            counts = tallies.count_pair(slot, state, len(steps))
            before, after = changes.get(slot, (q, q))
            if changes and not isnan(before) and state not in self._table.scripted_states:
                visited.append(_Visited(Entry(observed, t, slot, before, after, *counts), steps))
        return visited


def _any_targets(entry: Entry, steps: list[int], returns: list[float], gamma: float) -> list[float]:
    """Those steps' returns, with their one-step targets and their returns carried on past a cut."""
    observed, targets = entry.observed, []
    episode, last = observed.episode, len(returns) - 1

    def next_values(t: int) -> list[float]:
        updated = [observed.changes[slot][1] for slot in observed.slots[t + 1] if slot in observed.changes]
        return (
            [] if episode.terminated[t] else [q for q in (*observed.next_rows[t], *updated) if not isnan(q)]
        )

    for t in steps:
        targets.append(returns[t])
        targets += [episode.rewards[t] + gamma * q for q in next_values(t)]
        targets += [returns[t] + gamma ** (last + 1 - t) * q for q in next_values(last)]
    return [min(targets), max(targets)] if targets else []


class _Pair(NamedTuple):
    state: tuple[int, ...]  # its slots
    t: int  # at which the last episode that took it first did
    q: float  # then
    steps: list[int]  # whose returns it learns from


def _pairs_of(lesson: _Lesson, rule: MonteCarloRule, tallies: Tallies) -> dict[int, _Pair]:
    """By slot. It also counts their states."""
    pairs: dict[int, _Pair] = {}
    updates, episodes, visits = Counter[Hashable](), Counter[Hashable](), Counter[Hashable]()
    shift, step = int(rule.credits_next_state), 0
    for joined in lesson.passes:
        by_pair: dict[int, list[int]] = {}
        by_state: dict[Hashable, list[int]] = {}
        for observed in joined:
            rows, seen = observed.next_rows if shift else observed.rows, set()
            for t, action in enumerate(observed.episode.actions):
                state = observed.slots[t + shift]
                if (slot := state[action]) not in seen:
                    seen.add(slot)
                    pairs[slot] = _Pair(state, t, rows[t][action], pairs[slot].steps if slot in pairs else [])
                by_pair.setdefault(slot, []).append(step)
                by_state.setdefault(state, []).append(step)
                step += 1
        for slot, steps in by_pair.items():
            pair = pairs[slot]
            chosen = rule.visits.chosen(steps, by_state[pair.state])
            pair.steps.extend(chosen)
            updates[pair.state] += len(chosen)
        for visited_state, steps in by_state.items():
            episodes[visited_state] += 1
            visits[visited_state] += len(steps)
    for visited_state, count in visits.items():
        tallies.count_state(visited_state, updates[visited_state], episodes[visited_state], count)
    return pairs
