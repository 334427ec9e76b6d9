"""What `grade` prints: one table's report, or a class list."""

from collections.abc import Sequence
from statistics import median_low
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mcterm.analysis.grade import Errors, Grade
from mcterm.analysis.table import Holds
from mcterm.render.palette import PRINTED, Line, paragraph
from mcterm.render.picture import Picture
from mcterm.render.printout import (
    new_table,
    optimum_name,
    print_facts,
    print_lines,
    print_picture,
    value_text,
)
from mcterm.render.views import VIEWS
from mcterm.support.text import number, plural, printable, wrapped
from mcterm.worlds.level import Level

_LISTED = 10
_MOST_FILES_NAMED = 3
_RUN = " Run: "


def print_grade(console: Console, grade: Grade) -> None:
    """A far better fit comes first, and then the board and the list are left out: they would mislead."""
    level, warnings = grade.level, grade.warnings
    if grade.command:
        lead, *warnings = warnings
        print_lines(console, [*_warning(lead, console.width), []])
    elif not grade.is_of_numbers:
        picture = Picture(level, exact=grade.optimal, graded=grade.graded, view=VIEWS["mistakes"])
        print_picture(console, picture)
    print_facts(console, f"{level.name} · γ {grade.optimal.gamma:g}", _facts(grade))
    if not grade.command:
        _print_worst(console, grade)
    if warnings:
        print_lines(console, [line for warning in warnings for line in _warning(warning, console.width)])


def _warning(text: str, width: int, indent: str = "") -> list[Line]:
    """A command in it gets a line of its own, unbroken, so that it can be pasted."""
    reason, _, command = printable(text).partition(_RUN)
    first, *rest = wrapped(reason, width - 2 - len(indent))
    lines = [[PRINTED(f"{indent}! ", "warning", bold=True), PRINTED(first)]]
    lines += [[PRINTED(f"{indent}  {line}")] for line in rest]
    if command:
        lines.append([PRINTED(f"{indent}  {command}", "accent", bold=True)])
    return lines


def _facts(grade: Grade) -> list[tuple[str, str]]:
    level, holds = grade.level, grade.table.holds
    facts = [("read as", grade.reading)]
    if grade.is_of_numbers:
        facts.append(_error_fact(grade))
    if grade.predicts:
        return [*facts, ("that policy's value", value_text(grade.graded)), _capped_fact(grade)]
    subjects = {Holds.Q: "greedy policy", Holds.POLICY: "its policy", Holds.VALUES: "greedy on its values"}
    states = int(level.model.reachable_observations.sum())
    facts += [
        (subjects[holds], value_text(grade.graded)),
        (optimum_name(level), value_text(grade.optimal)),
        _capped_fact(grade),
        ("mistakes", f"{len(grade.costliest):,} of {plural(states, 'state')}"),
    ]
    if holds is Holds.Q:
        facts.append(_error_fact(grade))
    return facts


def _capped_fact(grade: Grade) -> tuple[str, str]:
    starts = len(grade.level.model.starts)
    how_often = f"it {grade.level.arriving} {_percent(grade.arrival_chance)} of the time"
    text = f"{number(grade.capped_value, 6)}; {how_often}"
    if 0 < grade.arriving_starts < starts:
        text += f", from {grade.arriving_starts:,} of {starts:,} starts"
    return f"within {plural(grade.max_steps, 'step')}", text


def _error_fact(grade: Grade) -> tuple[str, str]:
    name = "error of Q" if grade.table.holds is Holds.Q else "error of V"
    truth = f"the values of {printable(grade.predicts)}" if grade.predicts else "the optimal values"
    if grade.errors is None:
        return name, f"none to give: {truth} are not finite"
    return name, f"RMS {number(grade.errors.rms)}, largest {number(grade.errors.largest)}, against {truth}"


def _percent(chance: float) -> str:
    """Only what is certain, or impossible, is shown as such."""
    if 1e-9 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1 - 1e-9:
        return ">99.9%"
    return f"{chance:.1%}".replace(".0%", "%")


def _print_worst(console: Console, grade: Grade) -> None:
    if grade.is_of_numbers:
        if grade.errors and grade.errors.worst:
            _print_estimates(console, grade.errors)
    elif grade.costliest:
        table, listed = new_table("costliest", "takes", "better", "loses", ""), grade.costliest[:_LISTED]
        for observation, mistake in zip(listed, grade.mistakes_at(listed), strict=True):
            cells = grade.level.state_name(observation), mistake.action, mistake.best, number(mistake.cost)
            table.add_row(*map(Text, cells), "on its route" if mistake.on_route else "")
        console.print(table)


def _print_estimates(console: Console, errors: Errors) -> None:
    table = new_table("furthest out", "it has", "exact")
    for estimate in errors.worst:
        place = " ".join(filter(None, [estimate.state_name, estimate.action]))
        table.add_row(*map(Text, (place, number(estimate.given), number(estimate.exact))))
    console.print(table)


def print_class_list(console: Console, level: Level, records: Sequence[dict[str, Any]]) -> None:
    """`records` are those of `--json`. Each file has a line, and what is in doubt comes after them all."""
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


def _predicted(graded: Sequence[dict[str, Any]]) -> str | None:
    """The policy that they all predict, if there is one. Its value then says nothing about any of them."""
    policies = {record["predicts"] for record in graded}
    return policies.pop() if len(policies) == 1 else None


def _columns(graded: Sequence[dict[str, Any]], gammas_differ: bool) -> dict[str, tuple[str, Any]]:
    """By heading: the key, and how to word it."""
    columns: dict[str, tuple[str, Any]] = {"holds": ("holds", lambda holds: holds.replace("q", "Q"))}
    if gammas_differ:
        columns |= {"γ": ("gamma", number), "optimum": ("optimal_value", number)}
    if not _predicted(graded):
        columns |= {
            "value": ("greedy_value", number),
            "capped": ("capped_value", number),
            "arrives": ("arrival_chance", _percent),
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


def _cells(record: dict[str, Any], columns: dict[str, tuple[str, Any]]) -> list[str]:
    return ["" if record.get(key) is None else worded(record[key]) for key, worded in columns.values()]


def _aligned(rows: list[list[str]], records: Sequence[dict[str, Any]], width: int) -> list[Line]:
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


def _remarks(records: Sequence[dict[str, Any]], width: int) -> list[Line]:
    lines: list[Line] = []
    for record in records:
        remarks = [record["error"]] if "error" in record else record["warnings"]
        if remarks:
            lines.append([PRINTED(printable(record["file"]), bold=True)])
            lines += [line for remark in remarks for line in _warning(remark, width)]
    return [*lines, []] if lines else []


def _footnotes(graded: Sequence[dict[str, Any]], records: Sequence[dict[str, Any]], width: int) -> list[Line]:
    if not graded:
        return paragraph("None could be graded.", width, PRINTED)
    readings: dict[str, list[str]] = {}
    for record in graded:
        readings.setdefault(record["reading"], []).append(record["file"])
    lines = []
    for reading, files in readings.items():
        names = ", ".join(files) if len(files) <= _MOST_FILES_NAMED else plural(len(files), "table")
        lines += paragraph(printable(f"{names} read as {reading}."), width, PRINTED, "faint")
    key, total = [], f"{len(graded):,} of {len(records):,} graded."
    if not _predicted(graded):
        key.append(f"Capped and arrives: within {plural(graded[0]['max_steps'], 'step')}.")
        total += f" Median value {number(median_low(record['greedy_value'] for record in graded))}."
    if any(record["rms_error"] is not None for record in graded):
        key.append("Error: RMS, against the exact values.")
    return [*lines, *paragraph(" ".join(key), width, PRINTED, "faint"), *paragraph(total, width, PRINTED)]
