"""The method's pseudocode, with the current line lit."""

from rich.segment import Segment

from mcterm.learning.settings import Settings
from mcterm.live.replay import Replay
from mcterm.render.palette import GOLD, chip
from mcterm.tui.widgets.panel import Panel


class AlgorithmPanel(Panel):
    def show(self, settings: Settings, replay: Replay | None) -> None:
        settings = replay.trace.settings if replay else settings
        code = settings.algorithm.pseudocode(settings)
        jobs = [job for job, _ in code]
        lit = jobs.index(replay.job) if replay and replay.job in jobs else -1
        lines = []
        for index, (_, text) in enumerate(code):
            if index == lit:
                lines.append([Segment(f"▸{text} ", chip(GOLD))])
            else:
                lines.append([self.palette(f" {text}", "faint" if index > lit >= 0 else "text")])
        if self.box.height > len(code):
            self.put([self.heading("algorithm"), *lines])
        else:  # scrolled, so that the line after the lit one shows
            self.put(lines[max(min(lit + 2, len(code)) - self.box.height, 0) :])
