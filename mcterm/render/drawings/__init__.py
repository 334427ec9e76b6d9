"""The table of drawings. A level names its own, and several kinds of level may share one."""

from mcterm.render.drawings.base import Drawing
from mcterm.render.drawings.blackjack import BlackjackDrawing
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.drawings.racetrack import RacetrackDrawing
from mcterm.worlds.level import Level

DRAWINGS: dict[str | None, type[Drawing]] = {
    None: Drawing,
    "board": BoardDrawing,
    "racetrack": RacetrackDrawing,
    "blackjack": BlackjackDrawing,
}


def drawing_of(level: Level) -> Drawing:
    return DRAWINGS[level.drawing](level)


def board_drawing_of(level: Level) -> BoardDrawing:
    """For a level that is known to have a board."""
    drawing = drawing_of(level)
    assert isinstance(drawing, BoardDrawing)
    return drawing
