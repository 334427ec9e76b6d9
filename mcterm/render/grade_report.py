"""What `grade` prints for one table."""

from rich.console import Console
from rich.text import Text

from mcterm.analysis.grade import Errors, Grade
from mcterm.analysis.table import Holds
from mcterm.render.palette import PRINTED, Line, hanging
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
from mcterm.support.text import number, plural, printable

_LISTED = 10
_RUN = " Run: "


def print_grade(console: Console, grade: Grade) -> None:
    """A far better fit comes first, and then the board and the list are left out: they would mislead."""
    level, warnings = grade.level, grade.warnings
    if grade.command:
        lead, *warnings = warnings
        print_lines(console, [*warning_lines(lead, console.width), []])
    elif not grade.is_of_numbers:
        picture = Picture(level, exact=grade.optimal, graded=grade.graded, view=VIEWS["mistakes"])
        print_picture(console, picture)
    print_facts(console, f"{level.name} · γ {grade.optimal.gamma:g}", _facts(grade))
    if not grade.command:
        _print_worst(console, grade)
    if warnings:
        print_lines(console, [line for warning in warnings for line in warning_lines(warning, console.width)])


def warning_lines(text: str, width: int) -> list[Line]:
    """A command in it gets a line of its own, unbroken, so that it can be pasted."""
    reason, _, command = printable(text).partition(_RUN)
    lines = hanging(PRINTED("! ", "warning", bold=True), reason, width, PRINTED)
    if command:
        lines.append([PRINTED(f"  {command}", "accent", bold=True)])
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
    how_often = f"it {grade.level.arriving} {percent(grade.arrival_chance)} of the time"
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


def percent(chance: float) -> str:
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
