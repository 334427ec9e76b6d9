"""Where a greedy policy goes from the start when nothing slips."""

from typing import NamedTuple

from mcterm.support.arrays import Ints
from mcterm.worlds.model import END, RESTART, Model


class Route(NamedTuple):
    moves: list[tuple[int, int]]  # state and action
    loop_from: int | None  # the move at which it starts to repeat itself


def greedy_route(model: Model, policy: Ints, limit: int = 2000) -> Route:
    """`policy` holds each row's greedy actions as a mask. The route stops where they tie."""
    start = state = int(model.starts[len(model.starts) // 2])
    moves: list[tuple[int, int]] = []
    met: dict[int, int] = {}
    while state != END and state not in met and len(moves) < limit:
        mask = int(policy[model.rows[state]])
        if mask & (mask - 1):
            break
        met[state], action = len(moves), mask.bit_length() - 1
        moves.append((state, action))
        chances, leads_to = model.chance[state, action].tolist(), model.next[state, action].tolist()
        likeliest = sorted(range(len(chances)), key=lambda k: -round(chances[k], 9))
        ahead = [start if leads_to[k] == RESTART else leads_to[k] for k in likeliest if chances[k]]
        # On ice the best move often faces a wall and relies on the slip, so follow a slip that leads on.
        state = next((following for following in ahead if following not in met), ahead[0])
    certain = state in met and model.chance.shape[2] == 1
    return Route(moves, met[state] if certain else None)
