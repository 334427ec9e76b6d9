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
from mcterm.tui.workarounds import DrawsBeforePainting

_FEW_LINES = 10  # if more than so many change, it is quicker to send them whole than to find what differs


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

    def _size_updated(
        self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True
    ) -> bool:
        """Textual calls this as it lays out. Its Resize message comes only after a frame has been painted."""
        room = size.region.shrink(self.styles.gutter).size
        if room != self.room:
            self.room, self._drawn_in = room, None
            if isinstance(self.screen, DrawsBeforePainting):
                self.screen.is_out_of_date = True
        return super()._size_updated(size, virtual_size, container_size, layout)

    def on_hide(self) -> None:
        if not self.is_on_screen:  # it may have been shown again since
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

    def put(self, lines: list[Line], are_full_width: bool = False) -> None:
        """Measuring a board's lines would take as long as drawing them, so it says that they fit."""
        (width, height), palette = self.room, self.palette
        lines = [*lines[:height], *[[]] * (height - len(lines))]
        is_all_new = self._drawn_in is not palette or len(lines) != len(self.lines)
        if is_all_new:
            self._drawn_in, self._strips = palette, [Strip([])] * height
        changed = [y for y, line in enumerate(lines) if is_all_new or line != self.lines[y]]
        spans = []
        for y in changed:
            strip = Strip(lines[y], width if are_full_width and lines[y] else None)
            self._strips[y] = strip.adjust_cell_length(width, palette("").style)
            start, end = 0, width
            if not is_all_new and len(changed) <= _FEW_LINES:
                start, end = _changed_span(self.lines[y], lines[y], width)
            spans.append(Region(start, y, end - start, 1))
        self.lines = lines
        if spans:
            self.refresh(*spans)

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no frame to add, its lines go straight to the compositor: the usual way is half a frame."""
        if self.styles.gutter.width:
            return super().render_lines(crop)
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y >= len(self._strips) or self._drawn_in is None:
            return Strip.blank(self.room.width, self.palette("").style)
        return self._strips[y]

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
