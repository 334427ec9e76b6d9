"""The learner: one episode loop for every method, and the updates it makes.

These are plain functions that `support.jit` compiles; they must stay in one module. Section numbers
are those of Sutton and Barto, second edition. A set of actions is a bit mask, and a *pair* is
observation × actions + action. `tables.py` describes the arrays.
"""

from typing import Any

from numpy import float64, int64, uint64

from mcterm.learning.kernel_data import (
    ON_POLICY,
    ONE_OVER_K,
    ORDINARY,
    Q_LEARNING,
    SARSA,
    WEIGHTED,
    AliasTables,
    LearnerState,
    Rule,
    World,
)
from mcterm.support.arrays import Records
from mcterm.support.jit import inlined
from mcterm.worlds.model import END

Index = Any  # unsigned where it can be, which spares the check for a negative one
LARGEST_WEIGHT = 1e100  # keeps a product of thousands of ratios finite
_LOW = uint64(0xFFFFFFFF)
_HALF = uint64(32)
_STRIDE = uint64(0x9E3779B97F4A7C15)


@inlined
def monte_carlo_update(memory: LearnerState, rule: Rule, steps: Records, length: int, trace: Records) -> bool:
    """Walk an episode backwards (sections 5.3 to 5.7). Returns whether any best action changed."""
    changed = False
    g = 0.0
    w = 1.0  # the importance-sampling weight, which stays 1 on-policy
    t = uint64(length)
    while t:
        t -= uint64(1)
        step = steps[t]
        g = rule.gamma * g + step["reward"]
        if step["first"] or rule.every_visit:
            if rule.update == WEIGHTED:
                changed |= move_towards(memory, rule, step, g, w, trace, t)
            else:
                changed |= move_towards(memory, rule, step, w * g, 1.0, trace, t)
        if rule.traced:
            trace[t]["ratio"] = w
        if rule.update == WEIGHTED or rule.update == ORDINARY:
            legal = memory.legal[step["observation"]]
            target = probability(memory.policy[step["observation"]], legal, step["action"], 0.0)
            behaviour = probability(step["greedy"], legal, step["action"], rule.epsilon_now[0])
            w = min(w * target / behaviour, LARGEST_WEIGHT)
            if w == 0 and rule.update == WEIGHTED:
                break
    return changed


@inlined
def one_step_update(
    memory: LearnerState, rule: Rule, steps: Records, t: Index, ahead: float, trace: Records
) -> bool:
    """Sarsa and Q-learning (sections 6.4 and 6.5), which differ in `ahead`, their guess at what follows."""
    step = steps[t]
    if rule.traced:
        trace[t]["ahead"] = ahead
    return move_towards(memory, rule, step, step["reward"] + rule.gamma * ahead, 1.0, trace, t)


@inlined
def move_towards(
    memory: LearnerState, rule: Rule, step: Records, target: float, weight: float, trace: Records, t: Index
) -> bool:
    """Count a visit, move Q towards the target, and improve the policy."""
    estimate = memory.estimates[step["pair"]]
    if rule.traced:
        trace[t]["weight_before"], trace[t]["variance_before"] = estimate["weight"], estimate["variance"]
    estimate["visits"] += 1
    if rule.update == WEIGHTED:
        estimate["weight"] = (1 - fading(rule, estimate["visits"])) * estimate["weight"] + weight
        size = weight / estimate["weight"]
    else:
        estimate["weight"] += 1
        size = rule.alpha if rule.alpha else rule.alpha_scale / (rule.alpha_scale - 1 + estimate["weight"])
    before = estimate["q"]
    error = target - before
    estimate["q"] = before + size * error
    estimate["variance"] = (1 - size) * (estimate["variance"] + size * error * error)

    observation = step["observation"]
    was_best = memory.best[observation]
    memory.best[observation] = best = best_actions(memory.estimates, observation * rule.actions, rule.actions)
    if rule.traced:
        record = trace[t]
        record["applied"], record["target"], record["size"] = True, target, size
        record["weight_after"], record["variance_after"] = estimate["weight"], estimate["variance"]
        record["before"], record["after"], record["visits"] = before, estimate["q"], estimate["visits"]
        record["best_before"], record["best_after"] = was_best, best
    return bool(best != was_best)


@inlined
def fading(rule: Rule, visits: int) -> float:
    """The share of its past weight that a weighted average forgets at this visit.

    The plain average forgets none. Otherwise the share is such that, if every weight were 1, the steps
    would be α, or C/(C − 1 + N).
    """
    if rule.alpha_scale > 1:
        return (rule.alpha_scale - 1) / (rule.alpha_scale - 2 + visits)
    return rule.alpha


@inlined
def best_actions(estimates: Records, first: int, actions: int) -> int:
    top, best, bit = estimates[first]["q"], 1, 1
    pair, last = first + uint64(1), first + actions
    while pair < last:
        q = estimates[pair]["q"]
        bit <<= 1
        best = (best if q <= top else 0) | (bit if q >= top else 0)
        top = q if q > top else top
        pair += uint64(1)
    return best


@inlined
def probability(greedy: int, legal: int, action: int, epsilon: float) -> float:
    """π(a|s): every legal action gets ε/|A(s)|, and the greedy ones share the other 1 − ε."""
    bit = 1 << int64(action)
    return (epsilon / count(legal) if legal & bit else 0.0) + (
        (1 - epsilon) / count(greedy) if greedy & bit else 0.0
    )


@inlined
def epsilon_at(start: float, end: float, over: float, episode: int) -> float:
    """ε for the episode that follows `episode` finished ones."""
    if episode >= over >= 0:
        return end
    return 1 / (episode + 1) if over == ONE_OVER_K else start + (end - start) * (episode / over)


def run_episodes(
    world: World,
    memory: LearnerState,
    rule: Rule,
    trace: Records,
    last_episode: int,
    step_budget: int,
    stable_for: int,
) -> int:
    """Learn until `last_episode`, the step budget or stability. Returns the last episode's length."""
    if rule.update == ON_POLICY and not rule.traced:
        # The same loop: naming the method lets the compiler drop the other methods' branches from this call.
        plain = Rule(ON_POLICY, False, *rule[2:])
        return play(world, memory, plain, trace, last_episode, step_budget, stable_for)
    return play(world, memory, rule, trace, last_episode, step_budget, stable_for)


@inlined
def play(
    world: World,
    memory: LearnerState,
    rule: Rule,
    trace: Records,
    last_episode: int,
    step_budget: int,
    stable_for: int,
) -> int:
    clock, steps = memory.clock[0], memory.steps
    luck, episode = clock["luck"], clock["episodes"]
    # Random numbers are made one use ahead, so that they are ready when a branch is mispredicted.
    fresh = mix(luck)
    next_state = first_state(world, clock["start_rng_state"], episode)
    bootstraps = rule.update == SARSA or rule.update == Q_LEARNING
    length: Index = 0
    spent = 0
    while episode < last_episode and spent < step_budget:
        if stable_for and clock["changed_at"] and episode - clock["changed_at"] >= stable_for:
            break
        rule.epsilon_now[0] = epsilon = epsilon_at(
            rule.epsilon_start, rule.epsilon_end, rule.epsilon_over, episode - rule.epsilon_since
        )
        explore_below = uint64(int64(epsilon * 2.0**32))
        episode += 1
        state, observation = next_state, world.observations[next_state]
        next_state = first_state(world, clock["start_rng_state"], episode)
        changed = False
        earned, discount = 0.0, 1.0
        t = uint64(0)
        while True:
            if rule.update == Q_LEARNING and t:
                ahead = greedy_value(memory, rule, observation)
                changed |= one_step_update(memory, rule, steps, t - uint64(1), ahead, trace)
            bits = fresh
            luck += _STRIDE
            fresh = mix(luck)
            greedy = options = memory.policy[observation]
            if bits >> _HALF < explore_below or (rule.exploring_starts and not t):
                options = memory.legal[observation]
            several = options & (options - 1)
            action = any_of(options, mix(bits)) if several else uint64(count(options - 1))
            pair = observation * rule.actions + action
            if rule.update == SARSA and t:
                changed |= one_step_update(
                    memory, rule, steps, t - uint64(1), memory.estimates[pair]["q"], trace
                )
            if t == rule.max_steps:
                ended = False
                break

            index = state * rule.actions + action
            if world.odds.width > 1:
                offset = uint64(0) if world.same_odds else index * world.odds.width
                index = index * world.odds.width + draw(world.odds, offset, bits & _LOW)
            outcome = world.outcomes[index]
            note_step(memory, steps[t], observation, action, pair, outcome["reward"], greedy, episode)
            steps[t]["outcome"] = index
            earned += discount * outcome["reward"]
            discount *= rule.gamma
            t += uint64(1)
            state, observation = uint64(outcome["next"]), outcome["observation"]
            if outcome["next"] < 0:
                if outcome["next"] == END:
                    ended = True
                    break
                state = draw_start(world.starts, mix(~bits))
                observation = world.observations[state]

        length = int64(t)
        if not bootstraps:
            changed |= monte_carlo_update(memory, rule, steps, length, trace)
        elif ended:
            changed |= one_step_update(memory, rule, steps, t - uint64(1), 0.0, trace)
        close_episode(memory, episode, length, earned, ended, changed)
        clock["stopped_in"] = int64(state) if not ended else END
        spent += length
    clock["luck"] = luck
    return int(length)


def learn_episode(memory: LearnerState, rule: Rule, trace: Records, given: Records) -> None:
    """Learn from a finished episode that someone else played."""
    steps, length, episode = memory.steps, len(given), memory.clock[0]["episodes"] + 1
    changed = False
    earned, discount = 0.0, 1.0
    for t in range(length):
        observation, action, pair = given[t]["observation"], given[t]["action"], given[t]["pair"]
        note_step(
            memory,
            steps[t],
            observation,
            action,
            pair,
            given[t]["reward"],
            memory.policy[observation],
            episode,
        )
        earned += discount * given[t]["reward"]
        discount *= rule.gamma
    if rule.update == SARSA or rule.update == Q_LEARNING:
        for t in range(1, length):
            sarsa = memory.estimates[steps[t]["pair"]]["q"]
            ahead = sarsa if rule.update == SARSA else greedy_value(memory, rule, steps[t]["observation"])
            changed |= one_step_update(memory, rule, steps, t - 1, ahead, trace)
        changed |= one_step_update(memory, rule, steps, length - 1, 0.0, trace)
    else:
        changed = monte_carlo_update(memory, rule, steps, length, trace)
    close_episode(memory, episode, length, earned, True, changed)


@inlined
def greedy_value(memory: LearnerState, rule: Rule, observation: int) -> float:
    best = memory.best[observation]
    return float64(memory.estimates[observation * rule.actions + uint64(count((best & -best) - 1))]["q"])


@inlined
def note_step(
    memory: LearnerState,
    step: Records,
    observation: int,
    action: Index,
    pair: int,
    reward: float,
    greedy: int,
    episode: int,
) -> None:
    step["observation"], step["action"], step["pair"], step["reward"], step["greedy"] = (
        observation,
        action,
        pair,
        reward,
        greedy,
    )
    step["first"] = memory.seen_in[pair] != episode
    memory.seen_in[pair] = episode


@inlined
def close_episode(
    memory: LearnerState, episode: int, length: int, earned: float, ended: bool, changed: bool
) -> None:
    clock = memory.clock[0]
    clock["episodes"] = episode
    clock["changed_at"] = episode if changed else clock["changed_at"]
    totals = memory.bins[uint64((episode - 1) >> clock["bin_shift"])]
    totals["earned"] += earned
    totals["steps"] += length
    totals["truncated"] += not ended
    totals["wins"] += earned > 0
    totals["losses"] += earned < 0


@inlined
def mix(luck: uint64) -> uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014): 64 random bits from a counter that moves by _STRIDE."""
    bits = (luck ^ (luck >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@inlined
def count(mask: int) -> int:
    members = 0
    while mask:  # compiles to one instruction
        mask &= mask - 1
        members += 1
    return members


@inlined
def any_of(options: int, bits: uint64) -> uint64:
    nth = ((bits & _LOW) * uint64(count(options))) >> _HALF
    if not options & (options + 1):  # no gaps, so the nth member is n
        return nth
    while nth:
        options &= options - 1
        nth -= uint64(1)
    return uint64(count((options & -options) - 1))


@inlined
def draw(odds: AliasTables, offset: uint64, bits: uint64) -> uint64:
    """Walker's alias method: 32 random bits choose a slot, and then the slot or its alias."""
    scaled = bits * odds.width
    slot = scaled >> _HALF
    entry = odds.slots[offset + slot]
    keep = uint64(-int64((scaled & _LOW) < entry["keep_below"]))  # a mask: a branch here would be a coin toss
    return uint64((slot & keep) | (entry["alias"] & ~keep))


@inlined
def draw_start(starts: AliasTables, bits: uint64) -> uint64:
    return uint64(starts.slots[draw(starts, uint64(0), bits & _LOW)]["state"])


@inlined
def first_state(world: World, start_rng_state: uint64, episode: int) -> uint64:
    return draw_start(world.first_states, mix(start_rng_state + uint64(episode) * _STRIDE))
