"""Many runs, of several settings over several seeds, on every core."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from mcterm.analysis import exact
from mcterm.analysis.appraisal import Appraiser, ask_here, summary
from mcterm.learning.agent import Agent
from mcterm.learning.settings import parse
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.sources import load_level
from mcterm.support import limits
from mcterm.support.arrays import Floats, Ints
from mcterm.support.errors import NoExactAnswer, SettingError, nearest
from mcterm.support.text import printable

CURVES = {
    "return": "mean return",
    "value": "exact value of the greedy policy",
    "error": "squared error of the start's value",
    "q-error": "mean squared error of Q",
}
_POINTS = 40


class Interval(NamedTuple):
    middle: Any
    low: Any
    high: Any


def mean_interval(samples: Floats) -> Interval:
    """The mean along the first axis, with Student's 95% interval."""
    mean, count = samples.mean(axis=0), len(samples)
    margin = stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else 0.0
    return Interval(mean, mean - margin, mean + margin)


@dataclass(frozen=True, eq=False)
class Group:
    """One combination of settings, over all its seeds."""

    label: str
    runs: list[dict[str, Any]]
    episodes: Ints
    curves: Floats  # [seed, point]

    def band(self, curve: str) -> Interval:
        if curve == "value":  # one lost run would drag a mean to −∞
            return Interval(*np.quantile(self.curves, [0.5, 0.25, 0.75], axis=0, method="lower"))
        return mean_interval(self.curves)


@dataclass(frozen=True, eq=False)
class Comparison:
    level_name: str
    curve: str
    groups: list[Group]

    @property
    def runs(self) -> list[dict[str, Any]]:
        return [run for group in self.groups for run in group.runs]

    @property
    def logarithmic(self) -> bool:
        return self.curve.endswith("error")

    @property
    def caption(self) -> str:
        spread = "median and quartiles" if self.curve == "value" else "mean and 95% interval"
        return f"{CURVES[self.curve]} ({spread} of {len(self.groups[0].runs)} seeds)"


def compare(
    level: Any,
    seeds: int = 10,
    vary: Mapping[str, Sequence[Any]] | None = None,
    curve: str = "return",
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    **settings: Any,
) -> Comparison:
    """Train every combination in `vary` on each seed, counting up from `seed`."""
    if curve not in CURVES:
        raise SettingError("curve", f"no such curve. {nearest(curve, CURVES)}")
    vary = vary or {}
    if not all(isinstance(values, list | tuple) and values for values in vary.values()) or "seed" in vary:
        raise SettingError("vary", "give each setting, other than the seed, a list of values.")
    if not isinstance(seeds, int) or not 0 < seeds * prod(map(len, vary.values())) <= limits.RUNS:
        raise SettingError("seeds", f"a comparison has from 1 to {limits.RUNS:,} runs.")
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise SettingError("jobs", "expected a whole number from 1.")
    level = load_level(level)
    first_seed = Agent(level, seed=settings.get("seed")).settings.seed
    parse("seed", first_seed + seeds - 1)
    choices = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    runner = _Runner([Agent(level, **settings | choice) for choice in choices], curve)
    if not all(agent.settings.episodes for agent in runner.agents):
        raise SettingError("episodes", "a comparison needs at least one episode.")
    tasks = list(product(range(len(choices)), range(first_seed, first_seed + seeds)))
    results = []
    for result in _run_all(runner, tasks, jobs):
        results.append(result)
        if progress:
            progress(len(results), len(tasks))
    groups = []
    for index, (choice, agent) in enumerate(zip(choices, runner.agents, strict=True)):
        runs, curves = zip(*results[index * seeds : (index + 1) * seeds], strict=True)
        label = " ".join(f"{name}={value}" for name, value in choice.items()) or agent.settings.title
        groups.append(Group(printable(label), list(runs), runner.points(agent), np.array(curves)))
    return Comparison(level.name, curve, groups)


class _Runner:
    def __init__(self, agents: list[Agent], curve: str) -> None:
        self.agents, self.curve = agents, curve
        self._appraiser: Appraiser | None = None

    @property
    def appraiser(self) -> Appraiser:
        self._appraiser = self._appraiser or Appraiser(ask_here(self.agents[0].level.model))
        return self._appraiser

    def points(self, agent: Agent) -> Ints:
        budget = agent.settings.episodes
        spaced = (
            np.geomspace(1, budget, _POINTS)
            if self.curve.endswith("error")
            else np.linspace(budget / _POINTS, budget, _POINTS)
        )
        return np.unique(spaced.round().clip(1)).astype(np.int64)

    def __call__(self, task: tuple[int, int]) -> tuple[dict[str, Any], list[float]]:
        agent = self.agents[task[0]].fresh(seed=task[1])
        budget, points = agent.settings.episodes, self.points(agent).tolist()
        last_quarter = budget * 3 // 4
        earned, curve = {0: 0.0}, []
        for stop in sorted({*points, last_quarter} - {0}):
            earned[stop] = agent.train(stop - agent.episodes).history.total("earned")
            if stop in points and self.curve != "return":
                curve.append(self._measure(Snapshot.of(agent)))
        if self.curve == "return":
            curve = (np.diff([earned[stop] for stop in (0, *points)]) / np.diff([0, *points])).tolist()
        record = summary(agent, self.appraiser.scores(Snapshot.of(agent)))
        return record | {
            "mean_return": (earned[budget] - earned[last_quarter]) / (budget - last_quarter)
        }, curve

    def _measure(self, snapshot: Snapshot) -> float:
        if self.curve == "value":
            return exact.policy_values(snapshot.level.model, snapshot.greedy(), snapshot.settings.gamma).value
        found = self.appraiser.target(snapshot)
        if not found.target or not np.isfinite(found.target.value):
            raise NoExactAnswer(
                found.statement or "The policy never ends, so there is no value to measure errors by."
            )
        return found.start_error() ** 2 if self.curve == "error" else found.squared_q_error()


def _run_all(runner: _Runner, tasks: list[tuple[int, int]], jobs: int | None) -> Iterator[Any]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = min(jobs or cores, cores, len(tasks))
    runner.agents[0].fresh().warm_up()  # once, here, and not in every worker
    if jobs == 1:
        yield from map(runner, tasks)
        return
    # A forked worker starts with the kernel loaded; forking is only safe on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with context.Pool(jobs, _adopt, (runner,)) as pool:
        yield from pool.imap(_run_adopted, tasks, chunksize=max(1, len(tasks) // (50 * jobs)))


_adopted: list[_Runner] = []


def _adopt(runner: _Runner) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the pool
    _adopted.append(runner)


def _run_adopted(task: tuple[int, int]) -> Any:
    return _adopted[-1](task)
