"""What a drawing can be asked. This one suits a level that has no picture."""

from typing import Any, ClassVar

from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.render.palette import Line, Palette
from mcterm.render.picture import Picture
from mcterm.worlds.level import Level

Phrase = tuple[str, str]  # text, and the name of its style


class Drawing:
    world_view: ClassVar[str | None] = None  # a key of tui.worlds.WORLD_VIEWS
    how_to_play: ClassVar[str] = ""
    has_drill: ClassVar[bool] = False  # whether its hard decisions can be practised one at a time

    def __init__(self, level: Level) -> None:
        self.level = level

    def printed(self, picture: Picture, width: int, palette: Palette) -> tuple[list[Line], Line] | None:
        """The whole picture and its legend, for a command to print."""
        return None

    def figure(self, snapshot: Snapshot) -> tuple[Any, Any]:
        """A matplotlib figure of what was learned, and the empty axes in it for the learning curve."""
        from mcterm.render.heatmap import new_figure

        figure = new_figure(8, 4)
        return figure, figure.subplots()

    def picture_key(self, palette: Palette) -> list[tuple[Line, str]]:
        """How to read its picture: a sample of each mark, and what that means."""
        return []

    def state_title(self, observation: int) -> str:
        return self.level.state_name(observation)

    def deed(self, action: int) -> str:
        """An action as something that the agent did."""
        return f"chose to {self.level.action_label(action)}"

    def happenings(self, event: int, slipped: bool) -> list[Phrase]:
        """What a move met with."""
        return []

    def suspense(self, replay: Replay) -> str:
        """What stands in for the last reward during the level's closing beats."""
        return "…"
