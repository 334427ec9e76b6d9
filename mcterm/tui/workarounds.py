"""Faults of Textual 8.2, mended."""

from textual import events
from textual.command import CommandList, CommandPalette
from textual.screen import Screen

# The kitty keyboard protocol names the keypad's keys apart from the ones with the same characters.
_KEYPAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
    "equal": ("equals_sign", "="),
    "kp_begin": ("5", "5"),
}


def plain_key(event: events.Key) -> events.Key:
    """A key of the keypad as its twin on the main keyboard."""
    return events.Key(*_KEYPAD[event.key]) if event.key in _KEYPAD else event


class SafePalette(CommandPalette):
    """Textual's own raises KeyError if it is paged before its list has been laid out."""

    def _action_command_list(self, action: str) -> None:
        if self.query_one(CommandList).scrollable_content_region:
            super()._action_command_list(action)


class DrawsBeforePainting(Screen[None]):
    """Textual paints a new layout before it tells the widgets their sizes, so theirs would flash blank."""

    is_out_of_date = False

    def redraw(self) -> None:
        raise NotImplementedError

    def apply_breakpoints_early(self) -> None:
        """From `compose`. Textual waits for a first layout, and then styles and lays out everything again."""
        axes = self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS
        for length, breakpoints in zip(self.app.size, axes, strict=True):
            self.add_class(*self._get_breakpoint_classes(length, breakpoints or []), update=False)

    def _compositor_refresh(self) -> None:
        if self.is_out_of_date:
            self.is_out_of_date = False
            self.redraw()
        super()._compositor_refresh()
