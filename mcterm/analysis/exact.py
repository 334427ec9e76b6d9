"""Exact answers: the optimum, the best ε-greedy policy, and the value of any policy."""

from typing import Any

import numpy as np

from mcterm.analysis.capped import capped_solution
from mcterm.analysis.chain import Chain, action_values, by_observation, start_value
from mcterm.analysis.optimal import best_policy
from mcterm.analysis.solution import Solution
from mcterm.learning.agent import Agent
from mcterm.learning.level_settings import level_gamma
from mcterm.learning.policies import epsilon_greedy, exploring, policy_probabilities
from mcterm.learning.settings import parse
from mcterm.support.arrays import Bools, best_of
from mcterm.support.errors import InputError, NoExactAnswer, SettingError
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event, Model


def solve(
    level: Level,
    gamma: float | None = None,
    epsilon: float = 0.0,
    policy: Any = None,
    max_steps: int | None = None,
) -> Solution:
    """The optimal values; with `epsilon`, the best ε-greedy ones; with `policy`, that policy's.

    With `max_steps`, they are those of an episode that is cut off after so many steps.
    """
    if not isinstance(level, Level):
        raise InputError(f"solve needs a level from mcterm.load_level, not a {type(level).__name__}.")
    gamma = level_gamma(level) if gamma is None else parse("gamma", gamma)
    schedule = parse("epsilon", epsilon or 0)
    if schedule.over:
        raise SettingError("epsilon", "exact values need one fixed ε, not a schedule.")
    model, epsilon = level.model, schedule.end
    probabilities = None if policy is None else policy_probabilities(level, policy)
    if max_steps is not None:
        return capped_solution(model, gamma, parse("max_steps", max_steps), probabilities, epsilon)
    if probabilities is None:
        return optimum(model, gamma, epsilon)
    chain = Chain(model, exploring(probabilities, model.legal, epsilon)[model.observations], gamma)
    return solution_of(chain, best_of(probabilities), epsilon)


def evaluate(agent: Agent, epsilon: float = 0.0) -> Solution:
    """The values of the agent's greedy policy, which splits ties evenly, or of its ε-greedy one."""
    if not isinstance(agent, Agent):
        raise InputError(f"evaluate needs an Agent, not a {type(agent).__name__}.")
    return solve(agent.level, agent.settings.gamma, epsilon, agent)


def optimum(model: Model, gamma: float, epsilon: float = 0.0) -> Solution:
    by_state, chain = best_policy(model, gamma, epsilon)
    solution = solution_of(chain, np.zeros_like(model.legal), epsilon)
    solution.greedy[:] = best_of(solution.q)
    alone = np.bincount(model.observations)[model.observations] == 1
    solution.greedy[model.observations[alone]] = by_state[alone]
    return solution


def policy_values(model: Model, greedy: Bools, gamma: float, epsilon: float = 0.0) -> Solution:
    return solution_of(chain_of(model, greedy, gamma, epsilon), greedy, epsilon)


def pit_chance(model: Model, greedy: Bools) -> float:
    """The chance that the greedy policy ends in a pit."""
    return chain_of(model, greedy, 1.0).chance_of(model.event == Event.PIT)


def chain_of(model: Model, greedy: Bools, gamma: float, epsilon: float = 0.0) -> Chain:
    return Chain(model, epsilon_greedy(greedy, model.legal, epsilon)[model.observations], gamma)


def solution_of(chain: Chain, greedy: Bools, epsilon: float) -> Solution:
    model, gamma, v = chain.model, chain.gamma, chain.values()
    value = start_value(model, v)
    if np.isnan(value):
        raise NoExactAnswer(
            "At γ = 1 this policy's return swings for ever and has no value. Use a γ below 1."
        )
    v[np.isnan(v)] = -np.inf
    q = action_values(model, v, gamma)
    seen_q, seen_v = q, v
    if model.shares_observations:
        seen_q, seen_v = by_observation(model, chain.visits(), q, v)
    return Solution(value, seen_q, seen_v, greedy, gamma, epsilon, q, chain.met[:-1], chain.looping[:-1])
