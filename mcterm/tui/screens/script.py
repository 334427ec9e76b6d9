"""Watching a user's own script learn, with what is wrong with it."""

from collections.abc import Sequence
from typing import ClassVar

from mcterm.debugging.report import Report
from mcterm.debugging.script_level import ScriptLevel
from mcterm.debugging.script_run import ScriptRun
from mcterm.live.script_session import ScriptSession
from mcterm.render.debug_report import report_lines
from mcterm.render.palette import Line, Palette
from mcterm.render.script_commentary import script_commentary
from mcterm.support.text import printable
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.live_keys import PACE_KEYS
from mcterm.tui.screens.notice import Notice
from mcterm.tui.screens.observing import LOOKING_KEYS, ObservingScreen
from mcterm.tui.widgets.verdict_panel import VerdictPanel

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 4.0, 30.0  # between reports on a script that is still running


class ScriptScreen(ObservingScreen):
    ABOUT = (
        "This is your script's own agent, played back with the Q values that it really had. Each update is "
        "shown beside the textbook's. Its first episodes are all here, and after those a sample."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Your script": [
            key("f", "fault", "f", "See a fault happen", "see the fault"),
            key("i,enter", "report", "i", "The whole report, and its output", "report"),
            key("t", "skip", "t", "To the end of its run", "to the end"),
            key("r", "rewind", "r", "From the start again", "again"),
        ],
        "Play it": [
            *(binding for binding in PACE_KEYS if binding.key not in ("t", "B")),
            key("B", "first_update", "B", "To its first update", "update"),
        ],
        "Look closer": LOOKING_KEYS,
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)
    session: ScriptSession

    def __init__(self, name: str, run: ScriptRun, report: Report, world: ScriptLevel) -> None:
        self.verdict = VerdictPanel()
        super().__init__(ScriptSession(report, world), self.verdict, VerdictPanel.ROOM)
        self.algorithm.heading = "the textbook's way"
        self._script_name, self._run = name, run
        self._shown_fault: int | None = None

    @property
    def detail(self) -> str:
        return self._script_name

    def on_mount(self) -> None:
        self._await_report(_FIRST_WAIT_SECONDS)

    def _await_report(self, seconds: float) -> None:
        def next_report() -> Report:
            self._run.wait(seconds)
            return self._run.report()

        def adopt(report: Report) -> None:
            if report.diagnosis.recording.environment == self.session.report.diagnosis.recording.environment:
                self.session.adopt(report)
                self._shown_fault = None
                self._await_report(min(2 * seconds, _LONGEST_WAIT_SECONDS))

        if not self.session.report.ending:
            self.later(next_report, adopt)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {"fault": bool(self.session.report.faults), "skip": not self.session.is_waiting}
        return applies.get(action, super().check_action(action, parameters))

    def foremost_keys(self) -> Sequence[str]:
        if self.session.is_waiting:
            return "see the fault", "report", "again", "view", "cell"
        if self.session.paused:
            return "see the fault", "report", "go on", "step", "back", "to the end", "view", "cell"
        return "see the fault", "report", "pause", "step", "to the end", "view", "again"

    def draw(self) -> None:
        super().draw()
        if self.verdict.room:
            self.verdict.show(self.session.report, self._shown_fault)

    def caption_lines(self) -> list[Line]:
        return script_commentary(self.session, self.message(), self.palette, *self.caption.room)

    def action_fault(self) -> None:
        """Each in turn."""
        faults = self.session.report.faults
        self._shown_fault = 0 if self._shown_fault is None else (self._shown_fault + 1) % len(faults)
        fault = faults[self._shown_fault]
        self.session.show_evidence(fault)
        self.clear_messages()
        self.action_deselect()
        if fault.step is None:
            self.say(fault.evidence or fault.says, "bad", 20)

    def action_report(self) -> None:
        report, output = self.session.report, list(self._run.process.output)

        def lines(width: int, palette: Palette) -> list[Line]:
            printed = [[], [palette("What it printed", "accent", True)]] if output else []
            return [
                *report_lines(report, width, palette),
                *printed,
                *([palette(printable(line))] for line in output),
            ]

        self.app.push_screen(Notice(f"{self._script_name} · {report.level}", lines))

    def action_skip(self) -> None:
        self.clear_messages()
        self.action_turbo()

    def action_rewind(self) -> None:
        self.session.rewind()
        self.session.turbo = False
        self.clear_messages()
        self.action_resume()
