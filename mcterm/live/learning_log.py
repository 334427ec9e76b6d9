"""A watched run's history, with its early episodes kept in detail."""

import numpy as np

from mcterm.learning.history import History
from mcterm.support.arrays import Floats, Ints

_GROWTH = 1.04  # from one point to the next
_FIELDS = ("episode_return", "steps")


class LearningLog:
    """A history's bins widen as it grows, until the first covers all that a log axis is there to show.

    So this keeps the running totals at episodes that are evenly spaced on a log scale, as they go by.
    """

    def __init__(self) -> None:
        self._episodes: list[int] = [0]
        self._totals: dict[str, list[float]] = {name: [0.0] for name in _FIELDS}

    def add(self, history: History) -> None:
        width = history.width
        while (bins := -(-self._next_point() // width)) * width <= history.episodes:
            self._episodes.append(bins * width)
            for name, totals in self._totals.items():
                totals.append(float(history.bins[name][:bins].sum()))

    def curve(self, name: str, history: History, points: int) -> tuple[Ints, Floats]:
        """At most `points` means of a field up to the end of `history`, each with its last episode."""
        earlier = int(np.searchsorted(self._episodes, history.episodes))
        episodes = np.array([*self._episodes[:earlier], history.episodes])
        totals = np.array([*self._totals[name][:earlier], history.total(name)])
        if len(episodes) > points + 1:
            wanted = np.geomspace(episodes[1], episodes[-1], points).round()
            kept = np.unique([0, *np.searchsorted(episodes, wanted)])
            episodes, totals = episodes[kept], totals[kept]
        return episodes[1:], np.diff(totals) / np.diff(episodes)

    def _next_point(self) -> int:
        return int(self._episodes[-1] * _GROWTH) + 1
