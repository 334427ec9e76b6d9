"""The themes' colours, each with one meaning, and the styled lines that everything is drawn as."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from mcterm.render.colours import Colour, blend, ink_on
from mcterm.support.text import wrapped

Line = list[Segment]
# Text attributes, as bits. The last two apply only where there is no colour to do their job.
PLAIN, BOLD, UNDERLINE, DIM, REVERSE = 0, 1, 2, 4, 8
_QUIET_INKS = ("faint", "rule")


@dataclass(frozen=True, eq=False)
class Palette:
    """Its greys are all but neutral, so that a terminal with 256 colours keeps them apart."""

    ground: Colour
    bar: Colour  # behind the title and the footer
    floor: Colour  # a cell with nothing to show
    wall: Colour
    tile_ink: Colour
    quietness: float  # how far a ramp is moved towards the ground, so that it stays behind the agent
    text: Colour
    faint: Colour
    rule: Colour
    accent: Colour  # whatever can be operated, and the player
    agent: Colour  # the agent, and its path
    explore: Colour  # a random move
    slip: Colour  # ice, wind, and a move that they spoiled
    reward: Colour  # rewards, and the returns that are made of them
    good: Colour  # the best action, and the route that those make
    bad: Colour  # danger, and loss
    exact: Colour  # what the solver knows
    warning: Colour  # the coach's complaints
    side_a: Colour  # the two agents of a duel
    side_b: Colour
    in_colour: bool = True
    is_transparent: bool = False  # whether `ground` and `text` are left to the terminal

    def colour(self, name: str) -> Colour:
        colour: Colour = getattr(self, name)
        return colour

    def quietened(self, colours: Any) -> Any:
        return blend(colours, self.ground, self.quietness)

    def paint(self, ink: Colour, ground: Colour, attributes: int = PLAIN) -> Style:
        return _style(self, int(ink), int(ground), attributes)

    def __call__(self, text: str, name: str = "text", bold: bool = False) -> Segment:
        """Text in one of the named colours."""
        attributes = DIM if name in _QUIET_INKS else PLAIN
        return Segment(text, self.paint(self.colour(name), self.ground, BOLD if bold else attributes))

    def chip(self, text: str, ground: Colour) -> Segment:
        """Text on a patch of colour."""
        return Segment(text, self.paint(ink_on(ground), ground, BOLD | REVERSE))


@lru_cache(8192)
def _style(palette: Palette, ink: Colour, ground: Colour, attributes: int) -> Style:
    def colour(value: Colour, usual: Colour) -> Color:
        if not palette.in_colour or (palette.is_transparent and value == usual):
            return Color.default()
        return Color.from_rgb(*value.to_bytes(3))

    if palette.in_colour:
        attributes &= ~(DIM | REVERSE)
    names = {"bold": BOLD, "underline": UNDERLINE, "dim": DIM, "reverse": REVERSE}
    chosen: dict[str, Any] = {name: True for name, bit in names.items() if attributes & bit}
    return Style(color=colour(ink, palette.text), bgcolor=colour(ground, palette.ground), **chosen)


DARK = Palette(
    ground=0x111214,
    bar=0x222429,
    floor=0x2B2E35,
    wall=0x565B66,
    tile_ink=0xF2F5FA,
    quietness=0.46,
    text=0xDFE3EB,
    faint=0x9096A3,
    rule=0x41454F,
    accent=0x6CB8FF,
    agent=0xFFFFFF,
    explore=0xFF7AC8,
    slip=0xA8E6F5,
    reward=0xFFCF4A,
    good=0x6CF0B0,
    bad=0xFF7070,
    exact=0xC0A4FF,
    warning=0xFFA45C,
    side_a=0x48D0D8,
    side_b=0xF0906C,
)
LIGHT = Palette(
    ground=0xFBFBFB,
    bar=0xE7E7E9,
    floor=0xDFDFE2,
    wall=0x7A7F8A,
    tile_ink=0x16171A,
    quietness=0.5,
    text=0x212328,
    faint=0x5F6672,
    rule=0xB9BCC3,
    accent=0x0660C0,
    agent=0x1B1C20,
    explore=0xD01584,
    slip=0x0F86A8,
    reward=0xA86E00,
    good=0x00753C,
    bad=0xC62828,
    exact=0x6B3FD0,
    warning=0xB84A00,
    side_a=0x007C88,
    side_b=0xB8502C,
)
# For NO_COLOR, and for output that is piped.
MONOCHROME = replace(DARK, in_colour=False)
# For a terminal whose background is unknown: its inks read on both black and white.
PRINTED = replace(
    DARK,
    is_transparent=True,
    faint=0x808898,
    rule=0x808898,
    accent=0x2B8FD9,
    reward=0xE0A820,
    good=0x3CD690,
    bad=0xE5484D,
)


def width_of(line: Line) -> int:
    return sum(cell_len(segment.text) for segment in line)


def clipped(text: str, width: int) -> str:
    """The text if it fits. Otherwise as many whole words as do, and an ellipsis."""
    if cell_len(text) <= width:
        return text
    head = set_cell_size(text, max(width, 1))
    words = head.rpartition(" ")[0].rstrip(" ,:;.")
    return (words or set_cell_size(text, max(width - 1, 0))) + "…"


def plain(lines: list[Line]) -> str:
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def paragraph(text: str, width: int, palette: Palette, style: str = "text", bold: bool = False) -> list[Line]:
    return [[palette(line, style, bold)] for line in wrapped(text, width)]


def hanging(
    lead: Segment, text: str, width: int, palette: Palette, style: str = "text", bold: bool = False
) -> list[Line]:
    """A paragraph whose first line begins with `lead`, and whose others are set in as far."""
    indent = width_of([lead])
    lines = [[palette(" " * indent), palette(part, style, bold)] for part in wrapped(text, width - indent)]
    if lines:
        lines[0][0] = lead
    return lines
