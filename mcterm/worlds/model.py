"""The finite model that every level becomes. The learner, the solver and the game all read it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Ints
from mcterm.support.errors import InputError
from mcterm.support.graph import UNREACHED, distances

END = -1
RESTART = -2
Outcome = tuple[int, int, int]  # state, action and k: an index into a model's arrays


class Event(IntEnum):
    MOVED = 0
    BUMPED = 1
    FELL = 2
    CRASHED = 3
    ARRIVED = 4
    PIT = 5


MISHAPS = (Event.FELL, Event.CRASHED, Event.PIT)


class Transitions(NamedTuple):
    """A model as Gymnasium publishes it. All but `start` are indexed [state, action, outcome]."""

    chance: Floats
    lands: Ints
    reward: Floats
    ends: Bools
    start: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Outcomes are indexed [state, action, k], unmerged, in a fixed order and padded with no chance.

    A state is the truth. Its observation is what the agent sees, and indexes Q: several states may share one.
    """

    observations: Ints  # [state]
    legal: Bools  # [observation, action]
    starts: Ints
    start_chance: Floats
    chance: Floats
    next: Ints  # a state, END or RESTART
    reward: Floats
    event: Ints
    where: Ints  # the cell entered; at Blackjack, the card drawn or the dealer's result
    slips: bool = False  # whether every outcome but the aimed one is a slip
    aimed: int = 0  # its k

    @property
    def state_count(self) -> int:
        return len(self.observations)

    @property
    def shares_observations(self) -> bool:
        return len(self.legal) < len(self.observations)

    @cached_property
    def possible(self) -> Bools:
        """Outcomes of legal actions that can happen."""
        return (self.chance > 0) & self.legal[self.observations][:, :, None]

    def edges(self, outcomes: Bools) -> tuple[Ints, Ints]:
        """The state-to-state moves among `outcomes`. Ends and restarts are left out."""
        moving = outcomes & (self.next >= 0)
        per_state = moving.reshape(self.state_count, -1).sum(axis=1)
        return np.repeat(np.arange(self.state_count, dtype=np.int32), per_state), self.next[moving]

    def reached_by(self, actions: Bools) -> Bools:
        """States that can be met from the start using only `actions`, indexed [state, action]."""
        tails, heads = self.edges(self.possible & actions[:, :, None])
        reached: Bools = distances(self.state_count, tails, heads, self.starts) != UNREACHED
        return reached

    @cached_property
    def reachable(self) -> Bools:
        return self.reached_by(self.legal[self.observations])

    @cached_property
    def reachable_observations(self) -> Bools:
        return np.bincount(self.observations[self.reachable], minlength=len(self.legal)) > 0

    @cached_property
    def steps_to_goal(self) -> Ints:
        """The fewest steps, with the best of luck, from each state to a goal; 0 where there is no way."""
        return self._steps_to(self._arrivals)

    @cached_property
    def steps_to_best_goal(self) -> Ints:
        """The same, to a goal that pays as much as any that can be reached."""
        best = self._best_arrivals
        return self.steps_to_goal if np.array_equal(best, self._arrivals) else self._steps_to(best)

    def chance_of_best_goal(self, steps: int) -> float:
        """That random actions reach one within so many steps. It takes a dense matrix of reachable states."""
        states = np.flatnonzero(self.reachable)
        count, leads_to = len(states), self.next[states]
        index = np.cumsum(self.reachable) - 1  # of each reachable state among `states`
        begins = np.bincount(index[self.starts], self.start_chance, count + 1)
        legal = self.legal[self.observations[states]]
        chance = np.where(self.possible[states], self.chance[states] / legal.sum(axis=1)[:, None, None], 0.0)

        moves = np.zeros((count + 1, count + 1))  # the last node is the goal, which is never left
        moving = (chance > 0) & (leads_to >= 0)
        np.add.at(moves, (np.nonzero(moving)[0], index[leads_to[moving]]), chance[moving])
        moves[:count] += np.outer(chance.sum(axis=(1, 2), where=leads_to == RESTART), begins)
        moves[:count, count] = chance.sum(axis=(1, 2), where=self._best_arrivals[states])
        moves[count, count] = 1
        return float((begins @ np.linalg.matrix_power(moves, steps))[count])

    @cached_property
    def _arrivals(self) -> Bools:
        arrivals: Bools = self.possible & (self.event == Event.ARRIVED)
        return arrivals

    @cached_property
    def _best_arrivals(self) -> Bools:
        most = self.reward[self._arrivals & self.reachable[:, None, None]].max(initial=-np.inf)
        best: Bools = self._arrivals & (self.reward >= most)
        return best

    def _steps_to(self, outcomes: Bools) -> Ints:
        tails, heads = self.edges(self.possible)
        last_states = np.flatnonzero(outcomes.reshape(self.state_count, -1).any(axis=1))
        return distances(self.state_count, heads, tails, last_states) + 1

    @property
    def route_length(self) -> int:
        """The fewest steps to a goal from the farthest start."""
        return int(self.steps_to_goal[self.starts].max())

    @cached_property
    def is_random(self) -> bool:
        """Whether any action has more than one outcome."""
        return bool((self.chance[..., 1:] > 0).any())

    @property
    def has_luck(self) -> bool:
        """Whether the same actions can give different episodes."""
        return self.is_random or len(self.starts) > 1

    @cached_property
    def has_pits(self) -> bool:
        return bool((self.event == Event.PIT).any())

    @cached_property
    def wandering_costs(self) -> bool:
        """Whether a step that does not end the episode can have a negative reward."""
        return bool((self.possible & (self.reward < 0) & (self.next != END)).any())

    @cached_property
    def _start_thresholds(self) -> Floats:
        return np.cumsum(self.start_chance)

    def start_for(self, luck: float) -> int:
        return int(self.starts[pick(self._start_thresholds, luck)])

    def outcome_for(self, state: int, action: int, luck: float) -> int:
        """By cumulative chance, so that two players with one `luck` in [0, 1) fare alike."""
        return pick(np.cumsum(self.chance[state, action]), luck)

    def step(self, state: int, action: int, luck: Random) -> tuple[tuple[int, int, int], int]:
        """An outcome drawn by chance, and the state that follows it, or END."""
        outcome = state, action, self.outcome_for(state, action, luck.random())
        following = int(self.next[outcome])
        if following == RESTART:
            following = self.start_for(luck.random())
        return outcome, following

    def is_a_slip(self, outcome: tuple[int, int, int]) -> bool:
        """One that changes nothing, such as a pedal that fails while coasting, does not count."""
        aimed = outcome[0], outcome[1], self.aimed
        went_astray = self.next[outcome] != self.next[aimed] or self.where[outcome] != self.where[aimed]
        return self.slips and bool(went_astray)


def pick(cumulative: Floats, luck: float) -> int:
    return int(np.searchsorted(cumulative, luck * cumulative[-1], side="right"))


def evenly(count: int) -> Floats:
    return np.full(count, 1 / count)


def check_size(states: int, actions: int, width: int) -> None:
    if actions > limits.ACTIONS:
        raise InputError(f"it has {actions:,} actions, and the limit is {limits.ACTIONS}.")
    if (outcomes := states * actions * width) > limits.OUTCOMES:
        raise InputError(f"its model has {outcomes:,} outcomes, and the limit is {limits.OUTCOMES:,}.")
