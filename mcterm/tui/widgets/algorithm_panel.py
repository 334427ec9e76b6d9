"""The method's pseudocode, with the current line lit."""

from mcterm.learning.methods import Job, Pseudocode
from mcterm.learning.settings import Settings
from mcterm.live.replay import Replay
from mcterm.support.text import wrapped
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel

_IN_WORDS = {
    Job.PLAY: "mostly its best action",
    Job.RETURN: "add up the reward to come",
    Job.VISIT: "or else skip this step",
    Job.UPDATE: "move the estimate that way",
    Job.IMPROVE: "choose the best action anew",
}


class AlgorithmPanel(Panel):
    ABOUT = "The method as the textbook gives it. S is a cell and A an action. The lit line is happening now."

    def __init__(self) -> None:
        super().__init__(id="algorithm", classes="framed")
        self.heading = "the algorithm"

    @staticmethod
    def room_for(settings: Settings) -> Room:
        lines = len(settings.algorithm.pseudocode(settings)) + 2
        return Room(34, lines, most_height=lines)

    def show(self, settings: Settings, replay: Replay | None) -> None:
        palette, settings = self.palette, replay.trace.settings if replay else settings
        code = settings.algorithm.pseudocode(settings)
        if max(len(text) for _, text in code) >= self.room.width:
            code = _folded(code, self.room.width - 1)
        jobs, width = [job for job, _ in code], max(len(text) for _, text in code) + 2
        lit = jobs.index(replay.job) if replay and replay.job in jobs else -1
        has_words = self.room.width >= width + max(map(len, _IN_WORDS.values()))
        lines = []
        for index, (job, text) in enumerate(code):
            if index == lit:
                line = [palette.chip(f"▸{text}".ljust(width - 1), palette.floor), palette(" ")]
            else:
                line = [palette(f" {text}".ljust(width), "faint" if index > lit >= 0 else "text")]
            lines.append([*line, palette(_IN_WORDS.get(job, ""), "faint")] if has_words else line)
        if self.room.height >= len(code) + 2 and self.room.width >= 28 and not has_words and lit >= 0:
            lines += [[], [palette(f" {_IN_WORDS.get(jobs[lit], '')}", "faint")]]
        self.entitle(self.heading)
        self.put(
            lines[max(min(lit + 2, len(code)) - self.room.height, 0) :]
        )  # the line after the lit one shows


def _folded(code: Pseudocode, width: int) -> Pseudocode:
    """For a narrow panel: half the indent, and what still does not fit goes on to the next line."""
    lines = []
    for job, text in code:
        indent = " " * ((len(text) - len(text.lstrip())) // 2)
        first, *rest = wrapped(text.lstrip(), width - len(indent))
        lines += [(job, indent + first), *((Job.OTHER, f"{indent} {part}") for part in rest)]
    return lines
