"""Exact values of an episode that is cut off after so many steps.

Every state's value comes from working back from the last step. The start's alone is far cheaper:
it comes from following the distribution of states forwards.
"""

from typing import NamedTuple

import numpy as np

from mcterm.analysis.chain import Chain, action_values, by_observation, start_value
from mcterm.analysis.solution import Solution
from mcterm.learning.policies import epsilon_greedy, exploring, normalized
from mcterm.support.arrays import Bools, Floats, Ints, best_of, row_max, weighted_sum
from mcterm.support.jit import compiled
from mcterm.worlds.model import Event, Model

# Dropped at every state and step that the limits allow, probabilities this small add up to about 1e-18.
_NEGLIGIBLE = 1e-30
_WORK_WORTH_COMPILING = 200_000_000  # moves followed
_MOVES_A_NUMPY_STEP_COSTS = 5000
_STEPS_BETWEEN_CHECKS = 10


class CappedOutcome(NamedTuple):
    value: float  # the expected discounted return
    arrival_chance: float


def capped_optimum(model: Model, gamma: float, steps: int) -> float:
    """The most that can be expected from the start."""
    return start_value(model, _work_back(model, gamma, steps, None, 0.0)[1])


def capped_values(model: Model, greedy: Bools, gamma: float, steps: int) -> Solution:
    """A greedy policy's, with every step still to come."""
    return capped_solution(model, gamma, steps, normalized(greedy, model.legal))


def capped_solution(
    model: Model, gamma: float, steps: int, policy: Floats | None = None, epsilon: float = 0.0
) -> Solution:
    """The values of a policy, given as probabilities, or else the best ones, with every step still to come.

    The best action may depend on how many steps are left. `greedy` has those for the first step.
    """
    by_state = None if policy is None else exploring(policy, model.legal, epsilon)[model.observations]
    q, v = _work_back(model, gamma, steps, by_state, epsilon)
    if by_state is None:
        by_state = epsilon_greedy(best_of(q), model.legal[model.observations], epsilon)
    chain = Chain(model, by_state, gamma)
    seen_q, seen_v = q, v
    if model.shares_observations:
        seen_q, seen_v = by_observation(model, _visits(chain, steps)[0][:-1], q, v)
    greedy, looping = best_of(seen_q if policy is None else policy), np.zeros(model.state_count, bool)
    return Solution(start_value(model, v), seen_q, seen_v, greedy, gamma, epsilon, q, chain.met[:-1], looping)


def _work_back(
    model: Model, gamma: float, steps: int, policy: Floats | None, epsilon: float
) -> tuple[Floats, Floats]:
    """q and v by true state. With no policy, v is that of the best ε-greedy choice."""
    legal = model.legal[model.observations]
    at_random = normalized(legal, legal)
    q, v = np.zeros(legal.shape), np.zeros(model.state_count)
    for _ in range(steps):
        q, later = action_values(model, v, gamma), v
        if policy is not None:
            v = weighted_sum(policy, q)
        elif epsilon:
            v = (1 - epsilon) * row_max(q) + epsilon * weighted_sum(at_random, q)
        else:
            v = row_max(q)
        if np.array_equal(v, later):  # more steps would change nothing
            break
    return q, v


def capped_outcome(chain: Chain, steps: int) -> CappedOutcome:
    """What a policy earns from the start, and how often it reaches a goal, within so many steps."""
    model = chain.model
    visits, discounted = _visits(chain, steps)
    arrivals = float(visits @ chain.expected(model.event == Event.ARRIVED))
    return CappedOutcome(float(discounted @ chain.expected(model.reward)), min(arrivals, 1.0))


def _visits(chain: Chain, steps: int) -> tuple[Floats, Floats]:
    """The expected number of steps taken from each node, and the same with step t counted as γᵗ."""
    model, moves = chain.model, chain.moves
    begun = np.bincount(model.starts, model.start_chance, chain.size).astype(float)
    visits, discounted = np.zeros(chain.size), np.zeros(chain.size)
    if steps * (moves.nnz + _MOVES_A_NUMPY_STEP_COSTS) > _WORK_WORTH_COMPILING:
        work_space = np.zeros(chain.size), np.empty(chain.size, np.int32), np.empty(chain.size, np.int32)
        matrix = moves.indptr.astype(np.int64), moves.indices.astype(np.int32), moves.data
        compiled(_follow_likely_nodes)(*matrix, chain.gamma, steps, begun, *work_space, visits, discounted)
        return visits, discounted
    onwards, here = moves.T, begun
    for step in range(steps):
        visits += here
        discounted += chain.gamma**step * here
        here = onwards @ here
        if here[-1]:  # a restart takes no time
            here += here[-1] * begun
            here[-1] = 0.0
        if step % _STEPS_BETWEEN_CHECKS == 0 and here.max() < _NEGLIGIBLE:
            break
    return visits, discounted


def _follow_likely_nodes(
    first_move: Ints,
    heads: Ints,
    chances: Floats,
    gamma: float,
    steps: int,
    here: Floats,
    there: Floats,
    occupied: Ints,
    entered: Ints,
    visits: Floats,
    discounted: Floats,
) -> None:
    """The loop of `_visits`, over only the nodes that an episode may be in. On a large map those are few."""
    restart, count, discount = len(here) - 1, 0, 1.0
    for node in range(restart):
        if here[node] > 0:
            occupied[count] = node
            count += 1
    for _ in range(steps):
        entered_count = 0
        for place in range(count + 1):
            if place < count:
                node = occupied[place]
                chance, here[node] = here[node], 0.0
                visits[node] += chance
                discounted[node] += discount * chance
            else:  # last, and within the same step
                node = restart
                chance, there[restart] = there[restart], 0.0
            if chance < _NEGLIGIBLE:
                continue
            for move in range(first_move[node], first_move[node + 1]):
                head, flow = heads[move], chance * chances[move]
                if there[head] == 0 and flow > 0 and head != restart:
                    entered[entered_count] = head
                    entered_count += 1
                there[head] += flow
        here, there, occupied, entered = there, here, entered, occupied
        count, discount = entered_count, discount * gamma
