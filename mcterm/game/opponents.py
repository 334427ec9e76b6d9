"""Easy, medium and hard opponents: real stages of one run."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mcterm.analysis.evaluation import Evaluator
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot

DIFFICULTIES = ("easy", "medium", "hard")
_FIRST_LOOK = 10  # episodes
_STATES_LOOKED_AT = 500_000  # in all: each look is an exact solve and a copy of Q


class Opponent(NamedTuple):
    snapshot: Snapshot
    value: float  # of its greedy policy; −∞ if it has none
    loops: bool


def train_opponents(
    agent: Agent, evaluator: Evaluator, progress: Callable[[Agent], object]
) -> dict[str, Opponent]:
    budget = max(agent.settings.episodes, 1)
    looks = int(np.clip(_STATES_LOOKED_AT // agent.level.model.state_count, 3, 60))
    stages = []
    for stop in (0, *np.geomspace(min(_FIRST_LOOK, budget), budget, looks).round().astype(int).tolist()):
        snapshot = agent.train(stop - agent.episodes, progress=progress).snapshot()
        greedy = evaluator.scores(snapshot).greedy
        stages.append(
            Opponent(snapshot, greedy.value if greedy else -np.inf, not greedy or len(greedy.loop) > 0)
        )
    return dict(zip(DIFFICULTIES, _spread(stages[0], stages[1:]), strict=True))


def _spread(untrained: Opponent, stages: list[Opponent]) -> tuple[Opponent, Opponent, Opponent]:
    """Three stages, each better than the one before where the run allows it."""
    records: list[Opponent] = []
    for stage in stages:
        if not stage.loops and (not records or stage.value > records[-1].value + 1e-9 * abs(stage.value)):
            records.append(stage)
    hard = stages[-1]  # if it is as good as the best, its Q values make better hints
    if records and not np.isclose(hard.value, records[-1].value, atol=0):
        hard = records[-1]
    if len(records) >= 3:
        return records[len(records) // 5], records[len(records) // 2], hard
    # One that wanders at random is more of a rival than one that is stuck in a loop.
    easy, medium = sorted([untrained, (records or stages)[0]], key=lambda stage: stage.value)
    return easy, medium, hard
