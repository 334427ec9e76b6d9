"""How a run has gone, in a fixed amount of memory: bins of episodes that double in width as it grows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcterm.support.arrays import Floats, Ints, Records

BINS = 1024


class Mark(NamedTuple):
    """A change made by hand, after this many episodes."""

    episode: int
    label: str


class Rates(NamedTuple):
    """Means for each episode."""

    episode_return: float
    steps: float
    truncated: float
    wins: float
    losses: float
    episodes: int


def is_stable(episodes: int, stable_since: int | None, span: int) -> bool:
    """Whether the best actions have held for `span` episodes. They do not count as held until Q moves."""
    return stable_since is not None and episodes - stable_since >= span


def halve(bins: Records) -> None:
    """Merge the bins in pairs, which frees the upper half."""
    for name in bins.dtype.names or ():
        bins[name][: BINS // 2] = bins[name][::2] + bins[name][1::2]
    bins[BINS // 2 :] = 0


@dataclass(frozen=True)
class History:
    bins: Records  # only those in use
    width: int
    episodes: int
    marks: tuple[Mark, ...]

    def total(self, name: str) -> float:
        return float(self.bins[name].sum())

    def curve(self, name: str, points: int = BINS) -> tuple[Ints, Floats]:
        """At most `points` means of a field, each with the last episode that it covers."""
        if not self.episodes:
            return np.zeros(0, np.int64), np.zeros(0)
        firsts = np.unique(np.linspace(0, len(self.bins), max(points, 1), endpoint=False).astype(np.int64))
        edges = np.append(firsts * self.width, self.episodes)
        return edges[1:], np.add.reduceat(self.bins[name], firsts) / np.diff(edges)

    def recent(self) -> Rates:
        """Over the last tenth of the run, or its last 20 episodes."""
        first = max(0, self.episodes - max(20, self.episodes // 10)) // self.width
        count = self.episodes - first * self.width
        means = {name: float(self.bins[name][first:].sum()) / max(count, 1) for name in Rates._fields[:-1]}
        return Rates(**means, episodes=count)
