"""A cell of a map, in a sentence or two."""

import numpy as np

from mcterm.render.picture import Picture
from mcterm.render.views import FEW_RETURNS, estimated_cells
from mcterm.support.arrays import members
from mcterm.support.text import number, plural, signed
from mcterm.worlds.level import Level

_ROLES = {
    "wall": "A wall.",
    "cliff": "A cliff. Stepping here pays {reward}, and sends the agent back to the start.",
    "pit": "A pit. Stepping here pays {reward}, and ends the episode.",
    "goal": "A goal. The step that reaches it pays {reward}, and ends the episode.",
    "start": "A start. Stepping here pays {reward}.",
    "floor": "Stepping here pays {reward}.",
    "fog": "Fog: all such cells look alike to the agent, and share one estimate. A step pays {reward}.",
}


def describe_tile(level: Level, cell: int) -> str:
    assert level.board
    terrain = level.board.terrain
    text = _ROLES[terrain.tile(cell).role].format(reward=signed(level.board.reward_at(cell)))
    if terrain.wind and (wind := terrain.wind[cell % terrain.width]):
        text += f" Wind blows it {plural(abs(wind), 'cell')} {'up' if wind > 0 else 'down'}."
    return text


def describe_cell(picture: Picture, cell: int, state: int | None) -> str:
    """The tile, and what the learner makes of it."""
    level = picture.level
    assert level.board
    text = f"{level.board.terrain.cell_name(cell)} {describe_tile(level, cell)}"
    if state is None or not picture.snapshot:
        return text
    shown = estimated_cells(picture, np.array([level.model.observations[state]]))
    assert shown.visits is not None and shown.returns is not None
    if not shown.greedy[0]:
        return f"{text} The agent has learned nothing here yet."
    best = " or ".join(level.actions[action] for action in members(shown.greedy[0]))
    if not shown.visits[0]:
        return f"{text} By the table that it was given, its best action here is {best}."
    doubt = " That is still a guess." if shown.returns[0] < FEW_RETURNS else ""
    return (
        f"{text} Its best action here is {best}, and from here it expects a return of "
        f"{number(shown.value[0], 3)}. It has learned from {plural(int(shown.visits[0]), 'visit')}.{doubt}"
    )
