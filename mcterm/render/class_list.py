"""What `grade` prints for several tables."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from rich.cells import cell_len
from rich.console import Console

from mcterm.render.grade_report import percent, warning_lines
from mcterm.render.palette import PRINTED, Line, hanging, paragraph
from mcterm.render.printout import optimum_name, print_lines
from mcterm.support.text import number, plural, printable
from mcterm.worlds.level import Level

Records = Sequence[dict[str, Any]]  # those of --json
Columns = dict[str, tuple[str, Callable[[Any], str]]]  # by heading: a record's key, and how to word its value


def print_class_list(console: Console, level: Level, records: Records) -> None:
    """Each file has a line, and what is in doubt comes after them all."""
    graded = [record for record in records if "error" not in record]
    gammas = sorted({record["gamma"] for record in graded})
    heading = [level.name]
    if len(gammas) == 1:
        heading.append(f"γ {gammas[0]:g}")
    if policy := _predicted(graded):
        heading.append(f"predicting {printable(policy)}")
    elif len(gammas) == 1:
        heading.append(f"{optimum_name(level)} {number(graded[0]['optimal_value'], 6)}")
    columns = _columns(graded, len(gammas) > 1)
    rows = [
        ["file", *columns],
        *([printable(record["file"]), *_cells(record, columns)] for record in records),
    ]
    print_lines(console, [[PRINTED(" · ".join(heading), bold=True)], *_aligned(rows, records, console.width)])
    print_lines(console, [[], *_remarks(records, console.width), *_footnotes(graded, records, console.width)])


def _predicted(graded: Records) -> str | None:
    """The policy that they all predict, if there is one. Its value then says nothing about any of them."""
    policies = {record["predicts"] for record in graded}
    return policies.pop() if len(policies) == 1 else None


def _reading_marks(graded: Records) -> dict[str, str]:
    """A footnote's mark for each way in which tables were read."""
    readings = dict.fromkeys(record["reading"] for record in graded)
    return {reading: f"({place})" for place, reading in enumerate(readings, 1)}


def _columns(graded: Records, gammas_differ: bool) -> Columns:
    marks = _reading_marks(graded)
    columns: Columns = {"read": ("reading", marks.__getitem__)}
    if gammas_differ:
        columns |= {"γ": ("gamma", number), "optimum": ("optimal_value", number)}
    if not _predicted(graded):
        columns |= {
            "value": ("greedy_value", number),
            "capped": ("capped_value", number),
            "arrives": ("arrival_chance", percent),
            "mistakes": ("mistake_count", "{:,}".format),
        }
    columns["error"] = ("rms_error", lambda error: number(error, 3))
    if _predicted(graded):
        columns["largest"] = ("largest_error", lambda error: number(error, 3))
    columns["passed"] = ("passed", lambda passed: "yes" if passed else "no")
    return {
        head: column
        for head, column in columns.items()
        if any(each[column[0]] is not None for each in graded)
    }


def _cells(record: dict[str, Any], columns: Columns) -> list[str]:
    return ["" if record.get(key) is None else worded(record[key]) for key, worded in columns.values()]


def _aligned(rows: list[list[str]], records: Records, width: int) -> list[Line]:
    """A name that is too long for its column has a line to itself, so that it is never cut."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    name_width = max(min(widths[0], width - 2 - sum(each + 2 for each in widths[1:])), len("file"))
    lines = []
    for record, (name, *cells) in zip([None, *records], rows, strict=True):
        is_heading = record is None
        if cell_len(name) > name_width:
            lines.append([PRINTED(name)])
            name = ""
        line = [PRINTED(name + " " * (name_width - cell_len(name)), bold=is_heading)]
        if record and "error" in record:
            line.append(PRINTED("  not graded", "warning"))
        else:
            figures = "".join(f"  {cell:>{each}}" for cell, each in zip(cells, widths[1:], strict=True))
            line.append(PRINTED(figures, bold=is_heading))
        if record and record.get("warnings"):
            line.append(PRINTED(" !", "warning", bold=True))
        lines.append(line)
    return lines


def _remarks(records: Records, width: int) -> list[Line]:
    lines: list[Line] = []
    for record in records:
        remarks = [f"Not graded: {record['error']}"] if "error" in record else record["warnings"]
        if remarks:
            lines.append([PRINTED(printable(record["file"]), bold=True)])
            lines += [line for remark in remarks for line in warning_lines(remark, width)]
    return [*lines, []] if lines else []


def _footnotes(graded: Records, records: Records, width: int) -> list[Line]:
    if not graded:
        return paragraph("None could be graded.", width, PRINTED)
    lines = []
    for reading, mark in _reading_marks(graded).items():
        lines += hanging(PRINTED(f"{mark} ", "faint"), reading, width, PRINTED, "faint")
    key, total = [], f"{len(graded):,} of {len(records):,} graded."
    if not _predicted(graded):
        key.append(f"Capped and arrives: within {plural(graded[0]['max_steps'], 'step')}.")
        total += f" Median value {number(median(record['greedy_value'] for record in graded))}."
    if any(record["rms_error"] is not None for record in graded):
        key.append("Error: RMS, against the exact values.")
    return [*lines, *paragraph(" ".join(key), width, PRINTED, "faint"), *paragraph(total, width, PRINTED)]
