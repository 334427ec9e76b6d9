"""What a drawing can be asked. This one suits a level that has no picture."""

from typing import Any, ClassVar

from mcterm.analysis.route import Route
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.render.board import Overlay
from mcterm.render.palette import Line, Scale
from mcterm.render.picture import Picture
from mcterm.worlds.level import Level

Phrase = tuple[str, str]  # text, and the name of its style


class Drawing:
    world_view: ClassVar[str | None] = None  # a key of tui.worlds.WORLD_VIEWS
    how_to_play: ClassVar[str] = ""
    counts_wins: ClassVar[bool] = False  # whether an episode is best summed up as won, drawn or lost

    def __init__(self, level: Level) -> None:
        self.level = level

    def printed(self, picture: Picture, width: int, in_colour: bool) -> tuple[list[Line], Scale] | None:
        """The whole picture, for a command to print."""
        return None

    def figure(self, snapshot: Snapshot) -> tuple[Any, Any]:
        """A matplotlib figure of what was learned, and the empty axes in it for the learning curve."""
        from mcterm.render.heatmap import new_figure

        figure = new_figure(8, 4)
        return figure, figure.subplots()

    def happenings(self, event: int, slipped: bool) -> list[Phrase]:
        """What a move met with."""
        return []

    def suspense(self, replay: Replay) -> str:
        """What stands in for the last reward during the level's closing beats."""
        return "…"

    # On a board

    def add_route(self, overlay: Overlay, route: Route) -> None:
        """Mark the greedy route."""

    def add_choices(self, overlay: Overlay, state: int) -> None:
        """Mark where each of a player's moves would land, if that is not obvious."""

    def speed_text(self, state: int) -> str:
        """Two characters to draw with an agent that has a speed."""
        return ""

    def speed_phrase(self, state: int) -> str:
        return ""
