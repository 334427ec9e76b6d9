"""A learner's estimates beside the exact answers. The learner itself never reads them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVarTuple

import numpy as np

from mcterm.analysis.solution import Solution
from mcterm.analysis.solver import LocalSolver, Solver
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Floats, Ints, row_max
from mcterm.support.errors import EndlessReward, NoExactAnswer

Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Any solution may be missing: not asked for, not ready, or, as `statement` then says, impossible."""

    snapshot: Snapshot
    optimal: Solution | None = None
    greedy: Solution | None = None
    target: Solution | None = None  # what Q converges to under the present settings
    aim: Solution | None = None  # the values of the greedy policy that it would then have
    pit_chance: float = 0.0
    optimal_pit_chance: float = 0.0
    statement: str = ""
    endless_reward: bool = False  # whether that is why there is no optimum

    def start_error(self) -> float:
        """How far the estimate of the start's value is from its target."""
        assert self.target
        model = self.snapshot.level.model
        return float(
            model.start_chance @ value_errors(self.snapshot, self.target, model.observations[model.starts])
        )

    def squared_q_error(self) -> float:
        """The mean over every reachable state and legal action."""
        assert self.target
        counted = self.snapshot.level.model.reachable_observations[:, None] & np.isfinite(self.target.q)
        return float(np.mean((self.snapshot.estimates["q"][counted] - self.target.q[counted]) ** 2))

    def visited_error(self) -> float:
        """The root mean square error of Q, each pair weighted by its visits."""
        assert self.target
        estimates = self.snapshot.estimates
        counted = (estimates["visits"] > 0) & np.isfinite(self.target.q)
        errors = estimates["q"][counted] - self.target.q[counted]
        if not len(errors):
            return np.inf
        return float(np.sqrt(np.average(errors**2, weights=estimates["visits"][counted])))


def aimed_values(snapshot: Snapshot, target: Solution, observations: Ints) -> Floats:
    """The exact figure of the same kind as `snapshot.values`."""
    return target.v[observations] if snapshot.settings.policy else row_max(target.q[observations])


def value_errors(snapshot: Snapshot, target: Solution, observations: Ints) -> Floats:
    return snapshot.values(observations) - aimed_values(snapshot, target, observations)


class Evaluator:
    """Remembers its last answer for each field of an evaluation: most do not change between looks."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._answers: dict[str, tuple[list[Any], Any]] = {}

    def stages(self, snapshot: Snapshot) -> Iterator[Evaluation]:
        """Fuller and fuller evaluations, so that a slow solve does not hold back a quick one."""
        found = self._with_optimal(Evaluation(snapshot))
        yield found
        found = self._with_greedy(found)
        yield found
        yield self._with_pit_chances(self._with_aim(self._with_target(found)))

    def scores(self, snapshot: Snapshot) -> Evaluation:
        """The optimum and the greedy policy's values only."""
        return self._with_greedy(self._with_optimal(Evaluation(snapshot)))

    def target(self, snapshot: Snapshot) -> Evaluation:
        """What Q converges to only."""
        return self._with_target(Evaluation(snapshot))

    def full(self, snapshot: Snapshot) -> Evaluation:
        return list(self.stages(snapshot))[-1]

    def _with_optimal(self, found: Evaluation) -> Evaluation:
        return self._with(found, "optimal", self._solver.optimum, found.snapshot.settings.gamma, 0.0)

    def _with_greedy(self, found: Evaluation) -> Evaluation:
        snapshot = found.snapshot
        return self._with(
            found, "greedy", self._solver.policy_values, snapshot.greedy(), snapshot.settings.gamma, 0.0
        )

    def _with_target(self, found: Evaluation) -> Evaluation:
        snapshot, settings, epsilon = found.snapshot, found.snapshot.settings, found.snapshot.aimed_epsilon
        if snapshot.epsilon != settings.epsilon.end:
            epsilon = float(f"{epsilon:.2g}")  # a moving ε would otherwise never repeat a question
        if settings.policy:
            return self._with(
                found, "target", self._solver.policy_values, snapshot.greedy(), settings.gamma, epsilon
            )
        return self._with(found, "target", self._solver.optimum, settings.gamma, epsilon)

    def _with_aim(self, found: Evaluation) -> Evaluation:
        optimal, target = found.optimal, found.target
        if not optimal or not target or found.snapshot.settings.policy:
            return found
        if not target.epsilon or found.snapshot.level.has_fog:  # in fog, no table of Q holds the best policy
            return replace(found, aim=optimal)
        return self._with(found, "aim", self._solver.policy_values, target.greedy, target.gamma, 0.0)

    def _with_pit_chances(self, found: Evaluation) -> Evaluation:
        optimal = found.optimal
        if not optimal or not found.snapshot.level.model.has_pits:
            return found
        found = self._with(found, "pit_chance", self._solver.pit_chance, found.snapshot.greedy())
        return self._with(found, "optimal_pit_chance", self._solver.pit_chance, optimal.greedy)

    def _with(
        self, found: Evaluation, field: str, ask: Callable[[*Arguments], object], *arguments: *Arguments
    ) -> Evaluation:
        """`found` with one more field, or else with a statement of why that has no value."""
        question = [ask, *map(_comparable, arguments)]
        remembered = [answer for asked, answer in self._answers.values() if asked == question]
        try:
            answer = remembered[0] if remembered else ask(*arguments)
        except NoExactAnswer as refusal:
            answer = refusal
        self._answers[field] = question, answer
        if isinstance(answer, NoExactAnswer):
            endless = found.endless_reward or isinstance(answer, EndlessReward)
            return replace(found, statement=found.statement or str(answer), endless_reward=endless)
        changes: dict[str, Any] = {field: answer}
        return replace(found, **changes)


def _comparable(argument: object) -> object:
    return argument.tobytes() if isinstance(argument, np.ndarray) else argument


def evaluate_run(agent: Agent) -> Evaluation:
    return Evaluator(LocalSolver(agent.level.model)).full(agent.snapshot())


def summary(agent: Agent, evaluation: Evaluation | None) -> dict[str, Any]:
    """A run as `train --json` gives it."""
    record = {
        "level": agent.level.name,
        "settings": agent.settings.as_dict(),
        "seed": agent.settings.seed,
        "episodes": agent.episodes,
        "steps": agent.steps,
        "truncated": agent.truncated,
        "seconds": agent.seconds,
    }
    if evaluation:
        record["greedy_value"] = evaluation.greedy.value if evaluation.greedy else None
        record["optimal_value"] = evaluation.optimal.value if evaluation.optimal else None
    return record
