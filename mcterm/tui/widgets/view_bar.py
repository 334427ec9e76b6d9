"""The line above a world: a tab for each view, and the legend of the one that is showing."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Tab, Tabs

from mcterm.render.palette import Line, width_of
from mcterm.render.views import VIEWS
from mcterm.tui.widgets.panel import Panel


class Legend(Panel):
    ABOUT = "The colour scale. It fits the cells that rest on five returns or more. Red is far below it."


class ViewBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        tabs = [Tab(name, id=name) for name in VIEWS]
        for tab, view in zip(tabs, VIEWS.values(), strict=True):
            tab.tooltip = Text(view.meaning)
        self.tabs, self.legend = Tabs(*tabs), Legend(id="legend")
        self.tabs.can_focus = False
        self.tabs.styles.width = sum(len(name) + 2 for name in VIEWS)

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield self.legend

    @property
    def legend_width(self) -> int:
        return self.legend.room.width - 1

    def show(self, legend: Line) -> None:
        spare = self.legend.room.width - width_of(legend)
        self.legend.put([[self.legend.palette(" " * spare), *legend]] if spare >= 0 else [])
