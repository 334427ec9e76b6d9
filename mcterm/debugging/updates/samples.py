"""What a rule is tested on: one entry of Q before and after an update, and the counts behind it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto
from math import inf
from typing import NamedTuple, TypeVar

from mcterm.debugging.observed import ObservedEpisode, ObservedTable

T = TypeVar("T")
Span = tuple[float, float]  # the least and the most that a count may be
ENTRIES_OF_AN_EPISODE = 12  # that a search tests
UNKNOWN: Span = (0, inf)


class Divisor(Enum):
    """What a script may be counting."""

    PAIR = auto()
    UPDATES_OF_STATE = auto()
    EPISODES_WITH_STATE = auto()
    VISITS_TO_STATE = auto()
    EPISODES = auto()


class Entry(NamedTuple):
    observed: ObservedEpisode
    t: int  # the step that it is about
    slot: int
    before: float
    after: float
    counts: dict[Divisor, Span]  # once it is updated
    earlier_counts: dict[Divisor, Span]  # when it was last updated


class Sample(NamedTuple):
    """An entry, and what a rule moves it towards."""

    entry: Entry
    # Each option is the targets of its updates, in order. There are several where the rule leaves a choice,
    # as at a truncated step, and none where its target cannot be known.
    options: Sequence[Sequence[float]]


class Counts:
    """Counts as a script would keep them, for as long as every episode has been seen."""

    def __init__(self, table: ObservedTable) -> None:
        self._sure: Counter[int] = Counter()  # by slot, in episodes that changed Q
        self._most: Counter[int] = Counter()  # also in those that did not, which may have been evaluations
        self._by_state: Counter[Hashable] = Counter()
        self._last: dict[int, dict[Divisor, Span]] = {}
        self._episodes = 0
        self._last_number = last_unbroken(table)
        self.are_known = True

    def begin(self, observed: ObservedEpisode) -> None:
        self._episodes += 1
        self.are_known = observed.number <= self._last_number

    def add(self, updates: dict[int, int], has_learned: bool) -> None:
        """So many updates of each slot."""
        self._most.update(updates)
        if has_learned:
            self._sure.update(updates)

    def add_to_states(self, added: dict[tuple[Divisor, Hashable], int]) -> None:
        self._by_state.update(added)
        self._added = added

    def of(self, slot: int, state: Hashable) -> tuple[dict[Divisor, Span], dict[Divisor, Span]]:
        """Now, and when this was last asked of the slot."""
        if not self.are_known:
            return {}, {}
        counts = {
            Divisor.PAIR: (self._sure[slot], self._most[slot]),
            Divisor.EPISODES: (self._episodes - 1, self._episodes + 1),
        }
        for divisor in (Divisor.UPDATES_OF_STATE, Divisor.EPISODES_WITH_STATE, Divisor.VISITS_TO_STATE):
            total = self._by_state[divisor, state]
            counts[divisor] = total - self._added.get((divisor, state), 1) + 1, total
        earlier, self._last[slot] = self._last.get(slot, {}), counts
        return counts, earlier


def last_unbroken(table: ObservedTable) -> int:
    """The number of the last episode up to which all that it may have learned from were observed, whole."""
    observed = {each.number for each in table.episodes if each.episode.is_whole}
    last = 0
    for episode in table.recording.close_episodes:
        is_missing = episode.site in table.learning_sites and episode.number not in observed
        if is_missing or episode.number != last + 1:
            break
        last += 1
    return last


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count`, evenly from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[index * (len(items) - 1) // (count - 1)] for index in range(count)]


def whole_episodes(table: ObservedTable) -> Iterator[ObservedEpisode]:
    """Those of its first run, since another may have other settings."""
    for observed in table.learning_episodes:
        if observed.episode.is_whole and observed.number < (table.first_restart or inf):
            yield observed
