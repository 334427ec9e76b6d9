"""Skill apart from luck: what each move gave up against the best one, in exact expected return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcterm.analysis.solution import Solution
from mcterm.game.rounds import Round

_NEAR_TIE = 0.25  # of what a middling action would give up


@dataclass
class Mistake:
    """A choice that gave up value, with the round and the move, from 1, in which it was first made."""

    round: Round
    move: int
    state: int
    action: int
    better: int
    cost: float  # each time
    times: int = 0


class Review(NamedTuple):
    mistakes: list[Mistake]  # costliest first
    cost: float  # in all, discounted to the start of each round as the return is
    moves: int

    @property
    def wrong_moves(self) -> int:
        return sum(mistake.times for mistake in self.mistakes)

    @property
    def accuracy(self) -> float | None:
        """The share of moves that gave up nothing."""
        return 1 - self.wrong_moves / self.moves if self.moves else None


def review(rounds: Sequence[Round], optimal: Solution, of_rival: bool = False) -> Review:
    """It judges the action that was chosen, even where a random one was taken in its place."""
    mistakes: dict[tuple[int, int], Mistake] = {}
    total, moves = 0.0, 0
    for played in rounds:
        side = played.rival if of_rival else played.you
        moves += len(side.moves)
        for t, move in enumerate(side.moves):
            choice = move.state, move.chosen
            if choice not in mistakes:
                better = int(optimal.state_q[move.state].argmax())
                mistakes[choice] = Mistake(played, t + 1, *choice, better, _cost(optimal, *choice))
            mistakes[choice].times += 1
            if mistakes[choice].cost:
                total += optimal.gamma**t * mistakes[choice].cost
    costly = [mistake for mistake in mistakes.values() if mistake.cost]
    return Review(sorted(costly, key=lambda mistake: -mistake.cost), total, moves)


def _cost(optimal: Solution, state: int, action: int) -> float:
    """What choosing the action gives up.

    Under ε the choice counts only when it is not replaced. Routes of one length then differ a little, by
    what a random move would bump into. Nobody could see that, so it is forgiven.
    """
    cost = optimal.cost(state, action)
    if not (cost and optimal.epsilon):
        return cost
    q = optimal.state_q[state]
    if cost < _NEAR_TIE * (q.max() - np.median(q[np.isfinite(q)])):
        return 0.0
    return (1 - optimal.epsilon) * cost
