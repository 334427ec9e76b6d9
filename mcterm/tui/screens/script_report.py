"""The whole report on a user's script, and then what the script has printed."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from mcterm.debugging.report import Report
from mcterm.render.debug_report import report_lines
from mcterm.support.text import printable
from mcterm.tui.theme import as_text, palette_of

_WIDEST, _FRAME_WIDTH = 78, 8


class ScriptReport(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,i,q,enter,space", "app.pop_screen")]

    def __init__(self, name: str, report: Report, output: Iterable[str]) -> None:
        super().__init__()
        self._title, self._report, self._output = f"{name} · {report.level}", report, list(output)
        self._findings = Static()

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = Text(self._title), "↓ scrolls · esc closes"
            yield self._findings
            if self._output:
                yield Static(Text("\nWhat it printed"), classes="section")
                yield Static(Text("\n".join(map(printable, self._output))))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_resize())

    def on_resize(self) -> None:
        width = max(min(self.app.size.width, _WIDEST) - _FRAME_WIDTH, 30)
        self._findings.update(as_text(report_lines(self._report, width, palette_of(self.app))))
