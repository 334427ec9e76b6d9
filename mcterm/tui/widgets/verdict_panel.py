"""What a user's script does and what is wrong with it, at as much length as there is room for."""

from collections.abc import Iterator

from mcterm.debugging.report import Report
from mcterm.render.debug_report import FAULT, finding_lines, hanging, verdict_mark
from mcterm.render.palette import Line, paragraph
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class VerdictPanel(Panel):
    ABOUT = "What mcterm makes of your script. Click, or press i, for the whole report."
    ROOM = Room(50, 7)

    def __init__(self) -> None:
        super().__init__(id="verdict", classes="framed")

    def show(self, report: Report, shown_fault: int | None) -> None:
        tellings = list(self._tellings(report, shown_fault))
        self.entitle("your script" if report.ending else "your script, so far", "i: the whole report")
        self.put(next((lines for lines in tellings if len(lines) <= self.room.height), tellings[-1]))

    def _tellings(self, report: Report, shown_fault: int | None) -> Iterator[list[Line]]:
        """The fullest first."""
        width, palette = self.room.width, self.palette
        does = paragraph(report.description, width, palette, "faint")
        findings = finding_lines(report, width, palette)
        notes = [line for note in report.notes for line in ([], *paragraph(note, width, palette, "warning"))]
        yield [*does, [], *findings, *notes]
        yield [*does, [], *findings]
        yield [*does, *findings]
        if not report.faults:
            glyph, style = verdict_mark(report)
            remark = paragraph(report.advice, width, palette)
            if report.notes:
                remark = paragraph(report.notes[0], width, palette, "warning")
            for words in (
                report.verdict,
                "No fault found." if report.is_cleared else "Its updates are unchecked.",
            ):
                verdict = hanging([palette(f"{glyph} ", style, True)], 2, words, width, palette, style, True)
                yield [*verdict, *does, *remark]
            yield [*verdict, *remark]
            yield [*verdict, *does]
            return
        titles = [
            hanging([palette(f"{FAULT} ", "bad", True)], 2, fault.title, width, palette, "bad", True)
            for fault in report.faults
        ]
        index = shown_fault or 0
        fault = report.faults[index]
        says = hanging([palette("  ")], 2, fault.says, width, palette)
        advice = hanging([palette("  → ", "accent")], 4, fault.advice, width, palette, "accent")
        for more in ([*says, *advice], advice if shown_fault is not None else says, []):
            lines = [
                line
                for each, title in enumerate(titles)
                for line in (title + more if each == index else title)
            ]
            yield [*does, *lines]
            yield lines

    async def on_click(self) -> None:
        await self.screen.run_action("report")
