"""Many runs, of several settings over several seeds, on every core."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from mcterm.analysis.evaluation import Evaluator, summary
from mcterm.analysis.exact import policy_values
from mcterm.analysis.solver import LocalSolver
from mcterm.learning.agent import Agent
from mcterm.learning.policies import with_policy_named
from mcterm.learning.resolution import differences
from mcterm.learning.rivals import new_rivals, notes_of
from mcterm.learning.settings import assignments, parse
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.sources import load_level
from mcterm.support import limits
from mcterm.support.arrays import Floats, Ints
from mcterm.support.errors import NoExactAnswer, SettingError, nearest
from mcterm.support.processes import map_in_processes, usable_cores
from mcterm.support.text import printable
from mcterm.worlds.level import Level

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

    name: str  # the settings that were varied
    needs: dict[str, Any]  # others in which it differs, because a method cannot work without
    runs: list[dict[str, Any]]
    episodes: Ints
    curves: Floats  # [seed, point]

    @property
    def label(self) -> str:
        return f"{self.name} ({assignments(self.needs)})" if self.needs else self.name

    def band(self, curve: str) -> Interval:
        if curve == "value":  # one lost run would drag a mean to −∞
            return Interval(*np.quantile(self.curves, [0.5, 0.25, 0.75], axis=0, method="lower"))
        return mean_interval(self.curves)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    level: Level
    curve: str
    groups: list[Group]
    shared: dict[str, Any]  # the settings that are alike in every run that has them
    notes: list[str]  # which of the level's settings were set aside, and why

    def __repr__(self) -> str:
        return f"<Comparison on {self.level.name!a}: {len(self.groups)} groups, {len(self.runs)} runs>"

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
    variations = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    runner = _Runner(new_rivals(level, settings, variations), curve)
    if not all(agent.settings.episodes for agent in runner.agents):
        raise SettingError("episodes", "a comparison needs at least one episode.")
    first_seed = runner.agents[0].settings.seed
    parse("seed", first_seed + seeds - 1)
    tasks = list(product(range(len(variations)), range(first_seed, first_seed + seeds)))
    results = []
    with closing(_run_all(runner, tasks, jobs)) as finished:
        for result in finished:
            results.append(result)
            if progress:
                progress(len(results), len(tasks))
    return _assemble(runner, variations, results)


def _assemble(runner: "_Runner", variations: list[dict[str, Any]], results: list[Any]) -> Comparison:
    """`results` are in the order of the variations, and within each of the seeds."""
    agents, seeds = runner.agents, len(results) // len(variations)
    unequal = differences([agent.settings for agent in agents])
    groups = []
    shared: dict[str, Any] = {}
    for index, (agent, variation, own) in enumerate(zip(agents, variations, unequal, strict=True)):
        runs, curves = zip(*results[index * seeds : (index + 1) * seeds], strict=True)
        name = printable(assignments(with_policy_named(variation)) or agent.settings.title)
        needs = {setting: value for setting, value in own.items() if setting not in {*variation, "seed"}}
        groups.append(Group(name, needs, list(runs), runner.points(agent), np.array(curves)))
        shared |= {
            setting: value
            for setting, value in agent.settings.in_use().items()
            if setting not in {*own, *variation, "seed"} and value is not None
        }
    return Comparison(agents[0].level, runner.curve, groups, shared, notes_of(agents))


class _Runner:
    """Trains one of `agents` afresh on a seed. Each worker process has a copy."""

    def __init__(self, agents: list[Agent], curve: str) -> None:
        self.agents, self.curve = agents, curve
        self.evaluator = Evaluator(LocalSolver(agents[0].level.model))

    def points(self, agent: Agent) -> Ints:
        budget = agent.settings.episodes
        if self.curve.endswith("error"):
            spaced = np.geomspace(1, budget, _POINTS)
        else:
            spaced = np.linspace(budget / _POINTS, budget, _POINTS)
        return np.unique(spaced.round().clip(1)).astype(np.int64)

    def __call__(self, task: tuple[int, int]) -> tuple[dict[str, Any], list[float]]:
        """One run's summary, and its curve."""
        index, seed = task
        agent = self.agents[index].fresh(seed)
        budget, points = agent.settings.episodes, self.points(agent).tolist()
        last_quarter = budget * 3 // 4
        total_return, curve = {0: 0.0}, []
        for stop in sorted({*points, last_quarter} - {0}):
            total_return[stop] = agent.train(stop - agent.episodes).history.total("episode_return")
            if stop in points and self.curve != "return":
                curve.append(self._measure(agent.snapshot()))
        if self.curve == "return":
            curve = (np.diff([total_return[stop] for stop in (0, *points)]) / np.diff([0, *points])).tolist()
        mean_return = (total_return[budget] - total_return[last_quarter]) / (budget - last_quarter)
        return summary(agent, self.evaluator.scores(agent.snapshot())) | {"mean_return": mean_return}, curve

    def _measure(self, snapshot: Snapshot) -> float:
        if self.curve == "value":
            return policy_values(snapshot.level.model, snapshot.greedy(), snapshot.settings.gamma).value
        found = self.evaluator.target(snapshot)
        if not found.target or not np.isfinite(found.target.value):
            raise NoExactAnswer(
                found.statement or "The policy never ends, so there is no value to measure errors by."
            )
        return found.start_error() ** 2 if self.curve == "error" else found.squared_q_error()


def _run_all(runner: _Runner, tasks: list[tuple[int, int]], jobs: int | None) -> Generator[Any, None, None]:
    cores = usable_cores()
    jobs = min(jobs or cores, cores, len(tasks))
    runner.agents[0].fresh().warm_up()  # once, here, and not in every worker
    if jobs == 1:
        yield from map(runner, tasks)
    else:
        yield from map_in_processes(runner, tasks, jobs)
