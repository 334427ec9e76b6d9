"""The best policy, or the best ε-greedy one, by policy iteration (sections 4.3 and 5.4).

It starts from a policy that arrives, and changes an action only for a strictly better one. So the
result arrives too, even at γ = 1 where standing still would tie with it.
"""

from typing import Any

import numpy as np

from mcterm.analysis.chain import Chain
from mcterm.learning.policies import epsilon_greedy
from mcterm.support.arrays import Bools, Floats, Ints, weighted_sum
from mcterm.support.errors import EndlessReward, NoExactAnswer
from mcterm.support.graph import UNREACHED, distances
from mcterm.support.jit import compiled
from mcterm.worlds.model import END, RESTART, Event, Model

_OUTCOMES_WORTH_COMPILING = 10_000
_ROUNDS = 500
FOR_EVER = "At γ = 1 rewards can be collected for ever here, so there is no finite optimum. Use a γ below 1."


def best_policy(model: Model, gamma: float, epsilon: float) -> tuple[Bools, Chain]:
    """One action for each state, as [state, action], for an agent that sees the true state; and its chain."""
    legal = model.legal[model.observations]
    reward = weighted_sum(model.chance, model.reward)
    free = _free_loops(model, reward, epsilon) if gamma == 1 else np.zeros_like(legal)
    choice, order = _arriving_policy(model, free, surely=gamma == 1 and not epsilon)
    large = model.next.size > _OUTCOMES_WORTH_COMPILING
    sweep: Any
    sweep, sweeps = (compiled(_sweep), 150) if large else (_sweep, 2)
    noise = 1e-13 * float(np.abs(reward).max())
    in_order = [np.ascontiguousarray(part[order]) for part in (model.chance, model.next, reward, legal)]
    earlier = np.full(model.state_count, -np.inf)
    for _ in range(_ROUNDS):
        greedy: Bools = np.arange(legal.shape[1]) == choice[:, None]
        chain = Chain(model, epsilon_greedy(greedy, legal, epsilon), gamma)
        v = chain.sums[0]
        if not (v[model.reachable] < np.inf).all():
            raise EndlessReward(FOR_EVER)
        idle = free.any(axis=1) & (v < -noise)
        if idle.any() and not epsilon:
            choice[idle] = free[idle].argmax(axis=1)  # a loop that costs nothing beats a way out that costs
            continue
        stalled = not (v > earlier + 1e3 * noise).any()
        earlier, beyond = v, np.append(v, [0.0, 0.0])
        with np.errstate(invalid="ignore"):
            improved = sweep(
                *in_order,
                model.starts,
                model.start_chance,
                order,
                beyond,
                choice,
                gamma,
                epsilon,
                noise,
                sweeps,
            )
        if stalled or not improved:
            break
    else:
        raise NoExactAnswer("The exact solver did not settle on this level. Use a lower γ.")
    endless_pay = legal & (reward > 0) & ~(model.possible & (model.next == END)).any(axis=2)
    if (model.reachable & (v == -np.inf) & endless_pay.any(axis=1)).any():
        raise NoExactAnswer(
            "At γ = 1 some episodes here can never end, yet still earn rewards. Use a γ below 1."
        )
    return greedy, chain


def _sweep(
    chance: Floats,
    leads_to: Ints,
    reward: Floats,
    legal: Bools,
    starts: Ints,
    start_chance: Floats,
    order: Ints,
    v: Floats,
    choice: Ints,
    gamma: float,
    epsilon: float,
    noise: float,
    sweeps: int,
) -> bool:
    """Improve `choice` in place by value iteration, which saves most linear solves.

    The first four arrays list the states in `order`, nearest the goal first.
    """
    improved, quiet = False, 0
    for _ in range(sweeps):
        v[RESTART] = 0.0
        for index in range(len(starts)):
            v[RESTART] += start_chance[index] * v[starts[index]]
        quiet += 1
        for place, state in enumerate(order):
            if not abs(v[state]) < np.inf:
                continue
            best, best_action, kept, total, count = -np.inf, 0, 0.0, 0.0, 0
            for action in range(legal.shape[1]):
                if not legal[place, action]:
                    continue
                q = reward[place, action]
                for k in range(chance.shape[2]):
                    if chance[place, action, k] > 0:
                        q += gamma * chance[place, action, k] * v[leads_to[place, action, k]]
                total, count = total + q, count + 1
                kept = q if action == choice[state] else kept
                if q > best:
                    best, best_action = q, action
            if best > kept + noise + 1e-12 * abs(kept):
                choice[state], kept, improved, quiet = best_action, best, True, 0
            v[state] = kept + epsilon * (total / count - kept) if epsilon else kept
        if not improved or quiet > 3:
            break
    return improved


def _keeping_within(model: Model, inside: Bools) -> Bools:
    """Actions none of whose outcomes leads to a state outside."""
    beyond = np.append(inside, [inside[model.starts].all(), True])
    return model.legal[model.observations] & ~(model.possible & ~beyond[model.next]).any(axis=2)


def _free_loops(model: Model, reward: Floats, epsilon: float) -> Bools:
    """Actions by which an agent can go on at no cost, for ever or until it ends."""
    if epsilon:  # exploring would take it out of any loop
        return np.zeros(reward.shape, bool)
    free: Bools = model.legal[model.observations] & (reward == 0)
    while free.any():
        smaller = free & _keeping_within(model, np.asarray(free.any(axis=1)))
        if np.array_equal(free, smaller):
            break
        free = smaller
    return free


def _arriving_policy(model: Model, free: Bools, surely: bool) -> tuple[Ints, Ints]:
    """Actions that head for a goal, or failing that any ending, and the states from nearest to farthest.

    With `surely`, no action risks a state from which neither an ending nor a free loop is certain.
    """
    count, resting = model.state_count, free.any(axis=1)
    ending = model.next == END
    arriving = ending & (model.event == Event.ARRIVED)
    inside = np.ones(count, bool)
    while True:
        outcomes = model.possible & _keeping_within(model, inside)[:, :, None] & inside[:, None, None]
        tails, heads = model.edges(outcomes)
        restarting = np.flatnonzero(_any(outcomes & (model.next == RESTART)))
        tails = np.concatenate([tails, restarting, np.full(len(model.starts), count)])
        heads = np.concatenate([heads, np.full(len(restarting), count), model.starts])
        to_goal = distances(count + 1, heads, tails, np.flatnonzero(_any(outcomes & arriving)))
        to_end = distances(count + 1, heads, tails, np.flatnonzero(_any(outcomes & ending) | resting))
        can_end = to_end[:-1] != UNREACHED
        if not surely or np.array_equal(can_end, inside):
            break
        inside = can_end
    far = count + 2
    distance = np.select([to_goal != UNREACHED, to_end != UNREACHED], [to_goal, far + to_end], 3 * far)
    landed = np.where(arriving, -1, np.append(distance, far - 1)[model.next])
    progress = weighted_sum(
        np.where(outcomes, model.chance, 0.0), (landed < distance[:-1, None, None]).astype(float)
    )
    score = np.where(model.legal[model.observations], progress, -1)
    choice = np.where(resting & (to_goal[:-1] == UNREACHED), free.argmax(axis=1), score.argmax(axis=1))
    return choice, np.argsort(distance[:-1], kind="stable")


def _any(outcomes: Bools) -> Bools:
    return np.asarray(outcomes.reshape(len(outcomes), -1).any(axis=1))
