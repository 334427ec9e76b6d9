"""A row of notches that takes a click, a drag or the wheel."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from mcterm.render.palette import clipped
from mcterm.tui.glossary import TERMS
from mcterm.tui.widgets.panel import Panel

_LABEL_WIDTH, _VALUE_WIDTH = 12, 5


class Slider(Panel):
    @dataclass
    class Moved(Message):
        """Sent when the button is let go, so that a whole drag is one change of a setting."""

        slider: "Slider"
        notch: int

    @dataclass
    class Nudged(Message):
        slider: "Slider"
        up: bool

    def __init__(self, name: str, label: str, notches: Sequence[tuple[str, str]]) -> None:
        """Each notch is its value's text, and what that value does."""
        super().__init__(id=name)
        self._label, self._notches = label, notches
        self._shown = 0, "", ""
        self.is_chosen = False  # by the keyboard, from among several
        self._dragged_to: int | None = None

    @property
    def _track(self) -> range:
        return range(_LABEL_WIDTH, max(self.room.width - _VALUE_WIDTH, _LABEL_WIDTH + 2))

    def show(self, notch: int, text: str, effect: str) -> None:
        """The value may lie between notches."""
        self._shown = notch, text, effect
        if self._dragged_to is not None:
            notch, (text, effect) = self._dragged_to, self._notches[self._dragged_to]
        palette, length = self.palette, min(len(self._track), self.room.width - _LABEL_WIDTH - len(text) - 1)
        knob = round(notch / max(len(self._notches) - 1, 1) * (length - 1))
        track = [
            palette("━" * knob, "accent"),
            palette("●", "accent"),
            palette("─" * (length - knob - 1), "rule"),
        ]
        line = [
            palette(self._label.ljust(_LABEL_WIDTH), "accent" if self.is_chosen else "text", self.is_chosen),
            *track,
            palette(text.rjust(self.room.width - _LABEL_WIDTH - length), bold=True),
        ]
        self.put([line, [palette("  " + clipped(effect, self.room.width - 2), "faint")]])

    def explain(self, x: int, y: int) -> str:
        return f"{self._label}: {TERMS.get(self._label, '')} Click, drag or scroll to change it."

    def _notch_at(self, x: int) -> int:
        share = (x - self._track.start) / (len(self._track) - 1)
        return round(min(max(share, 0), 1) * (len(self._notches) - 1))

    def _drag_to(self, notch: int | None) -> None:
        self._dragged_to = notch
        self.show(*self._shown)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._track.start - 1 <= event.x <= self._track.stop:
            self.capture_mouse()
            self._drag_to(self._notch_at(event.x))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragged_to is not None:
            self._drag_to(self._notch_at(event.x))

    def on_mouse_up(self) -> None:
        if self._dragged_to is not None:
            self.post_message(self.Moved(self, self._dragged_to))
            self.release_mouse()

    def on_mouse_release(self) -> None:
        self._drag_to(None)

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Nudged(self, up=True))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Nudged(self, up=False))


class ChoiceList(Slider):
    """A slider's stand-in for values that are names: a line for each, so that all can be seen at once."""

    def on_mount(self) -> None:
        self.styles.height = len(self._notches)

    def show(self, notch: int, text: str, effect: str) -> None:
        lines = [[self.palette(f"○ {name}")] for name, _ in self._notches]
        lines[notch] = [self.palette(f"● {text}", "accent", bold=True)]
        self.put(lines)

    def explain(self, x: int, y: int) -> str:
        return "Click a line to choose it."

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.prevent_default()  # the slider's own, which starts a drag
        self.post_message(self.Moved(self, min(event.y, len(self._notches) - 1)))
