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
@click.option("--policy", metavar="P", help="The values of random, stick-20, a save, or a table's policy.")
@options.reading_flags("actions")
@click.option("--max-steps", metavar="N", help="Values within N steps.  [default: no limit]")
@options.json_flag
@options.map_flags
def solve(
    level: str,
    gamma: Any,
    epsilon: Any,
    policy: str | None,
    actions: str | None,
    max_steps: Any,
    as_json: bool,
    **overrides: Any,
) -> None:
    """Work out exact values."""
    from mcterm.analysis import exact
    from mcterm.learning.settings import parse
    from mcterm.learning.sources import load_level

    if actions is not None and policy is None:
        raise SettingError("actions", "it orders the columns of a table given to --policy.")
    if max_steps is not None:
        max_steps = parse("max_steps", max_steps)
    loaded = load_level(level, **overrides)
    note(*loaded.notes)
    probabilities = None
    if policy is not None:
        from mcterm.formats.policy_files import read_policy

        probabilities, notes = read_policy(loaded, policy, actions)
        note(*notes)
    solution = exact.solve(loaded, gamma, epsilon, probabilities, max_steps)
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
    from mcterm.support.text import plural, printable

    exploring = f" at ε {solution.epsilon:g}" if solution.epsilon else ""
    subject = "best ε-greedy" if exploring else optimum_name(loaded)
    if policy:
        subject = printable(policy)
    facts = [(subject + exploring, value_text(solution))]
    if exploring and not policy:
        facts.append((optimum_name(loaded), value_text(exact.solve(loaded, gamma, max_steps=max_steps))))
    view = VIEWS["target" if policy or exploring else "optimal"]
    print_picture(console(), Picture(loaded, exact=solution, view=view))
    within = f" · within {plural(max_steps, 'step')}" if max_steps else ""
    print_facts(console(), f"{loaded.name} · γ {solution.gamma:g}{within}", facts)


@click.command()
@click.argument("level")
@click.argument("tables", nargs=-1, required=True, metavar="TABLE...")
@options.reading_flags()
@click.option(
    "--policy", metavar="P", help="Judge it as a prediction of random, stick-20, a save or a table."
)
@click.option(
    "--within",
    type=float,
    metavar="X",
    help="Exit 1 if it is more than X short of the optimum, or a prediction's RMS error is above X.",
)
@options.setting_flags("gamma", "max_steps")
@click.option("--csv", "csv_path", metavar="PATH", help="Write a class list, with a line for each table.")
@options.force_flag
@options.json_flag
@options.map_flags
def grade(
    level: str,
    tables: tuple[str, ...],
    within: float | None,
    csv_path: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Score Q tables, policies or state values.

    A TABLE is .npy, a pickle, CSV, JSON or printed text. Several give a class list.
    """
    from mcterm.cli import grading
    from mcterm.formats.grading import Grader
    from mcterm.learning.sources import load_level

    if within is not None and not 0 <= within < float("inf"):
        raise SettingError("within", "expected a finite number from 0.")
    map_flags = options.take_map_flags(given)
    loaded = load_level(level, **map_flags)
    note(*loaded.notes)
    grading.run(Grader(loaded, level, map_flags=map_flags, **given), tables, within, csv_path, force, as_json)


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
