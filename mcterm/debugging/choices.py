"""How a script chooses its actions, going by its own Q at each choice: its ε, and what is wrong with that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import isnan, sqrt
from statistics import fmean, median
from typing import NamedTuple

from mcterm.debugging.faults import Fault
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable, Row
from mcterm.debugging.probe.messages import Key
from mcterm.support.text import number, plural

_FEWEST_CHOICES = 200  # to say anything against it
_FEWEST_FOR_AN_ESTIMATE = 60
_MOST_FROM_AN_EPISODE = 300
_NEARLY_RANDOM = 0.75
_DRAWS_THAT_CANNOT_ALL_MISS = 20  # the chance of none, where so many are expected, is 2 in a billion


class Choice(NamedTuple):
    episode: int
    t: int
    observation: Key
    action: int
    row: Row
    best: frozenset[int]  # before or after the last update, since a script may choose at either time

    @property
    def is_a_toss_up(self) -> bool:
        return len(self.best) == len(self.row)

    @property
    def is_greedy(self) -> bool:
        return self.action in self.best


class Rate(NamedTuple):
    """An estimate of ε."""

    epsilon: float
    error: float


@dataclass
class Exploration:
    early: float | None = None  # ε, if it has fallen since
    late: float | None = None
    mean: float = 0.0
    starts_anywhere: bool = False
    follows_own_policy: bool = False  # a fixed one, that does not come from Q
    faults: list[Fault] = field(default_factory=list)

    @property
    def words(self) -> str:
        if self.follows_own_policy:
            return "a fixed policy"
        if self.late is None:
            return ""
        if self.starts_anywhere and not self.late:
            return "exploring starts"
        if self.early is not None:
            return f"ε falling from about {self.early:g} to {self.late:g}"
        return f"ε about {self.late:g}" if self.late else "always greedy"


@lru_cache(1)
def choices_of(table: ObservedTable) -> list[Choice]:
    return list(_choices(table))


def _choices(table: ObservedTable) -> Iterator[Choice]:
    bests: dict[Row, frozenset[int]] = {}

    def best_of(row: Row) -> frozenset[int]:
        if row not in bests:
            top = max(row)
            bests[row] = frozenset(() if any(map(isnan, row)) else (a for a, q in enumerate(row) if q == top))
        return bests[row]

    is_stuck = not table.changed_slots
    scripted = {seen for seen in table.actions_taken if not is_stuck and table.is_scripted(seen)}
    for observed in table.learning_episodes:
        episode = observed.episode
        for t, _ in zip(observed.known_steps(), range(_MOST_FROM_AN_EPISODE), strict=False):
            row, observation = observed.rows[t], episode.observations[t]
            if (best := best_of(row)) and observation not in scripted:
                best |= best_of(observed.next_rows[t - 1]) if t else best
                yield Choice(episode.number, t, observation, episode.actions[t], row, best)


def breaks_ties_to_first(table: ObservedTable) -> bool:
    """As argmax does. Its exploring moves blur that, so it is enough to be well above luck."""
    ties = [choice for choice in choices_of(table) if len(choice.best) > 1 and choice.is_greedy]
    if len(ties) < _FEWEST_FOR_AN_ESTIMATE:
        return False
    by_luck = fmean(1 / len(choice.best) for choice in ties)
    return fmean(choice.action == min(choice.best) for choice in ties) > (1 + by_luck) / 2


def greediness(table: ObservedTable) -> float:
    """How well the table explains the actions: 1 if they are always its best, and 0 if no more than by luck."""
    rate = _rate(choices_of(table), table)
    return 1 - rate.epsilon if rate else 0.0


def _rate(choices: Sequence[Choice], table: ObservedTable) -> Rate | None:
    """Among the actions that it has ever taken in each state, if it keeps some out of reach, as a mask does."""
    explored, chances, count = 0, 0.0, 0
    masks = table.uses_masks
    for choice in choices:
        best, allowed = choice.best, len(choice.row)
        if masks:
            taken = table.actions_taken.get(choice.observation) or {choice.action}
            top = max(choice.row[action] for action in taken)
            best, allowed = frozenset(a for a in taken if choice.row[a] == top or a in best), len(taken)
        if len(best) < allowed:
            explored += int(choice.action not in best)
            chances += 1 - len(best) / allowed
            count += 1
    if count < _FEWEST_FOR_AN_ESTIMATE:
        return None
    return Rate(explored / chances, sqrt(max(explored, 1) * (1 - explored / count) + 1) / chances)


def check_choices(table: ObservedTable, names: Names, is_finished: bool, zeros_suffice: bool) -> Exploration:
    """A script that has not finished may yet lower its ε.

    `zeros_suffice`: a Q that starts at 0 and only falls is exploring enough, as for TD, or if it has worked.
    """
    choices = choices_of(table)
    if not choices:
        return Exploration()
    found = _measure(choices, table)
    if stuck := _ties_to_first(choices, table, names):
        found.faults.append(stuck)
    if worst := _takes_worst(choices, table, names):
        return Exploration(faults=[worst])
    if _follows_own_policy(choices, table):
        return Exploration(follows_own_policy=True)
    if not _is_optimistic(table, zeros_suffice) and (greedy := _never_explores(choices)):
        found.faults.append(greedy)
    if is_finished and (aimless := _always_explores(choices, table)):
        found.faults.append(aimless)
    if untried := _never_drawn(choices, table, names):
        found.faults.append(untried)
    return found


def _stages(choices: Sequence[Choice]) -> list[Sequence[Choice]]:
    """The first twentieth or so, and then by thirds of the run: the last is the latest."""
    last = choices[-1].episode
    telling = [choice for choice in choices if not choice.is_a_toss_up]
    opening = telling[: max(len(telling) // 20, 150)]
    thirds = [[c for c in telling if 3 * (c.episode - 1) // last == third] for third in range(3)]
    return [opening, *thirds]


def _latest(choices: Sequence[Choice]) -> Sequence[Choice]:
    """Of the last half of the run, or as many more as it takes to have enough."""
    count = sum(2 * choice.episode > choices[-1].episode for choice in choices)
    return choices[-max(count, _FEWEST_CHOICES) :]


def _measure(choices: Sequence[Choice], table: ObservedTable) -> Exploration:
    firsts = _rate([choice for choice in choices if not choice.t], table)
    later = [choice for choice in choices if choice.t]
    others = _rate(later, table)
    starts_anywhere = bool(firsts and others and firsts.epsilon > _NEARLY_RANDOM and others.epsilon < 0.3)
    choices = later if starts_anywhere else choices
    overall = _rate(choices, table)
    if not overall:
        return Exploration()
    opening, *thirds = (_rate(stage, table) for stage in _stages(choices))
    known = [rate for rate in thirds if rate]
    late = known[-1] if known else overall
    has_fallen = opening and opening.epsilon - late.epsilon > 3 * sqrt(opening.error**2 + late.error**2)
    if opening and has_fallen and _rounded(opening, table) > _rounded(late, table):
        mean = fmean(rate.epsilon for rate in known or [overall])
        return Exploration(_rounded(opening, table), _rounded(late, table), mean, starts_anywhere)
    return Exploration(None, _rounded(overall, table), overall.epsilon, starts_anywhere)


def _rounded(rate: Rate, table: ObservedTable) -> float:
    """To a number in the script, if one is as near as luck allows, and otherwise to one figure."""
    if not rate.epsilon:
        return 0.0
    variables = table.learning_episodes[0].episode.variables
    for numbers in ([v for name, v in variables.items() if "eps" in name.lower()], table.recording.literals):
        near = [value for value in numbers if 0 < value <= 1 and abs(value - rate.epsilon) < 2.5 * rate.error]
        if near:
            return float(f"{min(near, key=lambda value: abs(value - rate.epsilon)):.2g}")
    return min(float(f"{rate.epsilon:.1g}"), 1.0)


def _shown(choice: Choice, names: Names) -> str:
    values = ", ".join(number(q, 3) for q in choice.row)
    place = f"In episode {choice.episode:,}, {names.state(choice.observation)} had Q = [{values}]"
    return f"{place}, and it took {names.action(choice.action)}."


def _ties_to_first(choices: Sequence[Choice], table: ObservedTable, names: Names) -> Fault | None:
    """Most sound scripts break ties so. It is a fault only if it has kept Q from ever telling actions apart."""
    late = _latest(choices)
    ties = [choice for choice in late if choice.is_a_toss_up]
    is_long_enough = table.recording.episodes >= 100 or table.recording.steps >= 20_000
    if not is_long_enough or len(ties) < _FEWEST_CHOICES or len(ties) < 0.9 * len(late):
        return None
    share, by_luck = fmean(choice.action == 0 for choice in ties), 1 / len(ties[0].row)
    if share < by_luck + 0.3 * (1 - by_luck):
        return None
    example = next(choice for choice in choices if choice.is_a_toss_up and choice.action == 0)
    says = f"To the end Q is level wherever it goes, and {share:.0%} of those ties go to {names.action(0)}."
    return Fault("ties-to-first", example.episode, says, _shown(example, names))


def _takes_worst(choices: Sequence[Choice], table: ObservedTable, names: Names) -> Fault | None:
    """A fixed policy can look so, if the actions that it never takes stay at a higher Q."""
    varied = {observation for observation, actions in table.actions_taken.items() if len(actions) > 1}
    telling = _latest(
        [choice for choice in choices if choice.observation in varied and not choice.is_a_toss_up]
    )
    rate = _rate(telling, table)
    if len(telling) < _FEWEST_CHOICES / 2 or not rate or rate.epsilon < 1:
        return None
    worst = [choice for choice in telling if choice.row[choice.action] == min(choice.row)]
    by_luck = fmean(choice.row.count(min(choice.row)) / len(choice.row) for choice in telling)
    share = len(worst) / len(telling)
    if share < by_luck + 0.6 * (1 - by_luck):
        return None
    example = next(
        choice for choice in choices if choice.row[choice.action] == min(choice.row) < max(choice.row)
    )
    says = f"It took the action with the lowest Q in {share:.0%} of its late choices."
    return Fault("takes-worst", example.episode, says, _shown(example, names))


def _follows_own_policy(choices: Sequence[Choice], table: ObservedTable) -> bool:
    """Whether it has favourite actions that Q does not account for."""
    telling = _latest([choice for choice in choices if not choice.is_a_toss_up])
    if len(telling) < _FEWEST_FOR_AN_ESTIMATE:
        return False
    favourites: Counter[Key] = Counter()
    for (observation, _), count in table.visits.items():
        favourites[observation] = max(favourites[observation], count)
    is_steady = favourites.total() > 0.75 * table.visits.total()
    return is_steady and fmean(choice.is_greedy for choice in telling) < 0.62


def _is_optimistic(table: ObservedTable, zeros_suffice: bool) -> bool:
    """Whether Q starts above what it then learns, so that a greedy agent tries everything.

    Zeros do that where every step costs.
    """
    firsts: dict[int, tuple[float, float]] = {}
    for observed in reversed(table.learning_episodes):
        firsts |= observed.changes
    if not firsts or fmean(after < before for before, after in firsts.values()) < 0.7:
        return False
    return zeros_suffice or median(before for before, _ in firsts.values()) > 0


def _never_explores(choices: Sequence[Choice]) -> Fault | None:
    """If its ties always go to the first action, those count as greedy choices too."""
    if not all(choice.is_greedy for choice in choices):
        return None
    breaks_ties_by_luck = any(choice.action for choice in choices if choice.is_a_toss_up)
    telling = [choice for choice in choices if not (breaks_ties_by_luck and choice.is_a_toss_up)]
    if len(telling) < _FEWEST_CHOICES:
        return None
    says = "It always takes its best action so far, so one unlucky return can rule another out for good."
    return Fault(
        "never-explores", telling[0].episode, says, f"All {len(telling):,} choices seen were greedy."
    )


def _always_explores(choices: Sequence[Choice], table: ObservedTable) -> Fault | None:
    rates = [_rate(stage, table) for stage in _stages(choices)[1:]]
    late = rates[-1]
    if not late or any(rate.epsilon - rate.error < _NEARLY_RANDOM for rate in rates if rate):
        return None
    first = next(choice for choice in choices if not choice.is_greedy)
    says = "What it has learned hardly changes what it does."
    evidence = f"In the last third of its episodes, ε was still about {min(late.epsilon, 1):.1g}."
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
