"""All that the probe has told of a script, put together. It grows with the logarithm of the script's run."""

import copy
from collections import Counter
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from mcterm.debugging.probe import messages
from mcterm.debugging.probe.messages import Ending, Environment, Episode, Key, Look, Tally
from mcterm.learning.history import BINS, History, halve
from mcterm.learning.kernel_data import BIN
from mcterm.support.arrays import Ints, Records

Pair = tuple[Key, int]  # an observation and an action
_MOST_PAIRS = 2_000_000  # that are counted


@dataclass(eq=False)
class TableLog:
    """A variable that might be Q, and every look at it."""

    facts: messages.Table
    keys: list[Key] = field(default_factory=list)  # by slot, unless it is an array
    looks: dict[int, list[Look]] = field(default_factory=dict)  # by episode
    last_look: Look = field(default_factory=lambda: (0, [], []))  # as the script has left it

    @property
    def name(self) -> str:
        return self.facts.names[0]

    @property
    def size(self) -> int:
        return int(np.prod(self.facts.shape)) if self.facts.shape else len(self.keys)

    def key(self, slot: int) -> Key:
        if not self.facts.shape:
            return self.keys[slot]
        return tuple(map(int, np.unravel_index(slot, self.facts.shape)))


@dataclass
class Site:
    """A place in the script that runs episodes, such as its training loop."""

    first_episode: int
    episodes: int = 0
    steps: int = 0
    first_seed: int | None = None
    repeats_of_seed: int = 0  # resets that were given `first_seed`
    longest_cut_off: int = 0
    step_cap: int = 0  # that length, once a second episode has been cut off at it
    visits: Counter[Pair] = field(default_factory=Counter)


class Overrun(NamedTuple):
    """An episode that was stepped after its end."""

    episode: int
    length: int  # at which it ended
    terminated: bool


class Progress(NamedTuple):
    """How the run stood at the end of an episode."""

    episodes: int
    bins: Records  # all but the last of those in use are final
    last_bin: Records
    last_episode: Records  # its own share of that
    width: int
    pair_numbers: Ints  # the pairs taken since the last `Progress`, by their place in `Recording.pairs`
    pair_counts: Ints

    @property
    def history(self) -> History:
        full_bins = max(self.episodes - 1, 0) // self.width
        return History(np.concatenate([self.bins[:full_bins], self.last_bin]), self.width, self.episodes, ())

    @property
    def history_before(self) -> History:
        """Without the last episode."""
        bins, episodes = self.history.bins, self.episodes - 1
        for name in BIN.names or ():
            bins[name][-1:] -= self.last_episode[name]
        return History(bins[: ceil(episodes / self.width)], self.width, episodes, ())


class Recording:
    """Of one environment."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.tables: dict[int, TableLog] = {}
        self.close_episodes: list[Episode] = []
        self.progress: list[Progress] = []  # at the end of each close episode
        self.sites: dict[int, Site] = {}
        self.literals: set[float] = set()
        self.episodes = self.steps = self.overruns = 0
        self.first_overrun: Overrun | None = None
        self.pairs: dict[Pair, int] = {}  # each with its number
        self._recent_visits: Counter[int] = Counter()
        self._bins, self._width = np.zeros(BINS, BIN), 1
        self._last_episode = np.zeros(1, BIN)

    def take(self, message: Any) -> None:
        if isinstance(message, messages.Table):
            table = self.tables.setdefault(message.number, TableLog(message))
            table.facts = message
            table.keys += message.new_keys
        elif isinstance(message, Tally):
            self._take_tally(message)
        elif isinstance(message, Episode):
            self._take_episode(message)
        elif isinstance(message, messages.Contents):
            for table in self._logs_of(message.looks):
                _, slots, values = message.looks[table.facts.number]
                _, earlier_slots, earlier_values = table.last_look
                merged = dict(zip(earlier_slots + slots, earlier_values + values, strict=True))
                table.last_look = 0, list(merged), list(merged.values())

    def copy(self) -> "Recording":
        """One that stays as it is while this goes on."""
        twin = copy.copy(self)
        twin.tables = {
            number: replace(table, keys=table.keys.copy(), looks=table.looks.copy())
            for number, table in self.tables.items()
        }
        twin.sites = {number: replace(site, visits=site.visits.copy()) for number, site in self.sites.items()}
        for name in ("close_episodes", "progress", "literals", "pairs", "_recent_visits", "_bins"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def progress_now(self) -> Progress:
        used = ceil(self.episodes / self._width)
        numbers, counts = np.array(list(self._recent_visits.items()), np.int64).reshape(-1, 2).T
        last_bin = self._bins[max(used - 1, 0) : used].copy()
        return Progress(self.episodes, self._bins, last_bin, self._last_episode, self._width, numbers, counts)

    def _logs_of(self, looks: dict[int, Any]) -> list[TableLog]:
        """A variable that was dropped as no table may never have been told of."""
        return [self.tables[number] for number in looks if number in self.tables]

    def _take_episode(self, episode: Episode) -> None:
        self.close_episodes.append(episode)
        self.literals.update(episode.new_literals)
        self.progress.append(self.progress_now())
        self._recent_visits = Counter()
        for table in self._logs_of(episode.looks):
            (t, slots, values), *later = episode.looks[table.facts.number]
            _, earlier_slots, earlier_values = table.last_look  # if the script has come back from a pause
            table.looks[episode.number] = [(t, earlier_slots + slots, earlier_values + values), *later]
            table.last_look = 0, [], []

    def _take_tally(self, tally: Tally) -> None:
        episodes = zip(tally.sites, tally.lengths, tally.cut_off, tally.seeds, strict=True)
        for number, (place, length, is_cut_off, seed) in enumerate(episodes, self.episodes + 1):
            site = self.sites.get(place) or self.sites.setdefault(place, Site(number))
            if not site.episodes:
                site.first_seed = seed
            site.episodes += 1
            site.steps += length
            if seed is not None and seed == site.first_seed:
                site.repeats_of_seed += 1
            if is_cut_off and length == site.longest_cut_off:
                site.step_cap = length
            if is_cut_off:
                site.longest_cut_off = max(site.longest_cut_off, length)
        for place, visits in tally.visits.items():
            site = self.sites.setdefault(place, Site(self.episodes + 1))
            if len(self.pairs) < _MOST_PAIRS:
                site.visits.update(visits)
                for pair, count in visits.items():
                    self._recent_visits[self.pairs.setdefault(pair, len(self.pairs))] += count
        if tally.overruns and not self.first_overrun:
            self.first_overrun = Overrun(*tally.overruns[0])
        self.overruns += len(tally.overruns)
        self._add_to_history(tally)

    def _add_to_history(self, tally: Tally) -> None:
        indexes = np.arange(self.episodes, self.episodes + len(tally.lengths))
        self.episodes += len(indexes)
        self.steps += sum(tally.lengths)
        while self.episodes > BINS * self._width:
            self._bins, self._width = self._bins.copy(), 2 * self._width  # earlier `Progress` keeps the old
            halve(self._bins)
        returns = np.array(tally.returns)
        amounts = returns, tally.lengths, tally.cut_off, returns > 0, returns < 0
        each = np.zeros(len(indexes), BIN)
        for name, amount in zip(BIN.names or (), amounts, strict=True):
            each[name] = amount
            np.add.at(self._bins[name], indexes // self._width, each[name])
        if len(each):
            self._last_episode = each[-1:].copy()


class ScriptRecord:
    """A recording for each environment, and how the script ended, once it has."""

    def __init__(self) -> None:
        self.recordings: dict[int, Recording] = {}
        self.ending: Ending | None = None

    def take(self, environment: int, message: Any) -> None:
        if isinstance(message, Ending):
            self.ending = message
        elif isinstance(message, Environment):
            self.recordings[environment] = Recording(message)
        else:
            self.recordings[environment].take(message)

    def copy(self) -> "ScriptRecord":
        twin = copy.copy(self)
        twin.recordings = {number: recording.copy() for number, recording in self.recordings.items()}
        return twin

    @property
    def episodes(self) -> int:
        return sum(recording.episodes for recording in list(self.recordings.values()))
