"""A thread that trains learners in step with each other, and publishes snapshots of them."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Condition

from mcterm.learning.learner import Learner
from mcterm.live.gc_tuning import freeze_library_objects
from mcterm.support.threads import in_background

# Shorter, and waiting for the interpreter's lock slows turbo; longer, and keys feel late.
CHUNK_SECONDS = 0.01
_LEARNING_TIME_PER_COPYING_TIME = 3  # a large level's snapshot takes as long as a chunk


class Trainer:
    """Its public attributes may be read on any thread. The learners themselves are reached by `held`."""

    def __init__(self, learners: Sequence[Learner]) -> None:
        self._learners = list(learners)
        self.snapshots = tuple(learner.snapshot() for learner in learners)
        self.ready = False  # whether the kernel is loaded
        self.busy = False  # whether it has episodes left to learn. If not, the snapshots are up to date.
        self._goal = self._stable_for = 0
        self._chunk_steps = [100_000] * len(learners)
        self._next_publishing = 0.0
        self._closed = False
        self._lock = Condition()
        self._waiting: list[None] = []  # one for each caller who wants the lock; appending needs no lock
        self._thread: Future[None] | None = None

    @property
    def episodes(self) -> int:
        return self.snapshots[0].episodes

    @property
    def is_held(self) -> bool:
        return bool(self._waiting)

    def start(self) -> None:
        self._thread = self._thread or in_background(self._work)

    def check(self) -> None:
        """Raise here whatever ended the thread."""
        if self._thread and self._thread.done():
            self._thread.result()

    @contextmanager
    def held(self) -> Iterator[list[Learner]]:
        """The learners, between episodes, for the caller alone to change or replace."""
        with self.reading():
            try:
                yield self._learners
            finally:
                self._publish()

    @contextmanager
    def reading(self) -> Iterator[Sequence[Learner]]:
        """Like `held`, for a caller who changes nothing. Meanwhile the snapshots are up to date."""
        with self._locked():
            if self.busy:
                self._publish()
            yield self._learners

    def run_to(self, goal: int, stable_for: int = 0) -> None:
        with self._locked():
            self._goal, self._stable_for = goal, stable_for
            self.busy = self._has_work()

    def halt(self) -> None:
        """Stop, once the others have caught up with the first."""
        with self._locked():
            self._goal = 0
            while self.busy:
                self._train_a_little()

    def close(self) -> None:
        with self._locked():
            self._closed = True

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._waiting.append(None)
        with self._lock:
            try:
                yield
            finally:
                self._waiting.pop()
                self._lock.notify()

    def _work(self) -> None:
        for learner in tuple(self._learners):
            learner.warm_up()
        freeze_library_objects()
        self.ready = True
        with self._lock:
            while not self._closed:
                if self._waiting or not self.busy:
                    self._lock.wait()
                else:
                    self._train_a_little()

    def _has_work(self) -> bool:
        first, last = self._learners[0], self._learners[-1]
        settled = self._stable_for > 0 and first.stable_for(self._stable_for)
        return last.episodes < first.episodes or (first.episodes < self._goal and not settled)

    def _train_a_little(self) -> None:
        """The first learner leads, and the last catches up with it before it goes on."""
        first, last = self._learners[0], self._learners[-1]
        if last.episodes < first.episodes:
            self._advance(-1, first.episodes, stable_for=0)
        elif self._has_work():
            self._advance(0, self._goal, self._stable_for)
        if not self._has_work() or time.perf_counter() >= self._next_publishing:
            self._publish()

    def _advance(self, side: int, goal: int, stable_for: int) -> None:
        """By about CHUNK_SECONDS, going by how fast it was last time."""
        started, steps = time.perf_counter(), self._chunk_steps[side]
        self._learners[side].advance(goal, steps, stable_for)
        speed = steps / (time.perf_counter() - started)
        self._chunk_steps[side] = int(min(max(speed * CHUNK_SECONDS, 10_000), 2 * steps, 3_000_000))

    def _publish(self) -> None:
        started = time.perf_counter()
        self.snapshots = tuple(learner.snapshot() for learner in self._learners)
        self.busy = self._has_work()
        now = time.perf_counter()
        self._next_publishing = now + _LEARNING_TIME_PER_COPYING_TIME * (now - started)
