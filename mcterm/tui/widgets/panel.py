"""The one kind of widget that the screens are made of: a box of ready-styled lines."""

from rich.cells import cell_len, set_cell_size
from textual.color import TRANSPARENT
from textual.filter import NoColor
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from mcterm.render.palette import Line, Palette, width_of
from mcterm.tui.theme import palette_of

_NO_COLOR = NoColor()


class Panel(Widget):
    """Nothing in it is parsed as markup, and only the lines that change are drawn again."""

    class Changed(Message):
        """Something that only this panel knows of calls for the screen to be drawn again."""

    def __init__(self) -> None:
        super().__init__()
        self.box = Region()
        self.lines: list[Line] = []

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def place(self, box: Region) -> None:
        box = box if box.width > 0 and box.height > 0 else Region()
        if box != self.box:
            self.box, self.lines = box, []
            self.styles.offset, self.styles.width, self.styles.height = box.offset, box.width, box.height

    def put(self, lines: list[Line]) -> None:
        padding = [self.palette("")]  # styled, so that a change of theme is a change of line
        lines = [line or padding for line in lines[: self.box.height]]
        lines += [padding] * (self.box.height - len(lines))
        changed = [y for y, line in enumerate(lines) if y >= len(self.lines) or line != self.lines[y]]
        self.lines = lines
        if changed:
            self.refresh(*(Region(0, y, self.box.width, 1) for y in changed))

    def changed(self) -> None:
        self.post_message(self.Changed())

    def render_lines(self, crop: Region) -> list[Strip]:
        """Straight to the compositor. A panel has no border or padding, and the usual way is half a frame."""
        strips = [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]
        return (
            [strip.apply_filter(_NO_COLOR, TRANSPARENT) for strip in strips] if self.app.no_color else strips
        )

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else []
        return Strip(line).adjust_cell_length(self.size.width, self.palette.style())

    def heading(self, text: str, *more: Line) -> Line:
        line = [self.palette(text, "accent", bold=True), *(part for extra in more for part in extra)]
        return [*line, self.palette(" " + "─" * (self.box.width - width_of(line) - 1), "rule")]

    def apart(self, left: Line, right: Line) -> Line:
        """One line with a part at each end. The left one gives way."""
        room = max(self.box.width - width_of(right), 0)
        return [*Strip(left).adjust_cell_length(room, self.palette.style()), *right]


def clipped(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"
