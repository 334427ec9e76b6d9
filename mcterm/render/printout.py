"""What the commands print: in colour on a terminal, and as plain text when piped."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from rich.console import Console
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.solution import Solution
from mcterm.learning.settings import assignments
from mcterm.render.colours import CATEGORIES
from mcterm.render.curve import Series, draw_curve
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import MONOCHROME, PRINTED, Line, paragraph, plain
from mcterm.render.picture import Picture
from mcterm.support.text import number, plural, printable, wrapped
from mcterm.worlds.level import Level

if TYPE_CHECKING:
    from mcterm.analysis.compare import Comparison, Interval


def _in_colour(console: Console) -> bool:
    return console.is_terminal and not console.no_color and console.color_system is not None


def print_lines(console: Console, lines: list[Line]) -> None:
    if _in_colour(console):
        console.print(Segments([part for line in lines for part in (*line, Segment.line())]), crop=False)
    else:
        console.file.write(plain(lines) + "\n")


def print_picture(console: Console, picture: Picture) -> None:
    palette = PRINTED if _in_colour(console) else MONOCHROME
    if drawn := drawing_of(picture.level).printed(picture, console.width, palette):
        lines, legend = drawn
        title = palette(picture.view.title(picture) + " ", "accent", bold=True)
        print_lines(console, [*lines, [title, *legend]] if palette.in_colour else lines)


def print_facts(console: Console, heading: str, facts: Iterable[tuple[str, str]]) -> None:
    rows = list(facts)
    width = max(len(name) for name, _ in rows)
    lines = []
    for name, value in rows:
        parts = [value]
        if console.is_terminal and width + 2 + len(value) > console.width:
            parts = wrapped(value, max(console.width - width - 2, 20))
        for place, part in enumerate(parts):
            lines.append([PRINTED(f"{'' if place else name:<{width}}  ", "faint"), PRINTED(part)])
    print_lines(console, [[PRINTED(heading, bold=True)], *lines])


def value_text(solution: Solution) -> str:
    never = " (it may never reach an end)" if len(solution.loop) or np.isinf(solution.value) else ""
    return number(solution.value, 6) + never


def optimum_name(level: Level) -> str:
    return "optimum for an agent that can see" if level.has_fog else "optimum"


def print_table_run(console: Console, evaluation: Evaluation, name: str) -> None:
    """Of an agent that has only been given a table."""
    level = evaluation.snapshot.level
    solutions = ("greedy policy", evaluation.greedy), (optimum_name(level), evaluation.optimal)
    facts = [("table", name), *((label, value_text(solution)) for label, solution in solutions if solution)]
    print_facts(console, f"{level.name} · γ {evaluation.snapshot.settings.gamma:g}", facts)


def print_run(console: Console, evaluation: Evaluation, extra: Iterable[tuple[str, str]] = ()) -> None:
    snapshot = evaluation.snapshot
    level, settings, history = snapshot.level, snapshot.settings, snapshot.history
    cut = f", {int(history.total('truncated')):,} cut off" if history.total("truncated") else ""
    facts = [
        ("settings", settings.brief),
        (
            "learned from",
            f"{plural(snapshot.episodes, 'episode')}, {plural(int(history.total('steps')), 'step')}{cut}",
        ),
    ]
    if settings.policy:
        facts.append(("estimated value", number(snapshot.start_value(), 6)))
        if evaluation.target:
            facts.append(("exact value", value_text(evaluation.target)))
    elif evaluation.greedy:
        facts.append(("greedy policy", value_text(evaluation.greedy)))
    if evaluation.optimal:
        facts.append((optimum_name(level), value_text(evaluation.optimal)))
    if evaluation.target and evaluation.target.epsilon and not settings.policy:
        facts.append((f"best ε-greedy at ε {evaluation.target.epsilon:g}", value_text(evaluation.target)))
        if evaluation.aim:
            facts.append(("its route, with no exploring", value_text(evaluation.aim)))
    print_facts(console, f"{level.name} · {settings.title}", [*facts, *extra])


def new_table(*heads: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for head in heads:
        table.add_column(head, overflow="fold")
    return table


def _interval_text(interval: "Interval") -> str:
    margin = interval.high - interval.middle
    if margin <= 1e-12 * abs(interval.middle):
        return number(interval.middle)
    return f"{number(interval.middle)} ± {number(margin, 2)}"


def print_comparison(console: Console, comparison: "Comparison") -> None:
    from mcterm.analysis.compare import mean_interval

    errors = comparison.logarithmic
    table = new_table("settings", "last error" if errors else "late return", "greedy value", "median", "lost")
    series, lost = [], 0
    for index, group in enumerate(comparison.groups):
        colour, band = int(CATEGORIES[index % len(CATEGORIES)]), group.band(comparison.curve)
        series.append(Series(group.episodes, band.middle, colour, band.low, band.high, str(index + 1)))
        values = np.array(
            [-np.inf if run["greedy_value"] is None else run["greedy_value"] for run in group.runs]
        )
        finite = values[np.isfinite(values)]
        lost += len(values) - len(finite)
        late = group.curves[:, -1] if errors else np.array([run["mean_return"] for run in group.runs])
        table.add_row(
            Text.assemble((f"{index + 1} ━ ", PRINTED.paint(colour, PRINTED.ground)), group.name),
            _interval_text(mean_interval(late)),
            _interval_text(mean_interval(finite)) if len(finite) else "",
            number(np.quantile(values, 0.5, method="lower")),
            f"{len(values) - len(finite)} of {len(values)}",
        )
    plot = draw_curve(series, min(console.width, 100), 15, PRINTED, log_episodes=errors, log_values=errors)
    print_lines(console, [[PRINTED(f"{comparison.level.name}: {comparison.caption}", bold=True)], *plot])
    console.print(table)
    print_lines(console, _comparison_settings(comparison, console.width))
    footnotes = ["±: 95% interval."]
    if not errors:
        footnotes[0] += " Late return: the mean over the last quarter."
    if lost:
        footnotes.append("A lost run has no finite greedy value: it counts in the median, not in the mean.")
    print_lines(console, [[PRINTED(footnote, "faint")] for footnote in footnotes])


def _comparison_settings(comparison: "Comparison", width: int) -> list[Line]:
    """Any difference between the runs beyond the one that was asked for, and what they share."""
    lines = []
    if any(group.needs for group in comparison.groups):
        lines.append([PRINTED("They also differ in what a method cannot work without:", bold=True)])
        for index, group in enumerate(comparison.groups):
            lines.append([PRINTED(f"{index + 1}   {assignments(group.needs)}")])
    shared = printable(f"Shared: {assignments(comparison.shared)}")
    return lines + paragraph(shared, width, PRINTED, "faint")
