"""Commands that need no learning: solve, grade and levels."""

from typing import Any

import click

from mcterm.cli import options
from mcterm.cli.output import console, note, print_json
from mcterm.support.errors import SettingError


@click.command()
@click.argument("level")
@options.setting_flags("gamma")
@click.option(
    "--epsilon", metavar="E", help="The best ε-greedy policy; with --policy, that policy exploring."
)
@click.option("--policy", metavar="P", help="The values of random, stick-20, or a save's greedy policy.")
@options.json_flag
@options.map_flags
def solve(level: str, gamma: Any, epsilon: Any, policy: str | None, as_json: bool, **overrides: Any) -> None:
    """Work out exact values."""
    from mcterm.analysis import exact
    from mcterm.learning.sources import load_level

    loaded = load_level(level, **overrides)
    note(*loaded.notes)
    solution = exact.solve(loaded, gamma, epsilon, policy)
    if as_json:
        note("The value is infinite." if solution.value == float("inf") else "")
        print_json(
            {
                "value": solution.value,
                "states": loaded.states,
                "actions": loaded.actions,
                "q": solution.q,
                "v": solution.v,
            }
        )
        return
    from mcterm.render.picture import Picture
    from mcterm.render.printout import optimum_name, print_facts, print_picture, value_text
    from mcterm.render.views import VIEWS
    from mcterm.support.text import printable

    exploring = f" at ε {solution.epsilon:g}" if solution.epsilon else ""
    subject = "best ε-greedy" if exploring else optimum_name(loaded)
    if policy:
        subject = printable(policy)
    facts = [(subject + exploring, value_text(solution))]
    if exploring and not policy:
        facts.append((optimum_name(loaded), value_text(exact.solve(loaded, gamma))))
    view = VIEWS["target" if policy or exploring else "optimal"]
    print_picture(console(), Picture(loaded, exact=solution, view=view))
    print_facts(console(), f"{loaded.name} · γ {solution.gamma:g}", facts)


@click.command()
@click.argument("level")
@click.argument("table")
@click.option("--actions", metavar="LIST", help="The table's columns, such as left,down,right,up.")
@click.option("--within", type=float, metavar="X", help="Exit 1 if it is more than X short of the optimum.")
@options.setting_flags("gamma")
@options.json_flag
@options.map_flags
def grade(
    level: str,
    table: str,
    actions: str | None,
    within: float | None,
    gamma: Any,
    as_json: bool,
    **overrides: Any,
) -> None:
    """Score a Q table from .npy, .csv or .json."""
    from mcterm.formats import grading
    from mcterm.learning.sources import load_level

    if within is not None and not 0 <= within < float("inf"):
        raise SettingError("within", "expected a finite number from 0.")
    loaded = load_level(level, **overrides)
    note(*loaded.notes)
    result = grading.grade(loaded, table, actions, gamma)
    if as_json:
        note(f"Columns read as {', '.join(result.order)}.")
        values = {"greedy_value": result.greedy_value, "optimal_value": result.optimal_value}
        values["gamma"] = result.graded.gamma
        print_json(
            values | {"mistakes": [mistake._asdict() for mistake in result.mistakes], "actions": result.order}
        )
    else:
        from mcterm.render.printout import print_grade

        print_grade(console(), result)
    note(*result.notes)
    if within is not None and not result.within(within):
        note(f"Not within {within:g} of the optimum.")
        raise click.exceptions.Exit(1)


@click.command()
@options.json_flag
def levels(as_json: bool) -> None:
    """List the bundled levels, from easy to hard."""
    from mcterm.worlds.bundled import BUNDLED, bundled_header

    headers = {name: bundled_header(name) for name in BUNDLED}
    if as_json:
        print_json(
            {"levels": [{"id": key, "name": h["name"], "about": h["about"]} for key, h in headers.items()]}
        )
        return
    for name, header in headers.items():
        click.echo(f"{click.style(name.ljust(17), bold=True)}{header['about']}")
