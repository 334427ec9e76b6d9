"""A level at a glance."""

from mcterm.learning.snapshot import Snapshot
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds import world_view_type
from mcterm.worlds.level import Level


class Preview(Panel):
    def show_level(self, level: Level | None, snapshot: Snapshot | None = None) -> None:
        if level and self.box:
            world_view_type(level).draw_preview(self, level, snapshot)
        else:
            self.put([])
