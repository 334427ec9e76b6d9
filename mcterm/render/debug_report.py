"""What `debug` found, as styled lines for the terminal and the screen."""

from mcterm.debugging.faults import Fault
from mcterm.debugging.report import Report
from mcterm.render.palette import Line, Palette, hanging, paragraph

FAULT, SOUND, UNCHECKED = "✗", "✓", "?"
_WIDEST = 100


def verdict_lines(words: str, report: Report, width: int, palette: Palette) -> list[Line]:
    """Of a script with no fault: marked as sound, or as unchecked."""
    glyph, style = (SOUND, "good") if report.is_cleared else (UNCHECKED, "warning")
    return hanging(palette(f"{glyph} ", style, True), words, width, palette, style, True)


def title_lines(fault: Fault, width: int, palette: Palette) -> list[Line]:
    return hanging(palette(f"{FAULT} ", "bad", True), fault.title, width, palette, "bad", True)


def detail_lines(text: str, width: int, palette: Palette, style: str = "text") -> list[Line]:
    """Set in under a title or a verdict."""
    return hanging(palette("  "), text, width, palette, style)


def advice_lines(fault: Fault, width: int, palette: Palette) -> list[Line]:
    return hanging(palette("  → ", "accent"), fault.advice, width, palette, "accent")


def _fault_lines(fault: Fault, width: int, palette: Palette) -> list[Line]:
    lines = title_lines(fault, width, palette)
    if len(fault.title) + len(fault.code) + 4 <= width:
        lines[-1].append(palette(f"  {fault.code}", "faint"))
    lines += detail_lines(fault.says, width, palette)
    lines += detail_lines(fault.evidence, width, palette, "reward")
    return lines + advice_lines(fault, width, palette)


def finding_lines(report: Report, width: int, palette: Palette) -> list[Line]:
    """Each fault, or else the verdict and the outlook."""
    if not report.faults:
        return verdict_lines(report.verdict, report, width, palette) + detail_lines(
            report.outlook, width, palette
        )
    lines: list[Line] = []
    for fault in report.faults:
        if lines:
            lines.append([])
        lines += _fault_lines(fault, width, palette)
    return lines


def report_lines(report: Report, width: int, palette: Palette) -> list[Line]:
    width = min(width, _WIDEST)
    indent = max(len(name) for name, _ in report.facts) + 2
    lines = []
    for name, value in report.facts:
        lines += hanging(palette(name.ljust(indent), "faint"), value, width, palette)
    lines += [[], *finding_lines(report, width, palette)]
    for note in report.notes:
        lines += [[], *paragraph(note, width, palette, "warning")]
    return lines
