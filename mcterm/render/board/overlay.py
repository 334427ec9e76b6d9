"""What is drawn over a board's tiles, in terms of cells. Colours are the names of a palette's."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mcterm.worlds.model import Event


class Link(NamedTuple):
    """One stretch of a path."""

    source: int
    target: int
    colour: str
    fade: float = 0.0  # from 0 to 1, with age
    is_straight: bool = False  # as against going across and then up or down, as a walker in the wind does


class Mark(NamedTuple):
    """It always has a glyph, so that colour is never the only signal."""

    glyph: str  # in place of the cell's arrow
    colour: str
    is_chip: bool = False  # on a patch of the colour, as against written in it
    label: str = ""  # said in place of the glyph where there is room, with the tile outlined


class Signpost(NamedTuple):
    """A label for a move, drawn over everything."""

    cell: int
    heading: tuple[int, int]  # down and right: the side of the cell that it stands on, or (0, 0) for on it
    text: str
    colour: str


class Stride(NamedTuple):
    """The move that an actor is making, or has just made."""

    source: int
    target: int  # the cell that it enters or runs into
    heading: tuple[int, int]  # down and right: the way that it meant to go
    event: int = Event.MOVED
    slipped: bool = False


class Actor(NamedTuple):
    colour: str
    glyph: str  # where there is no room, or no colour, for its figure
    cell: int  # where it is once its stride is over
    stride: Stride | None = None
    speed: tuple[int, int] | None = None  # of a car, in cells down and right
    side: int = 0  # −1 or 1: it stands aside, to share its cell
    shows_speed: bool = True  # as a line to where that would take it


@dataclass
class Overlay:
    route: list[Link] = field(default_factory=list)
    trail: list[Link] = field(default_factory=list)
    fresh_trail: list[Link] = field(default_factory=list)  # drawn once the strides are over
    marks: dict[int, Mark] = field(default_factory=dict)  # by cell
    choices: dict[int, Mark] = field(default_factory=dict)  # by cell: where a player's moves land
    signposts: list[Signpost] = field(default_factory=list)
    actors: list[Actor] = field(default_factory=list)
    states: dict[int, int] = field(default_factory=dict)  # by cell: the speed to show, on a racetrack
    selected: int | None = None
