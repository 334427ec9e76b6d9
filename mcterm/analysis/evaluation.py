"""A learner's estimates beside the exact answers. The learner itself never reads them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mcterm.analysis.solution import Solution
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Floats, Ints, row_max
from mcterm.support.errors import EndlessReward, NoExactAnswer
from mcterm.worlds.model import Event, Model

Ask = Callable[..., Any]  # a function of `exact`, by name, with all its arguments but the model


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
        return (
            float(np.sqrt(np.average(errors**2, weights=estimates["visits"][counted])))
            if len(errors)
            else np.inf
        )


def aimed_values(snapshot: Snapshot, target: Solution, observations: Ints) -> Floats:
    """The exact figure of the same kind as `snapshot.values`."""
    return target.v[observations] if snapshot.settings.policy else row_max(target.q[observations])


def value_errors(snapshot: Snapshot, target: Solution, observations: Ints) -> Floats:
    return snapshot.values(observations) - aimed_values(snapshot, target, observations)


def ask_here(model: Model) -> Ask:
    def ask(name: str, *arguments: Any) -> Any:
        from mcterm.analysis import exact

        return getattr(exact, name)(model, *arguments)

    return ask


class Evaluator:
    """Remembers its last answer to each kind of question: most do not change between looks."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._answers: dict[str, tuple[list[Any], Any]] = {}

    def stages(self, snapshot: Snapshot) -> Iterator[Evaluation]:
        """Fuller and fuller evaluations, so that a slow solve does not hold back a quick one."""
        yield self._with(Evaluation(snapshot), "optimal", "optimum", snapshot.settings.gamma)
        yield (found := self.scores(snapshot))
        aimed = self.target(snapshot)
        found = replace(found, target=aimed.target, statement=found.statement or aimed.statement)
        found = self._with_aim(found)
        if (optimal := found.optimal) and (snapshot.level.model.event == Event.PIT).any():
            found = self._with(found, "pit_chance", "pit_chance", snapshot.greedy())
            found = self._with(found, "optimal_pit_chance", "pit_chance", optimal.greedy)
        yield found

    def scores(self, snapshot: Snapshot) -> Evaluation:
        """The optimum and the greedy policy's values only."""
        found = self._with(Evaluation(snapshot), "optimal", "optimum", snapshot.settings.gamma)
        return self._with(found, "greedy", "policy_values", snapshot.greedy(), snapshot.settings.gamma)

    def target(self, snapshot: Snapshot) -> Evaluation:
        """What Q converges to only."""
        settings, epsilon = snapshot.settings, snapshot.aimed_epsilon
        if snapshot.epsilon != settings.epsilon.end:
            epsilon = float(f"{epsilon:.2g}")  # a moving ε would otherwise never repeat a question
        question = ("policy_values", snapshot.greedy()) if settings.policy else ("optimum",)
        return self._with(
            Evaluation(snapshot), "target", *question, settings.gamma, *[epsilon] * bool(epsilon)
        )

    def full(self, snapshot: Snapshot) -> Evaluation:
        return list(self.stages(snapshot))[-1]

    def _with_aim(self, found: Evaluation) -> Evaluation:
        optimal, target = found.optimal, found.target
        if not optimal or not target or found.snapshot.settings.policy:
            return found
        if not target.epsilon or found.snapshot.level.has_fog:  # in fog, no table of Q holds the best policy
            return replace(found, aim=optimal)
        return self._with(found, "aim", "policy_values", target.greedy, target.gamma)

    def _with(self, found: Evaluation, field: str, name: str, *arguments: Any) -> Evaluation:
        question = [name, *(part.tobytes() if hasattr(part, "shape") else part for part in arguments)]
        answers = [answer for asked, answer in self._answers.values() if asked == question]
        try:
            answer = answers[0] if answers else self._ask(name, *arguments)
        except NoExactAnswer as refusal:
            answer = refusal
        self._answers[field] = question, answer
        if isinstance(answer, NoExactAnswer):
            endless = found.endless_reward or isinstance(answer, EndlessReward)
            return replace(found, statement=found.statement or str(answer), endless_reward=endless)
        return replace(found, **{field: answer})


def evaluate_run(agent: Agent) -> Evaluation:
    return Evaluator(ask_here(agent.level.model)).full(Snapshot.of(agent))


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
        record["greedy_value"] = evaluation.greedy and evaluation.greedy.value
        record["optimal_value"] = evaluation.optimal and evaluation.optimal.value
    return record
