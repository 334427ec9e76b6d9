"""A thread that trains agents in step with each other, and publishes snapshots of them."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Condition

from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.live.gc_tuning import freeze_library_objects
from mcterm.live.threads import in_background

# Shorter, and waiting for the interpreter's lock slows turbo; longer, and keys feel late.
CHUNK_SECONDS = 0.01


class Trainer:
    def __init__(self, agents: list[Agent]) -> None:
        self.agents = agents
        self.snapshots = [Snapshot.of(agent) for agent in agents]
        self.ready = False  # whether the kernel is loaded
        self._goal = self._stable_for = 0
        self._chunks = [100_000] * len(agents)
        self._closed = False
        self._turn = Condition()
        self._callers: list[None] = []  # a list, because appending needs no lock
        self._thread: Future[None] | None = None

    @property
    def episodes(self) -> int:
        return self.snapshots[0].episodes

    @property
    def is_held(self) -> bool:
        return bool(self._callers)

    @property
    def busy(self) -> bool:
        return self._has_work(self.snapshots)

    def start(self) -> None:
        self._thread = self._thread or in_background(self._work)

    def check(self) -> None:
        """Raise here whatever ended the thread."""
        if self._thread and self._thread.done():
            self._thread.result()

    @contextmanager
    def held(self) -> Iterator[list[Agent]]:
        """The agents, between episodes, for the caller alone to change or replace."""
        self._callers.append(None)
        with self._turn:
            try:
                yield self.agents
            finally:
                self._publish()
                self._callers.pop()
                self._turn.notify()

    def run_to(self, goal: int, stable_for: int = 0) -> None:
        with self.held():
            self._goal, self._stable_for = goal, stable_for

    def halt(self) -> None:
        with self.held() as agents:
            self._goal = 0
            while self._has_work(self.snapshots):  # the others catch up with the first
                self._train_a_little(agents)

    def close(self) -> None:
        with self.held():
            self._closed = True

    def _has_work(self, snapshots: list[Snapshot]) -> bool:
        first = snapshots[0]
        settled = (
            self._stable_for
            and first.stable_since
            and first.episodes - first.stable_since >= self._stable_for
        )
        return (first.episodes < self._goal and not settled) or snapshots[-1].episodes < first.episodes

    def _work(self) -> None:
        self.agents[0].warm_up()
        freeze_library_objects()
        self.ready = True
        with self._turn:
            while not self._closed:
                if self._callers or not self.busy:
                    self._turn.wait()
                else:
                    self._train_a_little(self.agents)

    def _train_a_little(self, agents: list[Agent]) -> None:
        behind = self.snapshots[-1].episodes < self.episodes
        side = len(agents) - 1 if behind else 0
        started, steps = time.perf_counter(), self._chunks[side]
        goal = self.episodes if behind else self._goal
        agents[side].advance(goal, steps, 0 if behind else self._stable_for)
        speed = steps / (time.perf_counter() - started)
        self._chunks[side] = int(min(max(speed * CHUNK_SECONDS, 10_000), 2 * steps, 3_000_000))
        self._publish()

    def _publish(self) -> None:
        self.snapshots = [Snapshot.of(agent) for agent in self.agents]
