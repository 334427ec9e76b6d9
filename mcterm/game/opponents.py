"""Easy, medium and hard opponents, made from the stages of one run."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mcterm.analysis.solution import Solution
from mcterm.analysis.solver import Solver
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import NoExactAnswer
from mcterm.support.text import plural

DIFFICULTIES = ("easy", "medium", "hard")
_EASY_RANDOM_SHARE, _MEDIUM_RANDOM_SHARE = 0.35, 0.15
_USUAL_EPSILON, _MOST_EPSILON = 0.1, 0.3
_FIRST_LOOK = 10  # episodes
_STATES_LOOKED_AT = 500_000  # in all: each look is an exact solve and a copy of Q


class Opponent(NamedTuple):
    """A greedy policy, which may choose a share of its moves at random to be easier to beat."""

    snapshot: Snapshot
    random_share: float = 0.0
    value: float = -np.inf  # its exact expected return in a match; −∞ if that is unknown, or there is none
    difficulty: str = ""
    table: str = ""  # the name of the file that it comes from, if it was made elsewhere

    @property
    def name(self) -> str:
        return self.difficulty or self.table or plural(self.snapshot.episodes, "episode")


def shared_epsilon(snapshot: Snapshot) -> float:
    """The chance that a move of either player is replaced by a random one.

    A level with no luck and one start would give the same round every time, so there both players explore
    as the agent did while it learned.
    """
    model, epsilon = snapshot.level.model, snapshot.settings.epsilon.end
    if model.has_luck:
        return 0.0
    return epsilon if 0 < epsilon <= _MOST_EPSILON else _USUAL_EPSILON


def best_play(snapshot: Snapshot, solver: Solver) -> Solution:
    """The optimum under the rules of a match against this agent."""
    return solver.optimum(snapshot.settings.gamma, shared_epsilon(snapshot))


def train_opponents(agent: Agent, solver: Solver, progress: Callable[[Agent], object]) -> list[Opponent]:
    """One for each difficulty, weakest first.

    Hard is the best stage of the run. Its policy with more and more random moves sets the strength of the
    other two. An earlier stage takes that place if it is about as strong, since its mistakes are real ones.
    Often none is: many levels are learned all at once, after stages that only wander.
    """
    stages = _stages(agent, solver, progress)
    hard = max(stages, key=lambda stage: stage.value)
    if np.isclose(stages[-1].value, hard.value, atol=0):
        hard = stages[-1]  # its Q values make better hints
    easy = _rated(hard.snapshot, _EASY_RANDOM_SHARE, solver)
    medium = _rated(hard.snapshot, _MEDIUM_RANDOM_SHARE, solver)
    leeway = min(medium.value - easy.value, hard.value - medium.value) / 3  # so that no two come close
    chosen = [_stage_like(easy, leeway, stages, solver), _stage_like(medium, leeway, stages, solver), hard]
    chosen.sort(key=lambda opponent: opponent.value)  # random moves improve a run that has learned nothing
    return [each._replace(difficulty=name) for each, name in zip(chosen, DIFFICULTIES, strict=True)]


def _stages(agent: Agent, solver: Solver, progress: Callable[[Agent], object]) -> list[Opponent]:
    """Train for the agent's budget, and rate it at stops that are evenly spaced on a log scale."""
    budget = max(agent.settings.episodes, 1)
    looks = int(np.clip(_STATES_LOOKED_AT // agent.level.model.state_count, 3, 60))
    stops = np.geomspace(min(_FIRST_LOOK, budget), budget, looks).round().astype(int).tolist()
    return [
        _rated(agent.train(stop - agent.episodes, progress=progress).snapshot(), 0.0, solver)
        for stop in stops
    ]


def _rated(snapshot: Snapshot, random_share: float, solver: Solver) -> Opponent:
    # A move is greedy only if neither the opponent nor the match makes it random.
    epsilon = 1 - (1 - random_share) * (1 - shared_epsilon(snapshot))
    try:
        value = solver.policy_values(snapshot.greedy(), snapshot.settings.gamma, epsilon).value
    except NoExactAnswer:
        value = -np.inf
    return Opponent(snapshot, random_share, value)


def _stage_like(standard: Opponent, leeway: float, stages: list[Opponent], solver: Solver) -> Opponent:
    """The latest stage that is about as strong as `standard` and never gets stuck, or else `standard`."""
    for stage in reversed(stages):
        if abs(stage.value - standard.value) < leeway and not _can_get_stuck(stage.snapshot, solver):
            return stage
    return standard


def _can_get_stuck(snapshot: Snapshot, solver: Solver) -> bool:
    """Whether its greedy policy loops anywhere, even off its route, where a random move may put it."""
    try:
        greedy = solver.policy_values(snapshot.greedy(), snapshot.settings.gamma, 0.0)
    except NoExactAnswer:
        return True
    return bool((greedy.looping & snapshot.level.model.reachable).any())
