"""Skill apart from luck: what each move gave up against the best one, in exact expected return."""

from collections import Counter
from typing import NamedTuple

from mcterm.analysis.solution import Solution
from mcterm.game.match import Match
from mcterm.worlds.referee import Move


class Mistake(NamedTuple):
    move: int  # the first time it was made, counting from 1
    state: int
    action: int
    better: int
    cost: float  # each time
    times: int


class Review(NamedTuple):
    mistakes: list[Mistake]  # costliest first
    cost: float  # in all, discounted to the start as the return is


def review(moves: list[Move], optimal: Solution) -> Review:
    choices = [(move.state, move.action) for move in moves]
    mistakes = []
    for (state, action), times in Counter(choices).items():
        if cost := optimal.cost(state, action):
            first, better = choices.index((state, action)) + 1, int(optimal.state_q[state].argmax())
            mistakes.append(Mistake(first, state, action, better, cost, times))
    costs = {(mistake.state, mistake.action): mistake.cost for mistake in mistakes}
    total = sum(optimal.gamma**t * costs[choice] for t, choice in enumerate(choices) if choice in costs)
    return Review(sorted(mistakes, key=lambda mistake: -mistake.cost), total)


def accuracies(match: Match, optimal: Solution | None) -> list[float | None]:
    """For you and the rival: the share of moves, in finished rounds, that gave up nothing."""
    shares: list[float | None] = []
    for sides in ([each.you for each in match.played], [each.rival for each in match.played]):
        moves = [move for side in sides for move in side.moves]
        mistakes = sum(mistake.times for mistake in review(moves, optimal).mistakes) if optimal else 0
        shares.append(1 - mistakes / len(moves) if moves and optimal else None)
    return shares
