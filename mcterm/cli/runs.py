"""Commands that make or report on runs: train, show, export and compare."""

from typing import TYPE_CHECKING, Any

import click

from mcterm.cli import options
from mcterm.cli.output import check_target, console, note, print_json, progress_bar
from mcterm.support import limits
from mcterm.support.errors import SettingError, nearest
from mcterm.support.files import as_path, write_bytes

if TYPE_CHECKING:
    from mcterm.analysis.evaluation import Evaluation
    from mcterm.learning.agent import Agent


def _evaluation(agent: "Agent", exact: bool) -> "Evaluation | None":
    from mcterm.analysis.evaluation import evaluate_run

    if agent.level.model.state_count > limits.EXACT_BY_DEFAULT_STATES and not exact:
        note(f"Exact values are left out above {limits.EXACT_BY_DEFAULT_STATES:,} states. Add --exact.")
        return None
    evaluation = evaluate_run(agent)
    note(evaluation.statement)
    return evaluation


def _or_bare(evaluation: "Evaluation | None", agent: "Agent") -> "Evaluation":
    from mcterm.analysis.evaluation import Evaluation

    return evaluation or Evaluation(agent.snapshot())


def _note_findings(evaluation: "Evaluation") -> None:
    """Only the first fix is given: it answers the cause, and the other findings are its symptoms."""
    from mcterm.analysis.coach import findings

    found = findings(evaluation, ended=True)
    cause = next((finding for finding in found if finding.fix), None)
    for finding in found:
        if finding is cause and finding.fix:
            note(f"{finding.message} {finding.fix.advice}")
        else:
            note(finding.message)


@click.command()
@click.argument("source")
@options.setting_flags()
@options.stable_flag
@click.option("--save", metavar="PATH", help="Save the run here.")
@options.force_flag
@options.exact_flag
@options.json_flag
@options.map_flags
def train(
    source: str,
    until_stable: int | None,
    save: str | None,
    force: bool,
    exact: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Learn without the screen."""
    from mcterm.analysis.evaluation import summary
    from mcterm.cli.training import prepare_save, run_and_keep
    from mcterm.learning.sources import open_run, opening_notes
    from mcterm.render.printout import print_run

    agent, episodes = open_run(source, given)
    note(*opening_notes(agent.snapshot()))
    target = as_path(save) if save is not None else None
    if target:
        prepare_save(target, agent, force)
    stopped = run_and_keep(agent, episodes, until_stable, source, target)
    evaluation = _evaluation(agent, exact)
    found = _or_bare(evaluation, agent)
    _note_findings(found)
    why = {
        "stable": f"stable: the best actions held for {until_stable} episodes",
        "budget": "at the episode budget" + (", before the best actions were stable" if until_stable else ""),
    }[stopped]
    if as_json:
        note(f"Stopped {why}." if until_stable else "")
        print_json(summary(agent, evaluation) | {"stopped": stopped})
    else:
        print_run(console(), found, [("stopped", why)] if until_stable else [])


@click.command()
@click.argument("save")
@click.option(
    "--view",
    metavar="NAME",
    help="values, policy, visits, optimal, target, error or mistakes.",
)
@options.table_flags
@options.setting_flags("gamma")
@options.exact_flag
@options.json_flag
@options.map_flags
def show(save: str, view: str | None, table: str | None, exact: bool, as_json: bool, **given: Any) -> None:
    """Print a save's policy, values and exact score. With --table, give a level in place of SAVE."""
    from mcterm.formats.export import run_record
    from mcterm.learning.agent import load_agent
    from mcterm.learning.sources import OVERRIDES
    from mcterm.render.picture import Picture
    from mcterm.render.printout import print_picture, print_run, print_table_run
    from mcterm.render.views import VIEWS

    if view is not None and view not in VIEWS:
        raise SettingError("view", f"no such view. {nearest(view, VIEWS)}")
    if table is None:
        options.refuse_without_table(given, "gamma", *OVERRIDES)
        agent, view = load_agent(save), view or "values"
    else:
        from mcterm.formats.table_agents import open_table

        run = open_table(save, table, given)
        note(run.reading, *run.warnings)
        agent, view = run.agent, view or run.view
    evaluation = _evaluation(agent, exact or VIEWS[view].needs_solver)
    if as_json:
        print_json(run_record(agent, evaluation))
        return
    found = _or_bare(evaluation, agent)
    print_picture(console(), Picture.of(found, VIEWS[view]))
    if table is None:
        print_run(console(), found)
    else:
        print_table_run(console(), found, run.name)


@click.command()
@click.argument("save")
@click.argument("path")
@options.force_flag
@options.exact_flag
def export(save: str, path: str, force: bool, exact: bool) -> None:
    """Write a save as .csv, .json, .png or .svg."""
    from mcterm.formats.export import RUN, is_export, q_csv, run_record, to_json
    from mcterm.learning.agent import load_agent

    agent, target = load_agent(save), as_path(path)
    check_target(target, force, lambda old: is_export(old, RUN, agent.level), ".csv", ".json", ".png", ".svg")
    suffix = target.suffix.lower()
    if suffix == ".csv":
        data = q_csv(agent)
    elif suffix == ".json":
        data = to_json(run_record(agent, _evaluation(agent, exact)))
    else:
        from mcterm.render.figures import run_figure

        data = run_figure(_or_bare(_evaluation(agent, exact), agent), suffix)
    write_bytes(target, data)
    note(f"Wrote {target}")


@click.command()
@click.argument("level")
@click.option("--seeds", type=int, default=10, metavar="N", help="Runs for each setting.  [default: 10]")
@options.vary_flag
@click.option(
    "--curve",
    type=click.Choice(["return", "value", "error", "q-error"]),
    default="return",
    help="What to plot.",
)
@click.option(
    "--plot", "paths", multiple=True, metavar="PATH", help="Write the curves as .png, .svg or .csv."
)
@click.option("--jobs", type=int, metavar="N", help="Cores to use.  [default: all]")
@options.setting_flags()
@options.force_flag
@options.json_flag
@options.map_flags
def compare(
    level: str, vary: tuple[str, ...], paths: tuple[str, ...], force: bool, as_json: bool, **given: Any
) -> None:
    """Train several settings over many seeds."""
    from mcterm.analysis import compare as comparing
    from mcterm.formats.export import COMPARISON, comparison_csv, is_export
    from mcterm.learning.sources import load_level
    from mcterm.render.printout import print_comparison

    loaded = load_level(level, **options.take_map_flags(given))
    targets = [as_path(path) for path in paths]
    for target in targets:
        check_target(target, force, lambda old: is_export(old, COMPARISON, loaded), ".png", ".svg", ".csv")
        if target.suffix.lower() != ".csv":
            from mcterm.render.figures import comparison_figure
    note(*loaded.notes)
    with progress_bar("runs") as progress:
        comparison = comparing.compare(
            loaded, vary=options.parse_vary(vary, given), progress=progress, **given
        )
    seeds = [run["seed"] for run in comparison.runs]
    note(*comparison.notes, f"Seeds {seeds[0]} to {seeds[-1]}.")
    if as_json:
        note(*(f"Differs to suit its method: {group.label}" for group in comparison.groups if group.needs))
        print_json({"runs": comparison.runs})
    else:
        print_comparison(console(), comparison)
    for target in targets:
        suffix = target.suffix.lower()
        write_bytes(
            target, comparison_csv(comparison) if suffix == ".csv" else comparison_figure(comparison, suffix)
        )
        note(f"Wrote {target}")
