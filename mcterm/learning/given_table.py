"""A table made elsewhere as a learner: frozen, so that it only plays, or as the start of an agent."""

from dataclasses import replace

import numpy as np

from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.state import checked_q
from mcterm.learning.trace import Choice, Trace
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats

_FIRST_STEP = 0.02  # the step size from which C/n goes on falling
_NUDGE = 1e-9


def starting_from(agent: Agent, q: Floats, given: Bools) -> Agent:
    """An untrained agent, with this Q for the `given` observations.

    Under C/n the first return would replace a value outright. So each counts as enough returns to be kept.
    """
    state, legal = agent.state(), agent.level.model.legal
    state.estimates["q"][given] = checked_q(q.clip(-limits.ESTIMATE, limits.ESTIMATE), legal)[given]
    if scale := agent.settings.alpha_scale:
        state.estimates["weight"][given] = scale / _FIRST_STEP - scale
    return Agent(agent.level, state)


def preferring(agent: Agent, actions: Bools) -> Agent:
    """An untrained agent that breaks its ties in favour of these actions, until it has learned otherwise."""
    state, initial = agent.state(), agent.settings.initial_q
    state.estimates["q"][~actions] -= _NUDGE * max(abs(initial), 1)
    return Agent(agent.level, state)


class FrozenAgent:
    """It plays an agent's greedy policy, and learns nothing from that."""

    def __init__(self, agent: Agent) -> None:
        self._start = agent.snapshot()
        settings = agent.settings
        self._player = Agent(
            agent.level.with_agent_settings({}),
            policy=self._start.greedy().astype(float),
            gamma=settings.gamma,
            max_steps=settings.max_steps,
            seed=settings.seed,
        )
        self._settings = replace(settings, epsilon=self._player.settings.epsilon, episodes=0)

    @property
    def episodes(self) -> int:
        return self._player.episodes

    def stable_for(self, episodes: int) -> bool:
        return False

    def warm_up(self) -> None:
        self._player.warm_up()

    def advance(self, last_episode: int, step_budget: int, stable_for: int = 0) -> None:
        self._player.advance(last_episode, step_budget)

    def record_episode(self) -> Trace:
        played = self._player.record_episode()
        ties = np.bitwise_count(self._start.policy[self._start.level.model.observations]) > 1
        moves = [
            move._replace(choice=Choice.TIE if ties[move.state] else Choice.GREEDY) for move in played.moves
        ]
        return Trace(self._start.level, self._settings, played.number, moves, played.stopped_in)

    def snapshot(self) -> Snapshot:
        return replace(self._start, settings=self._settings, history=self._player.history)
