"""The picker's list. It draws only the rows in sight, however many files there are."""

from collections.abc import Container, Mapping

from rich.cells import set_cell_size
from rich.segment import Segment
from textual import events

from mcterm.game.library import Entry, Summary
from mcterm.render.palette import GOLD, Line, chip
from mcterm.support.text import printable
from mcterm.tui.widgets.panel import Panel, clipped


class EntryList(Panel):
    def __init__(self, sections: Mapping[str, list[Entry]]) -> None:
        super().__init__()
        self._rows: list[Entry | str] = []
        for title, entries in sections.items():
            self._rows += [title, *entries] if entries else []
        self._places = [index for index, row in enumerate(self._rows) if isinstance(row, Entry)]
        self._choice = self._first = 0

    @property
    def chosen(self) -> Entry:
        row = self._rows[self._places[self._choice]]
        assert isinstance(row, Entry)
        return row

    @property
    def in_sight(self) -> list[Entry]:
        return [
            row for row in self._rows[self._first : self._first + self.box.height] if isinstance(row, Entry)
        ]

    def move(self, rows: int) -> None:
        wraps = abs(rows) == 1
        place, count = self._choice + rows, len(self._places)
        self._choice = place % count if wraps else min(max(place, 0), count - 1)
        self.changed()

    def show(self, summaries: Mapping[Entry, Summary], won: Container[str]) -> None:
        here, height = self._places[self._choice], self.box.height
        self._first = max(min(max(self._first, here + 3 - height), here - 1, len(self._rows) - height), 0)
        lines = [self._line(row, summaries, won) for row in self._rows[self._first : self._first + height]]
        if (below := len(self._rows) - self._first - height) > 0:
            lines[-1:] = [[self.palette(f"  ↓ {below + 1:,} more", "faint")]]
        self.put(lines)

    def _line(self, row: Entry | str, summaries: Mapping[Entry, Summary], won: Container[str]) -> Line:
        if not isinstance(row, Entry):
            return self.heading(row)
        found, room = summaries.get(row), self.box.width - 4
        badge = " "
        if found and found.problem:
            badge = "✖"
        elif found and found.fingerprint in won:
            badge = "★"
        label = set_cell_size(clipped(printable(row.label), room), room)
        if row == self.chosen:
            return [Segment(f"▸ {label}{badge} ", chip(GOLD))]
        return [self.palette(f"  {label}"), self.palette(badge, "bad" if badge == "✖" else "gold")]

    def on_click(self, event: events.Click) -> None:
        if (index := self._first + event.y) in self._places:
            self._choice = self._places.index(index)
            self.changed()
            if event.chain > 1:
                self.app.simulate_key("enter")

    def on_mouse_scroll_down(self) -> None:
        self.move(2)

    def on_mouse_scroll_up(self) -> None:
        self.move(-2)
