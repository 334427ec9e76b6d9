"""Where a greedy policy goes from the start when nothing slips."""

from typing import NamedTuple

from mcterm.support.arrays import Ints, members
from mcterm.worlds.model import END, RESTART, Event, Model, Outcome


class Route(NamedTuple):
    moves: list[Outcome]
    loop_from: int | None = None  # the move at which it starts to repeat itself
    ends_in: int | None = None  # the cell in which the episode ends
    arrives: bool = False  # whether that is a goal


def greedy_route(model: Model, policy: Ints, limit: int = 2000) -> Route:
    """`policy` holds each observation's greedy actions as a mask.

    Where they tie, the route takes the first. A tie may be between equally good actions, or between
    untried ones, so what follows it is kept only if it reaches a goal.
    """
    start = state = int(model.starts[len(model.starts) // 2])
    moves: list[Outcome] = []
    met: dict[int, int] = {}  # the index of each state's move
    first_tie = None
    while state != END and state not in met and len(moves) < limit:
        action, *rivals = members(policy[model.observations[state]])
        if rivals and first_tie is None:
            first_tie = len(moves)
        met[state] = len(moves)
        outcome, state = _next_step(model, state, action, start, met)
        moves.append(outcome)

    arrived = state == END and model.event[outcome] == Event.ARRIVED
    if first_tie is not None and not arrived:
        return Route(moves[:first_tie])
    if state == END:
        return Route(moves, ends_in=int(model.where[outcome]), arrives=bool(arrived))
    return Route(moves, loop_from=None if model.is_random else met.get(state))


def _next_step(model: Model, state: int, action: int, start: int, met: dict[int, int]) -> tuple[Outcome, int]:
    """The likeliest outcome that leads somewhere new, and the state that it leads to.

    On ice the best move often faces a wall and relies on the slip.
    """
    chances = model.chance[state, action].tolist()
    leads_to = [
        start if following == RESTART else following for following in model.next[state, action].tolist()
    ]
    likeliest = sorted((k for k, chance in enumerate(chances) if chance), key=lambda k: -round(chances[k], 9))
    k = next((k for k in likeliest if leads_to[k] not in met), likeliest[0])
    return (state, action, k), leads_to[k]
