"""What a rule is tested on: one entry of Q before and after an update, and the counts behind it."""

from collections.abc import Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple, TypeVar

from mcterm.debugging.observed import ObservedEpisode, ObservedTable

T = TypeVar("T")
Span = tuple[float, float]  # the least and the most that a count may be
ENTRIES_OF_AN_EPISODE = 12  # that a search tests
UNKNOWN: Span = (0, inf)
_NOTHING_YET = (0, 0), (0, 0), (0, 0)


class Count(NamedTuple):
    """What a script may be counting, once an update has been made. Its field names are the divisors."""

    pair: Span
    episodes: Span
    updates_of_state: Span
    episodes_with_state: Span
    visits_to_state: Span


STATE_DIVISORS = Count._fields[2:]


class Entry(NamedTuple):
    observed: ObservedEpisode
    t: int  # the step that it is about
    slot: int
    before: float
    after: float
    counts: Count | None = None  # None: some episodes have gone by unseen
    earlier_counts: Count | None = None  # when it was last updated


class Sample(NamedTuple):
    """An entry, and what a rule moves it towards."""

    entry: Entry
    # Each option is the targets of its updates, in order. There are several where the rule leaves a choice,
    # as at a truncated step, and none where its target cannot be known.
    options: Sequence[Sequence[float]]


class Tallies:
    """Counts as a script would keep them, for as long as every episode has been seen."""

    def __init__(self, table: ObservedTable) -> None:
        self._sure: dict[int, int] = {}  # by slot, in episodes that changed Q
        self._most: dict[int, int] = {}  # also in those that did not, which may have been evaluations
        self._by_state: dict[Hashable, tuple[Span, Span, Span]] = {}
        self._last: dict[int, Count] = {}
        self._episodes, self._last_number = 0, last_unbroken(table)
        self._is_known = self._has_learned = True

    def begin(self, observed: ObservedEpisode) -> None:
        self._episodes += 1
        self._is_known, self._has_learned = observed.number <= self._last_number, bool(observed.changes)

    def count_state(self, state: Hashable, updates: int, episodes: int, visits: int) -> None:
        """An update may come before some of those just added, so each count is a span."""
        of_updates, of_episodes, of_visits = self._by_state.get(state, _NOTHING_YET)
        self._by_state[state] = (
            _grown(of_updates, updates),
            _grown(of_episodes, episodes),
            _grown(of_visits, visits),
        )

    def count_pair(self, slot: int, state: Hashable, updates: int) -> tuple[Count | None, Count | None]:
        """Returns its counts now, and when it was last counted."""
        if not (self._is_known and updates):
            return None, None
        most = self._most[slot] = self._most.get(slot, 0) + updates
        sure = self._sure[slot] = self._sure.get(slot, 0) + (updates if self._has_learned else 0)
        earlier = self._last.get(slot)
        episodes = self._episodes - 1, self._episodes + 1
        self._last[slot] = Count((sure, most), episodes, *self._by_state[state])
        return self._last[slot], earlier


def _grown(count: Span, added: int) -> Span:
    """From the first of those added to the last."""
    _, total = count
    return total + 1, total + added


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
