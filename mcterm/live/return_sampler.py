"""Keeping a sample of one action's returns up with a run, off the screen's thread."""

import time
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from mcterm.analysis.returns import sample_returns
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Floats
from mcterm.support.threads import in_background

MOST_TRIES, _FEWEST_TRIES = 2000, 100
_STEPS_A_SAMPLE = 200_000
_REST_SECONDS, _REST_PER_WORK = 0.4, 10  # sampling holds the interpreter's lock, which turbo needs too


class Sample(NamedTuple):
    snapshot: Snapshot
    state: int
    action: int
    returns: Floats


class ReturnSampler:
    def __init__(self) -> None:
        self._sample: Sample | None = None
        self._working: Future[Sample] | None = None
        self._rested_at = 0.0
        self._is_stale = False

    @property
    def has_news(self) -> bool:
        """Whether `sample` would now get further than it did."""
        if self._working:
            return self._working.done()
        return self._is_stale and time.monotonic() >= self._rested_at

    def sample(self, snapshot: Snapshot, state: int, action: int) -> Sample | None:
        """The latest for this state and action, if there is one. A better one is started if it is due."""
        if self._working and self._working.done():
            self._sample, self._working = self._working.result(), None
        known = self._sample
        if known and (known.snapshot.level, known.state, known.action) != (snapshot.level, state, action):
            known = None
        self._is_stale = known is None or not _act_alike(known.snapshot, snapshot)
        if self._is_stale and not self._working and (known is None or time.monotonic() >= self._rested_at):
            self._working = in_background(lambda: self._take(snapshot, state, action))
        return known

    def _take(self, snapshot: Snapshot, state: int, action: int) -> Sample:
        started = time.monotonic()
        length = snapshot.history.recent().steps or snapshot.settings.max_steps
        count = int(np.clip(round(_STEPS_A_SAMPLE / length, -2), _FEWEST_TRIES, MOST_TRIES))
        returns = sample_returns(snapshot, state, action, count)
        now = time.monotonic()
        self._rested_at = now + max(_REST_SECONDS, _REST_PER_WORK * (now - started))
        return Sample(snapshot, state, action, returns)


def _act_alike(one: Snapshot, other: Snapshot) -> bool:
    same_settings = one.settings == other.settings and one.aimed_epsilon == other.aimed_epsilon
    return same_settings and np.array_equal(one.policy, other.policy)
