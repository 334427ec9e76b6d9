"""What `debug` found, as styled lines for the terminal and the screen."""

from mcterm.debugging.faults import Fault
from mcterm.debugging.report import Report
from mcterm.render.palette import Line, Palette, paragraph
from mcterm.support.text import wrapped

FAULT, SOUND, UNCHECKED = "✗", "✓", "?"
_WIDEST = 100


def verdict_mark(report: Report) -> tuple[str, str]:
    """A glyph, and the name of its colour."""
    if report.faults:
        return FAULT, "bad"
    return (SOUND, "good") if report.is_cleared else (UNCHECKED, "warning")


def hanging(
    lead: Line, indent: int, text: str, width: int, palette: Palette, style: str = "text", bold: bool = False
) -> list[Line]:
    """A paragraph that is set in by `indent` cells, which `lead` fills on its first line."""
    lines = [[palette(" " * indent), palette(part, style, bold)] for part in wrapped(text, width - indent)]
    return [[*lead, lines[0][1]], *lines[1:]] if lines else []


def fault_lines(fault: Fault, width: int, palette: Palette) -> list[Line]:
    lines = hanging([palette(f"{FAULT} ", "bad", True)], 2, fault.title, width, palette, "bad", True)
    if len(fault.title) + len(fault.code) + 4 <= width:
        lines[-1].append(palette(f"  {fault.code}", "faint"))
    for text, style in ((fault.says, "text"), (fault.evidence, "reward")):
        lines += hanging([palette("  ")], 2, text, width, palette, style)
    return lines + hanging([palette("  → ", "accent")], 4, fault.advice, width, palette, "accent")


def finding_lines(report: Report, width: int, palette: Palette) -> list[Line]:
    """Each fault, or else the verdict and the outlook."""
    if not report.faults:
        glyph, style = verdict_mark(report)
        lines = hanging([palette(f"{glyph} ", style, True)], 2, report.verdict, width, palette, style, True)
        return lines + hanging([palette("  ")], 2, report.outlook, width, palette)
    return [line for fault in report.faults for line in ([], *fault_lines(fault, width, palette))][1:]


def report_lines(report: Report, width: int, palette: Palette) -> list[Line]:
    width = min(width, _WIDEST)
    indent = max(len(name) for name, _ in report.facts) + 2
    lines = []
    for name, value in report.facts:
        lines += hanging([palette(name.ljust(indent), "faint")], indent, value, width, palette)
    lines += [[], *finding_lines(report, width, palette)]
    for note in report.notes:
        lines += [[], *paragraph(note, width, palette, "warning")]
    return lines
