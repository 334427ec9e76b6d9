"""What a user's script does and what is wrong with it, at as much length as there is room for."""

from collections.abc import Iterator

from mcterm.debugging.report import Report
from mcterm.render.debug_report import advice_lines, detail_lines, finding_lines, title_lines, verdict_lines
from mcterm.render.palette import Line, paragraph
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class VerdictPanel(Panel):
    ABOUT = "What mcterm makes of your script. Click, or press i, for the whole report."
    ROOM = Room(50, 7)

    def __init__(self) -> None:
        super().__init__(id="verdict", classes="framed")

    def show(self, report: Report, shown_fault: int | None) -> None:
        versions = list(self._versions(report, shown_fault))
        self.entitle("your script" if report.ending else "your script, so far", "i: the whole report")
        self.put(next((lines for lines in versions if len(lines) <= self.room.height), versions[-1]))

    def _versions(self, report: Report, shown_fault: int | None) -> Iterator[list[Line]]:
        """The fullest first."""
        width, palette = self.room.width, self.palette
        does = paragraph(report.description, width, palette, "faint")
        findings = finding_lines(report, width, palette)
        notes = [line for note in report.notes for line in ([], *paragraph(note, width, palette, "warning"))]
        yield [*does, [], *findings, *notes]
        yield [*does, [], *findings]
        yield [*does, *findings]
        if report.faults:
            yield from self._brief_faults(report, shown_fault, does)
        else:
            yield from self._brief_verdicts(report, does)

    def _brief_verdicts(self, report: Report, does: list[Line]) -> Iterator[list[Line]]:
        width, palette = self.room.width, self.palette
        remark = paragraph(report.advice, width, palette)
        if report.notes:
            remark = paragraph(report.notes[0], width, palette, "warning")
        yield [*verdict_lines(report.verdict, report, width, palette), *does, *remark]
        few_words = "No fault found." if report.is_cleared else "Its updates are unchecked."
        verdict = verdict_lines(few_words, report, width, palette)
        yield [*verdict, *does, *remark]
        yield [*verdict, *remark]
        yield [*verdict, *does]

    def _brief_faults(
        self, report: Report, shown_fault: int | None, does: list[Line]
    ) -> Iterator[list[Line]]:
        """Every title, with more of the fault that the board shows, or else of the first."""
        width, palette, index = self.room.width, self.palette, shown_fault or 0
        fault = report.faults[index]
        says, advice = detail_lines(fault.says, width, palette), advice_lines(fault, width, palette)
        for more in ([*says, *advice], says if shown_fault is None else advice, []):
            lines = []
            for place, each in enumerate(report.faults):
                lines += title_lines(each, width, palette)
                if place == index:
                    lines += more
            yield [*does, *lines]
            yield lines

    async def on_click(self) -> None:
        await self.screen.run_action("report")
