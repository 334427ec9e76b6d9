"""A recording's close episodes, with one table as it stood at each step."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from mcterm.debugging.layouts import Layout
from mcterm.debugging.probe.messages import Episode, Key, Look
from mcterm.debugging.recording import Recording, TableLog

Row = tuple[float, ...]  # Q(S, ·), with NaN for what is not known
Changes = dict[int, tuple[float, float]]  # by slot: before and after
_MOST_DECIMALS = 6  # a table with more is taken not to be rounded
_FEWEST_WIPED = 8  # entries that go back to how they began, for that to be a fresh start
_FEWEST_TO_SEEM_ROUNDED = 50  # different values
_VISITS_TO_SHOW_A_HABIT = 5
_STATES_TO_JUDGE_BY, _VISITS_TO_TRY_THE_BEST = 50, 30


class Interval(NamedTuple):
    """From when step `first` was taken until step `stop` was, or until the next episode."""

    first: int
    stop: int
    changes: Changes


@dataclass(eq=False)
class ObservedEpisode:
    episode: Episode
    slots: list[tuple[int, ...]]  # of each observation's actions
    rows: list[Row]  # Q(S, ·) at each step, as last seen
    next_rows: list[Row]  # Q(S′, ·) at the same moment
    intervals: list[Interval]
    literals: set[float]  # the numbers that are written in the script

    @property
    def number(self) -> int:
        return self.episode.number

    @cached_property
    def changes(self) -> Changes:
        """Over the whole episode."""
        total: Changes = {}
        for interval in self.intervals:
            for slot, (before, after) in interval.changes.items():
                at_first = total[slot][0] if slot in total else before
                total[slot] = at_first, after
        return total

    @property
    def changes_before_its_end(self) -> bool:
        return any(interval.changes for interval in self.intervals[:-1])

    def slot(self, t: int) -> int:
        return self.slots[t][self.episode.actions[t]]

    def known_steps(self) -> Iterator[int]:
        """Those whose rows are certain."""
        for first, stop, changes in self.intervals:
            is_one_batch_at_the_end = stop == len(self.rows) and not self.changes_before_its_end
            yield from range(first, stop if is_one_batch_at_the_end or not changes else first + 1)


class ObservedTable:
    """`default` stands in for an entry that a dictionary does not have yet. It may be NaN, for unknown."""

    def __init__(
        self, recording: Recording, log: TableLog, layout: Layout, default: float | None = None
    ) -> None:
        self.recording, self.log, self.layout = recording, log, layout
        self._slot_by_key = {key: slot for slot, key in enumerate(log.keys)}
        self._slots_by_observation: dict[Key, tuple[int, ...]] = {}
        self.unknown_slot = self.slot_count = log.size  # every slot after this is one that the table lacks
        self.slot_count += 1
        for episode in recording.close_episodes:
            for observation in set(episode.observations):
                self.slots_of(observation)
        self.default = self._usual_default() if default is None else default
        self._values = [nan if log.facts.shape else self.default] * self.slot_count
        self._values[self.unknown_slot] = nan
        self.initial: list[float] = []  # by slot, as each entry was first seen
        self._was_wiped = False
        self.first_restart: int | None = None  # the episode, if it starts afresh, as to average several runs
        self.episodes = list(self._observe_all())
        self._apply(log.last_look)

    def slots_of(self, observation: Key) -> tuple[int, ...]:
        if observation not in self._slots_by_observation:
            actions = range(self.recording.environment.actions)
            keys = [self.layout.key(observation, action) for action in actions]
            self._slots_by_observation[observation] = tuple(map(self._slot_of, keys))
        return self._slots_by_observation[observation]

    def final_row(self, observation: Key) -> Row:
        """As the script has left it."""
        values = self._values
        return tuple(
            [values[slot] if slot < len(values) else self.default for slot in self.slots_of(observation)]
        )

    def observation_of(self, slot: int) -> tuple[Key, int] | None:
        """An observation and an action that use it."""
        for observation, slots in self._slots_by_observation.items():
            if slot in slots:
                return observation, slots.index(slot)
        return None

    @cached_property
    def learning_sites(self) -> set[int]:
        """The places whose episodes change it. If none has, the busiest is presumably meant to."""
        sites = self.recording.sites
        changing = {observed.episode.site for observed in self.episodes if observed.changes}
        return changing or {max(sites, key=lambda site: sites[site].steps)}

    @cached_property
    def learning_episodes(self) -> list[ObservedEpisode]:
        return [observed for observed in self.episodes if observed.episode.site in self.learning_sites]

    @cached_property
    def visits(self) -> Counter[tuple[Key, int]]:
        """In all the episodes that it learns from."""
        return sum((self.recording.sites[site].visits for site in self.learning_sites), Counter())

    @cached_property
    def actions_taken(self) -> dict[Key, set[int]]:
        taken: dict[Key, set[int]] = {}
        for observation, action in self.visits:
            taken.setdefault(observation, set()).add(action)
        return taken

    @cached_property
    def changed_slots(self) -> set[int]:
        """Those that the script was seen to change, or has left otherwise than it found them."""
        seen = {slot for observed in self.episodes for slot in observed.changes}
        differs = ~np.isclose(self.initial, self._values[: len(self.initial)], 0, 0, equal_nan=True)
        return seen | set(np.flatnonzero(differs).tolist())

    def is_scripted(self, observation: Key) -> bool:
        """Whether the script does not use its table here, as where it always hits below 12."""
        is_unlearned = self.changed_slots.isdisjoint(self.slots_of(observation))
        return is_unlearned and len(self.actions_taken.get(observation, ())) == 1

    @cached_property
    def scripted_states(self) -> set[tuple[int, ...]]:
        """The slots of each such observation."""
        return {
            self.slots_of(observation) for observation in self.actions_taken if self.is_scripted(observation)
        }

    @cached_property
    def uses_masks(self) -> bool:
        """Whether there are states in which it never takes what Q rates best, however often it is there."""
        totals: Counter[Key] = Counter()
        for (observation, _), count in self.visits.items():
            totals[observation] += count
        for observation, count in totals.most_common(_STATES_TO_JUDGE_BY):
            row, taken = self.final_row(observation), self.actions_taken[observation]
            is_best_untaken = max(row[action % len(row)] for action in taken) < max(row)
            if count >= _VISITS_TO_TRY_THE_BEST and len(taken) > 1 and is_best_untaken:
                return True
        return False

    @cached_property
    def own_actions(self) -> dict[Key, set[int]]:
        """Where the script does not choose among all the actions, those that it does choose among."""
        if self.uses_masks:
            return self.actions_taken
        if not self.changed_slots:
            return {}
        return {
            seen: actions
            for seen, actions in self.actions_taken.items()
            if self.is_scripted(seen) and self.visits[seen, min(actions)] >= _VISITS_TO_SHOW_A_HABIT
        }

    @property
    def holds_integers(self) -> bool:
        """A list of Python's 0s counts only if it still holds integers once it has changed."""
        is_an_array = bool(self.log.facts.shape) or self.log.facts.number_type != "int64"
        return "int" in self.log.facts.number_type and (is_an_array or bool(self.changed_slots))

    @cached_property
    def precision(self) -> float:
        """The share of a value that rounding in the script's arithmetic may account for."""
        return {"float16": 4e-3, "float32": 4e-6}.get(self.log.facts.number_type, 1e-9)

    @cached_property
    def rounding(self) -> float:
        """The unit to which its entries are rounded, if they are."""
        if self.holds_integers:
            return 1.0
        values = {after for observed in self.episodes for _, after in observed.changes.values()}
        for decimals in range(2, _MOST_DECIMALS + 1):
            if len(values) > _FEWEST_TO_SEEM_ROUNDED and all(
                round(value, decimals) == value for value in values
            ):
                return 10.0**-decimals
        return 0.0

    def _slot_of(self, key: Key | None) -> int:
        shape = self.log.facts.shape
        if key is None:
            return self.unknown_slot
        if shape and all(isinstance(i, int) and 0 <= i < size for i, size in zip(key, shape, strict=False)):
            return int(np.ravel_multi_index(key, shape)) if len(key) == len(shape) else self.unknown_slot
        if key not in self._slot_by_key:
            self._slot_by_key[key] = self.slot_count
            self.slot_count += 1
        return self._slot_by_key[key]

    def _usual_default(self) -> float:
        """What entries hold when they appear before their action is taken. With no sign of that, 0."""
        if self.log.facts.shape:
            return nan
        present: set[int] = set()
        firsts: Counter[float] = Counter()
        for episode in self.recording.close_episodes:
            pairs, actions = episode.pairs + episode.next_pairs, self.recording.environment.actions
            taken = {self.slots_of(observation)[action % actions] for observation, action in pairs}
            for t, slots, values in self.log.looks.get(episode.number, ()):
                for slot, value in zip(slots, values, strict=True):
                    if slot not in present and slot not in taken and (t or episode.number == 1):
                        firsts[value] += 1
                    present.add(slot)
        if firsts.total() < self.recording.environment.actions:
            return 0.0
        value, count = firsts.most_common(1)[0]
        return value if 2 * count > firsts.total() else nan

    def _observe_all(self) -> Iterator[ObservedEpisode]:
        actions = self.recording.environment.actions
        for episode in self.recording.close_episodes:
            looks = self.log.looks.get(episode.number)
            if not looks:
                continue
            self._apply(looks[0])
            if not self.initial:
                self.initial = self._values.copy()
            is_observable = len(looks) > 1 and looks[0][0] == 0 < looks[1][0]
            if is_observable and all(0 <= action < actions for action in episode.actions):
                yield self._observe(episode, looks)
            else:
                for look in looks[1:]:
                    self._apply(look)
            if self._was_wiped and not (self.first_restart or self.log.facts.shared_rows):
                self.first_restart = episode.number

    def _observe(self, episode: Episode, looks: list[Look]) -> ObservedEpisode:
        values, slots = self._values, [self.slots_of(observation) for observation in episode.observations]
        observed = ObservedEpisode(episode, slots, [], [], [], self.recording.literals)
        for (first, _, _), look in pairwise(looks):
            stop = look[0]
            rows = {each: tuple([values[slot] for slot in each]) for each in set(slots[first : stop + 1])}
            observed.rows += [rows[each] for each in slots[first:stop]]
            observed.next_rows += [rows[each] for each in slots[first + 1 : stop + 1]]
            observed.intervals.append(Interval(first, stop, self._apply(look)))
        return observed

    def _apply(self, look: Look) -> Changes:
        """Returns the changes from one known value to another."""
        values, changes = self._values, {}
        for slot, value in zip(look[1], look[2], strict=True):
            before = values[slot]
            values[slot] = self.default if isnan(value) else value
            if values[slot] != before and not isnan(before) and not isnan(value):
                changes[slot] = before, value
        self._was_wiped = self._was_wiped or self._is_a_wipe(look, changes)
        return changes

    def _is_a_wipe(self, look: Look, changes: Changes) -> bool:
        """Whether many entries have gone, or have gone back to how they began."""
        if sum(map(isnan, look[2])) > _FEWEST_WIPED:
            return True
        is_exact = "float" in self.log.facts.number_type  # rounding would also bring entries back to 0
        if not (self.initial and is_exact and len(changes) > _FEWEST_WIPED):
            return False
        wiped = sum(after == self.initial[slot] for slot, (_, after) in changes.items())
        return wiped > max(_FEWEST_WIPED, len(changes) / 4)
