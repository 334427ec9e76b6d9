"""What can be wrong with how a script chooses its actions."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from mcterm.debugging.choices import (
    FEWEST_CHOICES,
    NEARLY_RANDOM,
    Choice,
    choices_of,
    latest_of,
    named_epsilons,
    rate_of,
    stages_of,
)
from mcterm.debugging.exploration import Exploration
from mcterm.debugging.faults import Fault
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable
from mcterm.support.text import number, plural

_MOSTLY, _NEARLY_ALL = 0.7, 0.9
_A_LEANING, _A_HABIT = 0.3, 0.6  # of the way from what luck would give to always
_EPISODES_TO_BE_STUCK, _STEPS_TO_BE_STUCK = 100, 20_000
_LOW_EPSILON = 0.04  # supposed of a script that has no variable for it
_DRAWS_THAT_CANNOT_ALL_MISS = 20  # the chance of none, where so many are expected, is 2 in a billion


def faults_in_choices(
    table: ObservedTable, exploration: Exploration, names: Names, is_finished: bool, zeros_suffice: bool
) -> list[Fault]:
    """A script that has not finished may yet lower its ε.

    `zeros_suffice`: where every step costs, a Q that starts at 0 is exploring enough. So it is for TD, and
    for any script that has come out optimal.
    """
    choices = choices_of(table)
    if not choices:
        return []
    if worst := _takes_worst(choices, table, names):
        return [worst]
    if exploration.follows_own_policy:
        return []
    faults = [_ties_to_first(choices, table, names), _never_drawn(choices, table, names)]
    if not _is_optimistic(table, zeros_suffice):
        faults.append(_never_explores(choices, table))
    if is_finished:
        faults.append(_always_explores(choices, table, exploration))
    return [fault for fault in faults if fault]


def _shown(choice: Choice, names: Names) -> str:
    values = ", ".join(number(q, 3) for q in choice.row)
    place = f"In episode {choice.episode:,}, {names.state(choice.observation)} had Q = [{values}]"
    return f"{place}, and it took {names.action(choice.action)}."


def _ties_to_first(choices: Sequence[Choice], table: ObservedTable, names: Names) -> Fault | None:
    """Most sound scripts break ties so. It is a fault only if it has kept Q level to the end."""
    late = latest_of(choices)
    ties = [choice for choice in late if choice.is_a_toss_up]
    is_long_enough = (
        table.recording.episodes >= _EPISODES_TO_BE_STUCK or table.recording.steps >= _STEPS_TO_BE_STUCK
    )
    if not is_long_enough or len(ties) < FEWEST_CHOICES or len(ties) < _NEARLY_ALL * len(late):
        return None
    share, by_luck = fmean(choice.action == 0 for choice in ties), 1 / len(ties[0].row)
    if share < by_luck + _A_LEANING * (1 - by_luck):
        return None
    example = next(choice for choice in choices if choice.is_a_toss_up and choice.action == 0)
    says = f"Q never tells its actions apart, and {share:.0%} of the ties go to {names.action(0)}."
    return Fault("ties-to-first", example.episode, says, _shown(example, names))


def _takes_worst(choices: Sequence[Choice], table: ObservedTable, names: Names) -> Fault | None:
    """A fixed policy can look so, if the actions that it never takes stay at a higher Q."""
    varied = {observation for observation, actions in table.actions_taken.items() if len(actions) > 1}
    telling = latest_of(
        [choice for choice in choices if choice.observation in varied and not choice.is_a_toss_up]
    )
    rate = rate_of(telling, table)
    if len(telling) < FEWEST_CHOICES / 2 or not rate or rate.epsilon < 1:
        return None
    worst = [choice for choice in telling if choice.row[choice.action] == min(choice.row)]
    by_luck = fmean(choice.row.count(min(choice.row)) / len(choice.row) for choice in telling)
    share = len(worst) / len(telling)
    if share < by_luck + _A_HABIT * (1 - by_luck):
        return None
    example = next(
        choice for choice in choices if choice.row[choice.action] == min(choice.row) < max(choice.row)
    )
    says = f"It took the action with the lowest Q in {share:.0%} of its late choices."
    return Fault("takes-worst", example.episode, says, _shown(example, names))


def _is_optimistic(table: ObservedTable, zeros_suffice: bool) -> bool:
    """Whether Q starts above what it then learns, so that a greedy agent tries everything."""
    firsts: dict[int, tuple[float, float]] = {}
    for observed in reversed(table.learning_episodes):
        firsts |= observed.changes
    if not firsts or fmean(after < before for before, after in firsts.values()) < _MOSTLY:
        return False
    rewards = [reward for observed in table.learning_episodes for reward in observed.episode.rewards]
    steps_cost = fmean(reward < 0 for reward in rewards) > _NEARLY_ALL
    return (zeros_suffice and steps_cost) or median(before for before, _ in firsts.values()) > 0


def _never_explores(choices: Sequence[Choice], table: ObservedTable) -> Fault | None:
    """If its ties always go to the first action, those count as greedy choices too."""
    if not all(choice.is_greedy for choice in choices):
        return None
    breaks_ties_by_luck = any(choice.action for choice in choices if choice.is_a_toss_up)
    telling = [choice for choice in choices if not (breaks_ties_by_luck and choice.is_a_toss_up)]
    epsilon = min(filter(None, named_epsilons(table)), default=_LOW_EPSILON)
    if len(telling) < max(FEWEST_CHOICES, _DRAWS_THAT_CANNOT_ALL_MISS / epsilon):
        return None
    says = "It always takes its best action so far, so one unlucky return can rule another out for good."
    return Fault(
        "never-explores", telling[0].episode, says, f"All {len(telling):,} choices seen were greedy."
    )


def _always_explores(
    choices: Sequence[Choice], table: ObservedTable, exploration: Exploration
) -> Fault | None:
    """No stage may be much greedier, since a script with several runs may have ended early in one."""
    late = rate_of(latest_of([choice for choice in choices if not choice.is_a_toss_up]), table)
    stages = [rate for stage in stages_of(choices) if (rate := rate_of(stage, table))]
    if not late or any(rate.epsilon + 2 * rate.error < NEARLY_RANDOM for rate in stages):
        return None
    epsilon, least = min(late.epsilon, 1), late.epsilon - 2 * late.error
    if exploration.is_exact and exploration.late is not None:
        epsilon = least = exploration.late
    overall, says = rate_of(choices, table) or late, "What it has learned hardly changes what it does."
    for own in named_epsilons(table):
        if own < 1 - NEARLY_RANDOM and abs(1 - own - overall.epsilon) < 3 * overall.error:
            epsilon = least = 1 - own
            says = f"Its own ε is {own:g}, but that is how often it is greedy, not how often it explores."
    if least < NEARLY_RANDOM:
        return None
    first = next(choice for choice in choices if not choice.is_greedy)
    evidence = f"Towards the end, ε was still about {epsilon:.1g}."
    return Fault("always-explores", first.episode, says, evidence)


def _never_drawn(choices: Sequence[Choice], table: ObservedTable, names: Names) -> Fault | None:
    """An action that is never taken against Q's advice, where the others often are."""
    exploring = [choice for choice in choices if not choice.is_greedy]
    draws, ever_taken = Counter(choice.action for choice in exploring), {action for _, action in table.visits}
    chances: Counter[int] = Counter()
    for choice in choices:
        allowed = table.own_actions.get(choice.observation, range(len(choice.row)))
        chances.update(action for action in allowed if action not in choice.best)
    for action in range(len(choices[0].row)):
        expected = draws.total() * chances[action] / max(chances.total() - chances[action], 1)
        if action not in ever_taken:
            exploring = [c for c in choices if not c.is_greedy or (c.is_a_toss_up and c.action)]
            expected = len(exploring) / len(choices[0].row)
        if not draws[action] and expected >= _DRAWS_THAT_CANNOT_ALL_MISS:
            says = f"Its random moves never include {names.action(action)}."
            evidence = f"That action is not among the {plural(len(exploring), 'random move')} seen."
            return Fault("action-never-tried", exploring[0].episode, says, evidence)
    return None
