"""What the screens ask of the widget that shows the world."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual.message import Message

from mcterm.game.match import Match
from mcterm.game.review import Mistake
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.live.tween import Tween
from mcterm.render.match_report import MatchReport
from mcterm.render.palette import Line
from mcterm.render.picture import Picture
from mcterm.render.views import View
from mcterm.tui.stage import Fit
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level


class Scene(NamedTuple):
    """One moment of a run."""

    picture: Picture
    replay: Replay | None = None
    shows_loops: bool = False  # whether to mark where the greedy policy is trapped


class WorldView(Panel):
    """A *place* is what a click selects: a cell of a map, or of a chart."""

    match_actions: ClassVar[frozenset[str]]  # those of the match screen's actions that only some worlds have
    match_report: ClassVar[type[MatchReport]]

    @dataclass
    class Pressed(Message):
        world: "WorldView"
        place: int
        is_a_drag: bool = False

    def __init__(self) -> None:
        super().__init__()
        self.selected: int | None = None
        self._followed = 0  # the place that the eye is on when nothing is selected
        self._tween = Tween()

    @property
    def place(self) -> int:
        return self._followed if self.selected is None else self.selected

    def select(self, place: int | None) -> None:
        self.selected = place

    def hold_place(self) -> None:
        """Select the place that it is following, unless one is selected."""
        self.selected = self.place

    def usual_state(self, level: Level) -> int:
        """The one to tell of when none is chosen."""
        return int(level.model.starts[0])

    def move_selection(self, level: Level, way: str) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        """Keep its place in sight again, after the user has scrolled away."""

    def next_speed(self) -> None:
        """Select the next of the states that share its place."""

    def zoom(self, inwards: bool) -> None:
        raise NotImplementedError

    def fit(self, level: Level, width: int, height: int) -> Fit:
        """How `show` would use that much room."""
        raise NotImplementedError

    def show(self, scene: Scene) -> None:
        raise NotImplementedError

    def show_frame(self, seconds: float) -> None:
        """Draw again only what moves between two calls of `show`. `seconds` is the weather's clock."""
        raise NotImplementedError

    def meaning_of(self, view: View) -> str:
        return view.meaning

    def legend(self, width: int) -> Line:
        """Of what was last shown."""
        raise NotImplementedError

    def state_at_place(self, level: Level, replay: Replay | None) -> int | None:
        """The state to inspect. None if no agent can stand there."""
        raise NotImplementedError

    def fit_round(self, level: Level, width: int, height: int) -> Fit:
        """How `show_round` would use that much room."""
        return self.fit(level, width, height)

    def show_round(self, match: Match, hint: Snapshot | None, tween: Tween) -> list[Line]:
        """Returns what to say while the round goes on."""
        raise NotImplementedError

    def show_mistake(self, mistake: Mistake) -> None:
        """The moment at which it was made, with the move chosen and the better one."""
        raise NotImplementedError
