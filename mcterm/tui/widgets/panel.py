"""The widget that boards, charts and curves are drawn in: a box of ready-styled lines."""

from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from mcterm.render.palette import Line, Palette, clipped, plain, width_of
from mcterm.support.text import printable
from mcterm.tui.glossary import explanation_at
from mcterm.tui.theme import palette_of


class Panel(Widget):
    """Nothing in it is parsed as markup, and only what changes is drawn again."""

    ABOUT: ClassVar[str] = ""  # shown on hovering, where no term is under the pointer

    class Changed(Message):
        """Something that only this panel knows of calls for the screen to be drawn again."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.room = Size()  # inside its frame; none while it is hidden
        self.lines: list[Line] = []
        self._strips: list[Strip] = []
        self._titles = "", ""
        self._dismissed = ""
        self._drawn_in: Palette | None = None

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def on_resize(self) -> None:
        self.room, self._drawn_in = self.size, None
        self.changed()

    def on_hide(self) -> None:
        self.room = Size()

    def changed(self) -> None:
        self.post_message(self.Changed())

    def entitle(self, title: str, subtitle: str = "") -> None:
        """On its frame."""
        room = self.room.width - 2
        titles = clipped(printable(title), room), subtitle if len(subtitle) <= room else ""
        if titles != self._titles:
            self._titles = titles
            self.border_title, self.border_subtitle = (Text(text) if text else None for text in titles)

    def put(self, lines: list[Line]) -> None:
        (width, height), palette = self.room, self.palette
        lines = [*lines[:height], *[[]] * (height - len(lines))]
        if self._drawn_in is not palette or len(lines) != len(self.lines):
            self._drawn_in, self.lines = palette, lines
            self._strips = [self._strip(line) for line in lines]
            self.refresh()
            return
        dirty = []
        for y, (old, new) in enumerate(zip(self.lines, lines, strict=True)):
            if old is not new and old != new:
                self._strips[y] = self._strip(new)
                start, end = _changed_span(old, new, width)
                dirty.append(Region(start, y, end - start, 1))
        self.lines = lines
        if dirty:
            self.refresh(*dirty)

    def _strip(self, line: Line) -> Strip:
        return Strip(line).adjust_cell_length(self.room.width, self.palette("").style)

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no frame to add, its lines go straight to the compositor: the usual way is half a frame."""
        if self.styles.gutter.width:
            return super().render_lines(crop)
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        width, blank = self.size.width, self.palette("").style
        if y >= len(self._strips):
            return Strip.blank(width, blank)
        return self._strips[y].adjust_cell_length(width, blank)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        explanation = self._explanation_under(event)
        is_wanted = explanation and explanation != self._dismissed and not event.button
        self.tooltip = Text(explanation) if is_wanted else None

    @on(events.MouseDown)
    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _dismiss_explanation(self, event: events.MouseEvent) -> None:
        """It would cover the result of using the very thing that it explains."""
        self._dismissed, self.tooltip = self._explanation_under(event), None

    def on_leave(self) -> None:
        self._dismissed = ""

    def _explanation_under(self, event: events.MouseEvent) -> str:
        place = event.get_content_offset(self)
        return self.explain(*place) if place is not None else self.ABOUT

    def explain(self, x: int, y: int) -> str:
        """What is at this place."""
        return explanation_at(plain(self.lines[y : y + 1]), x) or self.ABOUT


def _changed_span(old: Line, new: Line, width: int) -> tuple[int, int]:
    """The columns outside which two lines are the same."""
    same_start = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    start = width_of(new[:same_start])
    if width_of(old) != width_of(new):
        return start, width
    pairs = zip(reversed(old), reversed(new), strict=False)
    same_end = next((index for index, (a, b) in enumerate(pairs) if a != b), 0)
    return start, width_of(new[: len(new) - same_end])
