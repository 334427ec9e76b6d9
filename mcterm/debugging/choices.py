"""A script's choices of action, each beside its own Q at the time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import isnan, sqrt
from statistics import fmean
from typing import NamedTuple

from mcterm.debugging.observed import ObservedTable, Row
from mcterm.debugging.probe.messages import Key

FEWEST_CHOICES = 200  # to say anything against it
FEWEST_FOR_AN_ESTIMATE = 60
NEARLY_RANDOM = 0.75  # as an ε
_MOST_FROM_AN_EPISODE = 300
_FEWEST_IN_THE_OPENING = 150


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


def rate_of(choices: Sequence[Choice], table: ObservedTable) -> Rate | None:
    """None from too few choices. Under a mask, only the actions ever taken in a state count."""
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
    if count < FEWEST_FOR_AN_ESTIMATE:
        return None
    return Rate(explored / chances, sqrt(max(explored, 1) * (1 - explored / count) + 1) / chances)


def stages_of(choices: Sequence[Choice]) -> list[Sequence[Choice]]:
    """The first twentieth or so, and then by thirds of the run: the last is the latest."""
    last = choices[-1].episode
    telling = [choice for choice in choices if not choice.is_a_toss_up]
    opening = telling[: max(len(telling) // 20, _FEWEST_IN_THE_OPENING)]
    thirds = [[c for c in telling if 3 * (c.episode - 1) // last == third] for third in range(3)]
    return [opening, *thirds]


def latest_of(choices: Sequence[Choice]) -> Sequence[Choice]:
    """Of the last half of the run, or as many more as it takes to have enough."""
    count = sum(2 * choice.episode > choices[-1].episode for choice in choices)
    return choices[-max(count, FEWEST_CHOICES) :]


def greediness(table: ObservedTable) -> float:
    """How well it explains the actions: 1 if they are always its best, and 0 if only by luck."""
    rate = rate_of(choices_of(table), table)
    return 1 - rate.epsilon if rate else 0.0


def breaks_ties_to_first(table: ObservedTable) -> bool:
    """As argmax does. Its exploring moves blur that, so it is enough to be well above luck."""
    ties = [choice for choice in choices_of(table) if len(choice.best) > 1 and choice.is_greedy]
    if len(ties) < FEWEST_FOR_AN_ESTIMATE:
        return False
    by_luck = fmean(1 / len(choice.best) for choice in ties)
    return fmean(choice.action == min(choice.best) for choice in ties) > (1 + by_luck) / 2


def is_named_for_epsilon(name: str) -> bool:
    lowered = name.lower()
    return ("eps" in lowered or "explor" in lowered) and "decay" not in lowered


def named_epsilons(table: ObservedTable) -> list[float]:
    variables = table.learning_episodes[0].episode.variables
    return [value for name, value in variables.items() if is_named_for_epsilon(name) and 0 <= value <= 1]
