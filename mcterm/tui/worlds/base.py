"""What the screens ask of the part of them that shows the world."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual.geometry import Region

from mcterm.game.rounds import Round
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.render.palette import Line
from mcterm.render.picture import Picture
from mcterm.tui.layout import Places
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level

Clicked = Callable[[], None]


class Scene(NamedTuple):
    """One frame of a run."""

    picture: Picture
    replay: Replay | None
    shows_loops: bool  # whether to mark where the greedy policy is trapped


class WorldView(ABC):
    """It owns the panels that show a level, and knows which place in them is selected."""

    match_actions: ClassVar[frozenset[str]]  # those of the match screen's actions that only some worlds have

    def __init__(self, clicked: Clicked | None) -> None:
        """If `clicked` is given, a click selects a place and then calls it."""
        self.selected: int | None = None
        self._focus = 0  # the place that the eye is on when nothing is selected
        self._clicked = clicked

    @property
    def focus(self) -> int:
        return self._focus if self.selected is None else self.selected

    def _click(self, place: int) -> None:
        if self._clicked:
            self.select(place)
            self._clicked()

    def select(self, place: int | None) -> None:
        self.selected = place

    @abstractmethod
    def move_selection(self, level: Level, way: str) -> None: ...

    @abstractmethod
    def follow(self) -> None:
        """Keep the focus in sight again, after the user has scrolled away."""

    @abstractmethod
    def next_speed(self) -> None:
        """Select the next of the states that share the focus."""

    @abstractmethod
    def zoom(self, steps: int) -> None: ...

    # Watching

    @abstractmethod
    def watch_panels(self) -> dict[str, Panel]: ...

    @abstractmethod
    def place_watch(self, level: Level, body: Region, details: bool) -> Places:
        """For its own panels and the screen's. `details` asks for the algorithm and the episode table."""

    @abstractmethod
    def draw_watch(self, scene: Scene) -> tuple[Line, int | None]:
        """Returns the legend, and the observation to inspect if the focus is on one."""

    # One side of a duel

    @property
    @abstractmethod
    def duel_panel(self) -> Panel: ...

    @abstractmethod
    def duel_height(self, level: Level, width: int, room: int, room_above_curve: int) -> int: ...

    def spare_corner(self, box: Region) -> Region | None:
        """A part of its duel panel that it leaves empty."""
        return None

    @abstractmethod
    def draw_duel(self, scene: Scene) -> Line:
        """Returns the legend."""

    # A match

    @property
    @abstractmethod
    def match_panel(self) -> Panel: ...

    @abstractmethod
    def split_for_match(self, level: Level, body: Region, screen_height: int) -> tuple[Region, Region]:
        """Its own place, and the rest."""

    @abstractmethod
    def draw_match(self, played: Round, hint: Snapshot | None) -> list[Line]:
        """Returns what to say while the round goes on."""

    # A glance

    @classmethod
    @abstractmethod
    def preview_height(cls, level: Level) -> int: ...

    @classmethod
    @abstractmethod
    def draw_preview(cls, panel: Panel, level: Level, snapshot: Snapshot | None) -> None: ...
