"""The table of ways to score an agent. Each is exact, so a score holds no luck but that of the learning."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mcterm.analysis.evaluation import Evaluator
from mcterm.analysis.solver import LocalSolver
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Bools, Floats
from mcterm.support.errors import NoExactAnswer
from mcterm.support.text import number
from mcterm.worlds.level import Level
from mcterm.worlds.model import END


class Measure(NamedTuple):
    name: str
    title: str
    aim: str  # what an agent must do, with a place for the threshold
    score: Callable[["Goal", Snapshot], float]
    lower_is_better: bool = False
    depends_on_policy_alone: bool = True  # at given settings, so agents that agree need only one solve
    is_a_share: bool = False

    def text(self, value: float) -> str:
        return f"{value:.0%}" if self.is_a_share else number(value, 3)


class Goal(NamedTuple):
    measure: Measure
    threshold: float
    gamma: float  # at which a policy is judged, whatever it learned with
    reach: str = ""  # characters of the map
    avoid: str = ""

    @property
    def aim(self) -> str:
        aim = self.measure.aim.format(self.measure.text(self.threshold))
        return f"{aim}, avoiding ✖" if self.avoid else aim

    def score(self, snapshot: Snapshot) -> float:
        try:
            return self.measure.score(self, snapshot)
        except NoExactAnswer:
            return np.inf if self.measure.lower_is_better else -np.inf

    def is_met(self, scores: Floats) -> Bools:
        """A score that is off only by rounding counts."""
        slack = 1e-9 * max(abs(self.threshold), 1)
        if self.measure.lower_is_better:
            return scores <= self.threshold + slack
        return scores >= self.threshold - slack


def _greedy_value(goal: Goal, snapshot: Snapshot) -> float:
    return LocalSolver(snapshot.level.model).policy_values(snapshot.greedy(), goal.gamma, 0.0).value


def _earning(goal: Goal, snapshot: Snapshot) -> float:
    solver = LocalSolver(snapshot.level.model)
    return solver.policy_values(snapshot.greedy(), goal.gamma, snapshot.epsilon).value


def _error(goal: Goal, snapshot: Snapshot) -> float:
    found = Evaluator(LocalSolver(snapshot.level.model)).target(snapshot)
    if not found.target or not np.isfinite(found.target.value):
        raise NoExactAnswer(found.statement)
    return float(found.squared_q_error() ** 0.5)


def _chance(goal: Goal, snapshot: Snapshot) -> float:
    """That the greedy policy ends on a tile to reach, without having entered one to avoid."""
    from mcterm.analysis.exact import chain_of  # SciPy is slow to import

    level, model = snapshot.level, snapshot.level.model
    strays = cells_marked(level, goal.avoid)[model.where]
    succeeds = (model.next == END) & cells_marked(level, goal.reach)[model.where] & ~strays
    stopping = replace(model, next=np.where(strays, END, model.next))
    return chain_of(stopping, snapshot.greedy(), 1.0).chance_of(succeeds)


def cells_marked(level: Level, symbols: str) -> Bools:
    """Whether each cell of the map is one of these characters."""
    return np.isin(list("".join(level.spec.rows)), list(symbols))


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("value", "what each agent's policy earns", "learn a policy worth {} or more", _greedy_value),
        Measure("earning", "what each earns while exploring", "earn {} or more while exploring", _earning),
        Measure(
            "error",
            "how far off each agent's Q is",
            "estimate Q to within {}",
            _error,
            lower_is_better=True,
            depends_on_policy_alone=False,
        ),
        Measure(
            "chance", "how often each agent ends at ⚑", "end at ⚑ {} of the time", _chance, is_a_share=True
        ),
    )
}
