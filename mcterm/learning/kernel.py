"""The learner: the textbook's updates, and one episode loop for all of them.

These are plain functions that `support.jit` compiles; they must stay in one module. Section numbers
are those of Sutton and Barto, second edition. A set of actions is a bit mask, and a *pair* is
observation × actions + action. `kernel_data.py` describes the arrays.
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
    KernelSettings,
    LearnerState,
    World,
)
from mcterm.support.arrays import Records
from mcterm.support.jit import inlined
from mcterm.worlds.model import END

Index = Any  # unsigned where it can be, which spares the check for a negative one
LARGEST_WEIGHT = 1e100  # keeps a product of thousands of ratios finite
_ONE = uint64(1)
_LOW_HALF = uint64(0xFFFFFFFF)
_HALF = uint64(32)
_RNG_STRIDE = uint64(0x9E3779B97F4A7C15)

# The updates


@inlined
def on_policy_update(learner: LearnerState, settings: KernelSettings, length: int) -> None:
    """On-policy Monte Carlo control (section 5.4), and Monte Carlo with exploring starts (5.3)."""
    g = 0.0
    for t in range(length - 1, -1, -1):
        step = learner.steps[t]
        g = settings.gamma * g + step["reward"]  # G ← γG + R
        if step["first_visit"] or settings.every_visit:
            alpha = count_visit(learner, settings, t)  # N ← N + 1
            move_towards(learner, settings, t, g, alpha)  # Q ← Q + α(G − Q)
            improve_policy(learner, settings, t)  # π(S) ← argmax Q(S, ·)


@inlined
def off_policy_update(learner: LearnerState, settings: KernelSettings, length: int) -> None:
    """Off-policy Monte Carlo, by ordinary or weighted importance sampling (sections 5.5 to 5.7)."""
    g, w = 0.0, 1.0
    for t in range(length - 1, -1, -1):
        step = learner.steps[t]
        g = settings.gamma * g + step["reward"]
        trace_ratio(learner, settings, t, w)
        if step["first_visit"] or settings.every_visit:
            if settings.update == WEIGHTED:
                move_towards(learner, settings, t, g, count_weighted_visit(learner, settings, t, w))
            else:
                move_towards(learner, settings, t, w * g, count_visit(learner, settings, t))
            improve_policy(learner, settings, t)
        w = reweighted(learner, t, w)
        if w == 0 and settings.update == WEIGHTED:
            break  # every earlier return would have no weight


@inlined
def one_step_update(learner: LearnerState, settings: KernelSettings, t: Index, next_value: float) -> None:
    """Sarsa and Q-learning (sections 6.4 and 6.5), which differ in their estimate of what follows."""
    target = learner.steps[t]["reward"] + settings.gamma * next_value
    trace_next_value(learner, settings, t, next_value)
    move_towards(learner, settings, t, target, count_visit(learner, settings, t))
    improve_policy(learner, settings, t)


# When each method updates. Its own episodes and given ones both go through these three.


@inlined
def on_observing(learner: LearnerState, settings: KernelSettings, t: Index, observation: Index) -> None:
    if settings.update == Q_LEARNING and t > 0:
        best_action = lowest_member(learner.best[observation])
        best_q = learner.estimates[observation * settings.actions + best_action]["q"]
        one_step_update(learner, settings, t - _ONE, float64(best_q))


@inlined
def on_choosing(learner: LearnerState, settings: KernelSettings, t: Index, pair: Index) -> None:
    if settings.update == SARSA and t > 0:
        one_step_update(learner, settings, t - _ONE, learner.estimates[pair]["q"])


@inlined
def on_ending(learner: LearnerState, settings: KernelSettings, length: int, terminated: bool) -> None:
    """An episode that was cut off has had its last one-step update, from the state where it stopped."""
    if settings.update == ON_POLICY:
        on_policy_update(learner, settings, length)
    elif is_off_policy(settings):
        off_policy_update(learner, settings, length)
    elif terminated and (settings.update == SARSA or settings.update == Q_LEARNING):
        one_step_update(learner, settings, length - 1, 0.0)


# The parts of an update


@inlined
def count_visit(learner: LearnerState, settings: KernelSettings, t: Index) -> float:
    """Returns the step size for this visit: the constant α, or C/(C − 1 + N)."""
    estimate = learner.estimates[learner.steps[t]["pair"]]
    estimate["visits"] += 1
    estimate["weight"] += 1
    if settings.alpha:
        return settings.alpha
    return float64(settings.alpha_scale / (settings.alpha_scale - 1 + estimate["weight"]))


@inlined
def move_towards(
    learner: LearnerState, settings: KernelSettings, t: Index, target: float, alpha: float
) -> None:
    """Also keeps the variance of the targets, weighted as they are in Q."""
    estimate = learner.estimates[learner.steps[t]["pair"]]
    q_before = estimate["q"]
    error = target - q_before
    estimate["q"] = q_before + alpha * error
    estimate["variance"] = (1 - alpha) * (estimate["variance"] + alpha * error * error)
    trace_estimate(learner, settings, t, q_before, target, alpha)


@inlined
def improve_policy(learner: LearnerState, settings: KernelSettings, t: Index) -> None:
    observation = learner.steps[t]["observation"]
    policy_before = learner.policy[observation]
    best = best_actions(learner.estimates, observation * settings.actions, settings.actions)
    if best != learner.best[observation]:
        learner.best[observation] = best
        learner.clock[0]["changed_at"] = learner.clock[0]["episodes"]
    trace_policy(learner, settings, t, policy_before)


@inlined
def best_actions(estimates: Records, first_pair: Index, actions: Index) -> int:
    """Written with selections and no branches: which Q is highest cannot be predicted."""
    top, best, bit = estimates[first_pair]["q"], 1, 1
    pair, end = first_pair + _ONE, first_pair + actions
    while pair < end:
        q = estimates[pair]["q"]
        bit <<= 1
        still_best = best if q <= top else 0
        newly_best = bit if q >= top else 0
        best = still_best | newly_best
        top = q if q > top else top
        pair += _ONE
    return best


# Importance sampling


@inlined
def is_off_policy(settings: KernelSettings) -> bool:
    return settings.update == WEIGHTED or settings.update == ORDINARY


@inlined
def reweighted(learner: LearnerState, t: Index, w: float) -> float:
    """W × π(A|S)/b(A|S), where π is greedy now, and b is the ε-greedy policy that acted."""
    step = learner.steps[t]
    legal = learner.legal[step["observation"]]
    target = probability(learner.policy[step["observation"]], legal, step["action"], 0.0)
    behaviour = probability(step["greedy"], legal, step["action"], learner.clock[0]["epsilon"])
    return min(w * target / behaviour, LARGEST_WEIGHT)


@inlined
def count_weighted_visit(learner: LearnerState, settings: KernelSettings, t: Index, w: float) -> float:
    """C ← C + W. Returns the step size W/C.

    The plain average forgets nothing. Otherwise C first fades, by such a share that if every weight
    were 1 the steps would be C/n, or would fall from 1 to the constant α.
    """
    estimate = learner.estimates[learner.steps[t]["pair"]]
    estimate["visits"] += 1
    forgotten = settings.alpha
    if settings.alpha_scale > 1:
        forgotten = (settings.alpha_scale - 1) / (settings.alpha_scale - 2 + estimate["visits"])
    estimate["weight"] = (1 - forgotten) * estimate["weight"] + w
    return float64(w / estimate["weight"])


# Choosing an action


@inlined
def choose_action(learner: LearnerState, observation: Index, explores: bool, random_bits: uint64) -> Index:
    """Evenly among the legal actions if it explores, and otherwise among the greedy ones."""
    options = learner.legal[observation] if explores else learner.policy[observation]
    has_several = options & (options - 1)
    # One expression, in this order: with an early return the loop measured 5% slower.
    return random_member(options, mix(random_bits)) if has_several else uint64(count(options - 1))


@inlined
def probability(greedy: int, legal: int, action: int, epsilon: float) -> float:
    """π(a|s): every legal action gets ε/|A(s)|, and the greedy ones share the other 1 − ε."""
    bit = 1 << int64(action)
    by_exploring = epsilon / count(legal) if legal & bit else 0.0
    by_greed = (1 - epsilon) / count(greedy) if greedy & bit else 0.0
    return by_exploring + by_greed


@inlined
def epsilon_at(start: float, end: float, over: float, episode: int) -> float:
    """ε for the episode that follows `episode` finished ones."""
    if over == ONE_OVER_K:
        return 1 / (episode + 1)
    if episode >= over:
        return end
    return start + (end - start) * (episode / over)


# Stepping the world


@inlined
def step_world(world: World, state_action: Index, random_bits: uint64) -> Index:
    """The index of the outcome. `state_action` is state × actions + action."""
    if world.odds.width > 1:
        first = state_action * world.odds.width
        table = uint64(0) if world.same_odds else first
        return first + draw(world.odds, table, random_bits & _LOW_HALF)
    return state_action


@inlined
def first_state(world: World, start_rng_state: uint64, episode: int) -> Index:
    """Of the episode that follows `episode` finished ones."""
    return draw_state(world.first_states, mix(start_rng_state + uint64(episode) * _RNG_STRIDE))


@inlined
def draw_state(states: AliasTables, random_bits: uint64) -> Index:
    return uint64(states.slots[draw(states, uint64(0), random_bits & _LOW_HALF)]["state"])


# Episodes


def run_episodes(
    world: World,
    learner: LearnerState,
    settings: KernelSettings,
    last_episode: int,
    step_budget: int,
    stable_for: int,
) -> int:
    """Learn until `last_episode`, the step budget or stability. Returns the last episode's length."""
    if settings.update == ON_POLICY and not settings.traced:
        # The same loop: naming the method lets the compiler drop the other methods' branches from this call.
        constants = KernelSettings(ON_POLICY, False, *settings[2:])
        return episode_loop(world, learner, constants, last_episode, step_budget, stable_for)
    return episode_loop(world, learner, settings, last_episode, step_budget, stable_for)


@inlined
def episode_loop(
    world: World,
    learner: LearnerState,
    settings: KernelSettings,
    last_episode: int,
    step_budget: int,
    stable_for: int,
) -> int:
    clock = learner.clock[0]
    rng_state, episode = clock["rng_state"], clock["episodes"]
    # Random numbers are made one use ahead, so that they are ready when a branch is mispredicted.
    next_bits = mix(rng_state)
    next_start = first_state(world, clock["start_rng_state"], episode)
    length = steps_taken = 0
    while episode < last_episode and steps_taken < step_budget:
        if stable_for and clock["changed_at"] and episode - clock["changed_at"] >= stable_for:
            break
        explore_below = uint64(int64(begin_episode(learner, settings) * 2.0**32))
        episode += 1
        state, next_start = next_start, first_state(world, clock["start_rng_state"], episode)
        observation = world.observations[state]
        episode_return, discount = 0.0, 1.0
        terminated = False
        t = uint64(0)
        while True:
            on_observing(learner, settings, t, observation)
            # The high half of the bits decides whether to explore, and the low half what comes of the action.
            random_bits = next_bits
            rng_state += _RNG_STRIDE
            next_bits = mix(rng_state)
            greedy = learner.policy[observation]
            explores = bool(random_bits >> _HALF < explore_below) or (settings.exploring_starts and t == 0)
            action = choose_action(learner, observation, explores, random_bits)
            on_choosing(learner, settings, t, observation * settings.actions + action)
            if t == settings.max_steps:
                break

            outcome_index = step_world(world, state * settings.actions + action, random_bits)
            outcome = world.outcomes[outcome_index]
            record_step(learner, settings, t, episode, observation, action, outcome["reward"])
            trace_move(learner, settings, t, greedy, outcome_index)
            episode_return += discount * outcome["reward"]
            discount *= settings.gamma
            t += _ONE
            state, observation = uint64(outcome["next"]), outcome["observation"]
            if outcome["next"] < 0:
                terminated = outcome["next"] == END
                if terminated:
                    break
                state = draw_state(world.starts, mix(~random_bits))  # a restart
                observation = world.observations[state]

        length = int(int64(t))
        on_ending(learner, settings, length, terminated)
        add_to_history(learner, episode, length, episode_return, terminated)
        clock["stopped_in"] = END if terminated else int64(state)
        steps_taken += length
    clock["rng_state"] = rng_state
    return length


def learn_episode(learner: LearnerState, settings: KernelSettings, given: Records) -> None:
    """Learn from a finished episode that someone else played."""
    begin_episode(learner, settings)
    episode = learner.clock[0]["episodes"]
    episode_return, discount = 0.0, 1.0
    for index in range(len(given)):
        t, step = uint64(index), given[index]
        observation, action = step["observation"], step["action"]
        on_observing(learner, settings, t, observation)
        on_choosing(learner, settings, t, observation * settings.actions + action)
        record_step(learner, settings, t, episode, observation, action, step["reward"])
        episode_return += discount * step["reward"]
        discount *= settings.gamma
    on_ending(learner, settings, len(given), True)
    add_to_history(learner, episode, len(given), episode_return, True)


@inlined
def begin_episode(learner: LearnerState, settings: KernelSettings) -> float:
    """Counts it, and returns its ε."""
    clock = learner.clock[0]
    into_schedule = clock["episodes"] - settings.epsilon_since
    epsilon = epsilon_at(settings.epsilon_start, settings.epsilon_end, settings.epsilon_over, into_schedule)
    clock["episodes"] += 1
    clock["epsilon"] = epsilon
    return epsilon


@inlined
def record_step(
    learner: LearnerState,
    settings: KernelSettings,
    t: Index,
    episode: int,
    observation: Index,
    action: Index,
    reward: float,
) -> None:
    step, pair = learner.steps[t], observation * settings.actions + action
    step["observation"], step["pair"], step["reward"] = observation, pair, reward
    step["first_visit"] = learner.seen_in[pair] != episode
    learner.seen_in[pair] = episode
    if is_off_policy(settings):  # what the behaviour policy was
        step["action"], step["greedy"] = action, learner.policy[observation]


@inlined
def add_to_history(
    learner: LearnerState, episode: int, length: int, episode_return: float, terminated: bool
) -> None:
    totals = learner.bins[uint64((episode - 1) >> learner.clock[0]["bin_shift"])]
    totals["episode_return"] += episode_return
    totals["steps"] += length
    totals["truncated"] += int(not terminated)
    totals["wins"] += int(episode_return > 0)
    totals["losses"] += int(episode_return < 0)


# Tracing: writing down, for the screen, what became of step t


@inlined
def trace_move(
    learner: LearnerState, settings: KernelSettings, t: Index, greedy: int, outcome_index: Index
) -> None:
    if settings.traced:
        learner.trace[t]["outcome"] = outcome_index
        learner.trace[t]["greedy"] = greedy


@inlined
def trace_estimate(
    learner: LearnerState, settings: KernelSettings, t: Index, q_before: float, target: float, alpha: float
) -> None:
    if settings.traced:
        entry, estimate = learner.trace[t], learner.estimates[learner.steps[t]["pair"]]
        entry["updated"] = True
        entry["q_before"], entry["target"], entry["step_size"] = q_before, target, alpha
        entry["q"], entry["visits"] = estimate["q"], estimate["visits"]
        entry["weight"], entry["variance"] = estimate["weight"], estimate["variance"]


@inlined
def trace_policy(learner: LearnerState, settings: KernelSettings, t: Index, policy_before: int) -> None:
    if settings.traced:
        learner.trace[t]["policy_before"] = policy_before
        learner.trace[t]["policy_after"] = learner.policy[learner.steps[t]["observation"]]


@inlined
def trace_ratio(learner: LearnerState, settings: KernelSettings, t: Index, w: float) -> None:
    if settings.traced:
        learner.trace[t]["ratio"] = w


@inlined
def trace_next_value(learner: LearnerState, settings: KernelSettings, t: Index, next_value: float) -> None:
    if settings.traced:
        learner.trace[t]["next_value"] = next_value


# Random numbers, and sets of actions


@inlined
def mix(rng_state: uint64) -> uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014): 64 random bits from a counter that moves by _RNG_STRIDE."""
    bits = (rng_state ^ (rng_state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@inlined
def draw(tables: AliasTables, first_slot: uint64, random_bits: uint64) -> uint64:
    """Walker's alias method: 32 random bits choose a slot, and then the slot or its alias."""
    scaled = random_bits * tables.width
    slot = scaled >> _HALF
    entry = tables.slots[first_slot + slot]
    # All ones or all zeros. An `if` here would be mispredicted as often as not.
    keep = uint64(-int64((scaled & _LOW_HALF) < entry["keep_below"]))
    return uint64((slot & keep) | (entry["alias"] & ~keep))


@inlined
def count(mask: int) -> int:
    members = 0
    while mask:  # compiles to one instruction
        mask &= mask - 1
        members += 1
    return members


@inlined
def lowest_member(mask: int) -> uint64:
    return uint64(count((mask & -mask) - 1))


@inlined
def random_member(mask: int, random_bits: uint64) -> uint64:
    nth = ((random_bits & _LOW_HALF) * uint64(count(mask))) >> _HALF
    has_gaps = mask & (mask + 1)
    if not has_gaps:
        return nth
    while nth:
        mask &= mask - 1
        nth -= _ONE
    return lowest_member(mask)
