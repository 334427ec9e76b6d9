"""A thread that keeps the exact answers, and the coach's findings, up with a run."""

import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from threading import Event
from typing import NamedTuple

from mcterm.analysis.coach import Finding, findings
from mcterm.analysis.evaluation import Evaluation, Evaluator
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.learning.snapshot import Snapshot
from mcterm.support import limits
from mcterm.support.threads import in_background

_REST_SECONDS = 0.1
_WORTH_CANCELLING_SECONDS = 1.5  # a new solver process takes about half of that to start
_MOST_POINTS = 400


class Point(NamedTuple):
    episodes: int
    value: float  # of the greedy policy
    error: float


def _same_problem(one: Snapshot, other: Snapshot) -> bool:
    """Whether the optimum, and any policy's values, are the same for both."""
    return one.level is other.level and one.settings.gamma == other.settings.gamma


def _same_target(one: Snapshot, other: Snapshot) -> bool:
    ours, theirs = one.settings, other.settings
    return _same_problem(one, other) and (ours.epsilon, ours.method) == (theirs.epsilon, theirs.method)


class EvaluationWorker:
    def __init__(self, snapshot: Snapshot) -> None:
        self.solving = snapshot.level.model.state_count <= limits.EXACT_BY_DEFAULT_STATES
        self.points: list[Point] = []
        self.looks = 0  # rises whenever there is news
        self.stopped_at: int | None = None  # the episode at which the run was asked to end
        self._found = Evaluation(snapshot)
        self._findings: list[Finding] = []
        self._offered = self._evaluating = snapshot
        self._solver = SolverProcess(snapshot.level.model)
        self._busy_since: float | None = None
        self._wanted, self._closed = Event(), Event()
        self._thread: Future[None] | None = None

    def offer(self, snapshot: Snapshot) -> None:
        """Evaluate this next, in place of anything that is waiting."""
        self._offered = snapshot
        slow = self._busy_since and time.monotonic() - self._busy_since > _WORTH_CANCELLING_SECONDS
        if slow and not _same_target(snapshot, self._evaluating):
            self._solver.cancel()
        self._wanted.set()
        self._thread = self._thread or in_background(self._work)
        if self._thread.done():
            self._thread.result()

    def switch(self, solving: bool) -> None:
        self.solving = solving
        if not solving:
            self._solver.cancel()
        self._wanted.set()

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        self._solver.close()

    def evaluation(self, snapshot: Snapshot) -> Evaluation:
        """The latest answers, less any that a change of settings has made wrong."""
        found = self._found
        if not _same_problem(found.snapshot, snapshot):
            return Evaluation(snapshot)
        target = found.target if _same_target(found.snapshot, snapshot) else None
        return replace(found, snapshot=snapshot, target=target)

    def finding(self, snapshot: Snapshot) -> Finding | None:
        judged, found = self._found.snapshot, self._findings
        current = judged.settings == snapshot.settings and judged.level is snapshot.level
        return found[0] if found and current and judged.episodes <= snapshot.episodes else None

    def _work(self) -> None:
        evaluator = Evaluator(self._solver)
        while self._wanted.wait() and not self._closed.is_set():
            self._wanted.clear()
            snapshot = self._offered
            if snapshot.level is not self._evaluating.level:
                self._solver.close()
                self._solver = SolverProcess(snapshot.level.model)
                evaluator = Evaluator(self._solver)
            self._evaluating = snapshot
            self._busy_since = started = time.monotonic()
            with suppress(Cancelled):
                self._evaluate(snapshot, evaluator)
            self._busy_since = None
            self._closed.wait(_REST_SECONDS + min(time.monotonic() - started, 0.5))
        self._solver.close()

    def _evaluate(self, snapshot: Snapshot, evaluator: Evaluator) -> None:
        found = replace(self.evaluation(snapshot), greedy=None)
        for found in evaluator.stages(snapshot) if self.solving else ():
            # A partial evaluation is shown only if there is no fuller one, even of an older snapshot.
            if not self.evaluation(snapshot).greedy:
                self._found, self._findings = found, []
                self.looks += 1
        points = [point for point in self.points if point.episodes < snapshot.episodes]
        if found.greedy and found.target and snapshot.episodes:
            points.append(Point(snapshot.episodes, found.greedy.value, found.visited_error()))
        self.points = points[::2] if len(points) > _MOST_POINTS else points
        self._findings, self._found = findings(found, snapshot.episodes == self.stopped_at), found
        self.looks += 1
