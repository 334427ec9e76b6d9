"""The questions that can be put to the exact solver, wherever it runs."""

from typing import Protocol

from mcterm.analysis.solution import Solution
from mcterm.support.arrays import Bools
from mcterm.worlds.model import Model


class Solver(Protocol):
    """For one model. Each raises `NoExactAnswer` where the value does not exist."""

    def optimum(self, gamma: float, epsilon: float) -> Solution:
        """The best ε-greedy policy and its values."""

    def policy_values(self, greedy: Bools, gamma: float, epsilon: float) -> Solution:
        """The values of acting ε-greedily with these greedy actions."""

    def pit_chance(self, greedy: Bools) -> float:
        """The chance that these greedy actions end in a pit."""


class LocalSolver:
    """In this process. SciPy is slow to import, so that waits for the first question."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def optimum(self, gamma: float, epsilon: float) -> Solution:
        from mcterm.analysis import exact

        return exact.optimum(self._model, gamma, epsilon)

    def policy_values(self, greedy: Bools, gamma: float, epsilon: float) -> Solution:
        from mcterm.analysis import exact

        return exact.policy_values(self._model, greedy, gamma, epsilon)

    def pit_chance(self, greedy: Bools) -> float:
        from mcterm.analysis import exact

        return exact.pit_chance(self._model, greedy)
