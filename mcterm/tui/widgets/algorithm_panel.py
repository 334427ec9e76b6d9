"""The method's pseudocode, with the current line lit."""

from rich.segment import Segment

from mcterm.learning.settings import Settings
from mcterm.live.replay import Replay
from mcterm.render.palette import GOLD, chip
from mcterm.render.pseudocode import current_job, listing
from mcterm.tui.widgets.panel import Panel


class AlgorithmPanel(Panel):
    def show(self, settings: Settings, replay: Replay | None) -> None:
        lines = listing(replay.episode.settings if replay else settings)
        jobs = [job for job, _ in lines]
        lit = jobs.index(current_job(replay)) if replay and current_job(replay) in jobs else -1
        headed = self.box.height > len(lines)
        first = min(max(lit + 2 - self.box.height, 0), max(len(lines) - self.box.height, 0))
        drawn = [
            [
                Segment(f"▸{text} ", chip(GOLD))
                if index == lit
                else self.palette(f" {text}", "faint" if index > lit >= 0 else "text")
            ]
            for index, (_, text) in enumerate(lines)
        ]
        self.put([self.heading("algorithm")] * headed + drawn[first:])
