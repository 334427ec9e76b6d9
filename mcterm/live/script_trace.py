"""One of a script's episodes as a trace, with each of its updates beside the textbook's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

import numpy as np

from mcterm.debugging.diagnosis import Diagnosis
from mcterm.debugging.observed import ObservedEpisode
from mcterm.debugging.script_level import ScriptLevel
from mcterm.debugging.updates import returns
from mcterm.debugging.updates.textbook import Check
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.trace import Change, Choice, Estimate, Move, Trace, Update
from mcterm.support.arrays import best_of, to_masks
from mcterm.worlds.model import END


@dataclass(frozen=True, eq=False)
class ScriptTrace(Trace):
    """An update's sample is the textbook's, and its change is the script's."""

    checks: Mapping[int, Check] = field(
        default_factory=dict
    )  # by step, where there is a textbook to check by
    own_targets: Mapping[int, float] = field(default_factory=dict)  # by step, where the script's are known
    stray: Check | None = None  # a change to a pair that the episode did not take


def script_trace(
    observed: ObservedEpisode, diagnosis: Diagnosis, world: ScriptLevel, before: Snapshot
) -> ScriptTrace:
    moves, textbook = list(_moves(observed, world)), diagnosis.arithmetic.textbook
    checks = textbook.checks(observed.number) if textbook else []
    own = {check.entry.t: check for check in checks if check.entry.slot == observed.slot(check.entry.t)}
    stray = next((check for check in checks if check.entry.slot != observed.slot(check.entry.t)), None)
    as_made = diagnosis.arithmetic.as_made.checks(observed.number) if diagnosis.arithmetic.as_made else []
    own_targets = {
        check.entry.t: check.targets[0] for check in as_made if check.is_right and len(check.targets) == 1
    }
    updates = _Updates(observed, moves, world, before)
    events: list[Move | Update] = [*moves]
    if observed.episode.site in diagnosis.table.learning_sites:
        events = updates.after_each_move() if before.settings.bootstraps else [*moves, *updates.at_the_end()]
    stopped_in = int(world.level.model.next[moves[-1].outcome])
    stopped_in = END if stopped_in == END else max(stopped_in, 0)
    return ScriptTrace(
        world.level, before.settings, observed.number, events, stopped_in, own, own_targets, stray
    )


def _moves(observed: ObservedEpisode, world: ScriptLevel) -> Iterator[Move]:
    """Up to the episode's end. What the script cannot see, such as the dealer's total, is drawn to fit."""
    episode, model, luck = observed.episode, world.level.model, Random(observed.number)
    seen, state = episode.observations, None
    for t, action in enumerate(episode.actions):
        fitting = world.outcomes(seen[t], action, episode.rewards[t], seen[t + 1], episode.terminated[t])
        fitting = [outcome for outcome in fitting if outcome[0] == state] or fitting
        if not fitting:
            return
        state, k = luck.choices(fitting, [model.chance[each, action, k] for each, k in fitting])[0]
        choice = _choice(observed, t)
        yield Move(state, action, k, episode.rewards[t], choice, explored=choice is Choice.EXPLORING)
        state = int(model.next[state, action, k])
        if state == END:
            return


def _choice(observed: ObservedEpisode, t: int) -> Choice:
    """Going by Q before the last update or after it, since a script may choose at either time."""
    rows, action = (
        [observed.rows[t], observed.next_rows[t - 1] if t else observed.rows[t]],
        observed.episode.actions[t],
    )
    for row in rows:
        if row[action] == max(row):
            return Choice.TIE if row.count(max(row)) > 1 else Choice.GREEDY
    return Choice.EXPLORING


class _Updates:
    """The script's changes, made one by one to a copy of its table."""

    def __init__(
        self, observed: ObservedEpisode, moves: list[Move], world: ScriptLevel, before: Snapshot
    ) -> None:
        self._observed, self._moves, self._gamma = observed, moves, before.settings.gamma
        self._uses_the_best = before.settings.algorithm.aims_past_exploring
        self._observations = world.level.model.observations[[move.state for move in moves]].tolist()
        self._q, self._visits = before.estimates["q"].copy(), before.estimates["visits"].copy()

    def at_the_end(self) -> Iterator[Update]:
        """Last step first. All of a pair's change is shown at its first visit."""
        rewards = [move.reward for move in self._moves]
        g = returns.textbook([*rewards, 0.0], self._gamma)
        firsts = {self._observed.slot(t): t for t in reversed(range(len(rewards)))}
        for t in reversed(range(len(rewards))):
            self._visits[self._pair(t)] += 1
            slot = self._observed.slot(t)
            change = self._change(t, g[t], self._observed.changes.get(slot)) if firsts[slot] == t else None
            yield Update(t, g[t + 1], g[t], change)

    def after_each_move(self) -> list[Move | Update]:
        """Where several steps lie between two looks at the table, a pair's change is shown at the last."""
        observed = self._observed
        changes: dict[int, tuple[float, float] | None] = {}
        for first, stop, changed in observed.intervals:
            lasts = {observed.slot(t): t for t in range(first, stop)}
            changes |= {t: changed.get(slot) for slot, t in lasts.items()}
        events: list[Move | Update] = []
        for t, move in enumerate(self._moves):
            self._visits[self._pair(t)] += 1
            following = self._next_value(t)
            target = move.reward + self._gamma * following
            events += [move, Update(t, following, target, self._change(t, target, changes.get(t)))]
        return events

    def _next_value(self, t: int) -> float:
        episode, row = self._observed.episode, np.nan_to_num(self._observed.next_rows[t])
        if episode.terminated[t]:
            return 0.0
        is_last = t + 1 == len(episode.actions)
        return float(row.max() if self._uses_the_best or is_last else row[episode.actions[t + 1]])

    def _pair(self, t: int) -> tuple[int, int]:
        return self._observations[t], self._moves[t].action

    def _change(self, t: int, target: float, changed: tuple[float, float] | None) -> Change:
        observation, _ = pair = self._pair(t)
        q_before, best_before = float(self._q[pair]), int(to_masks(best_of(self._q[observation])))
        if changed:
            q_before, self._q[pair] = changed
        q, visits = float(self._q[pair]), int(self._visits[pair])
        step_size = (q - q_before) / (target - q_before) if target != q_before else 0.0
        best = int(to_masks(best_of(self._q[observation])))
        return Change(q_before, target, step_size, Estimate(q, visits, visits, 0.0), best_before, best)
