"""How the app shows each family of level. A drawing names its own."""

from mcterm.render.drawings import drawing_of
from mcterm.tui.worlds.base import WorldView
from mcterm.tui.worlds.board import BoardView
from mcterm.tui.worlds.cards import CardsView
from mcterm.worlds.level import Level

WORLD_VIEWS: dict[str | None, type[WorldView]] = {"board": BoardView, "cards": CardsView}


def world_view(level: Level) -> WorldView:
    """`sources.require_drawing` has refused any level that has none."""
    return WORLD_VIEWS[drawing_of(level).world_view]()
