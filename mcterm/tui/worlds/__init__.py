"""How the app shows each family of level. A drawing names its own."""

from mcterm.render.drawings import drawing_of
from mcterm.tui.worlds.base import Clicked, WorldView
from mcterm.tui.worlds.board import BoardWorld
from mcterm.tui.worlds.cards import CardsWorld
from mcterm.worlds.level import Level

WORLD_VIEWS: dict[str | None, type[WorldView]] = {"board": BoardWorld, "cards": CardsWorld}


def world_view_type(level: Level) -> type[WorldView]:
    """`sources.require_drawing` has refused any level that has none."""
    return WORLD_VIEWS[drawing_of(level).world_view]


def world_view(level: Level, clicked: Clicked | None = None) -> WorldView:
    return world_view_type(level)(clicked)
