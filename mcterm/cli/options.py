"""Flags that several commands share. Their values are parsed where Python's and a level's are."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from mcterm.support.errors import SettingError, nearest

F = TypeVar("F", bound=Callable[..., Any])

_SETTINGS = {
    "epsilon": ("E", "Exploration: 0.1, 1/k, or FROM:TO:EPISODES."),
    "alpha": ("A", "Step size: 0.05, 1/n for the plain average, or 20/n to forget early returns."),
    "gamma": ("G", "Discount, from 0 to 1."),
    "visits": ("first|every", "Which visits in an episode count."),
    "method": ("NAME", "on-policy, exploring-starts, off-policy, sarsa or q-learning."),
    "sampling": ("KIND", "Off-policy only: weighted or ordinary."),
    "policy": ("P", "Predict a fixed policy: random, stick-20, or a save."),
    "initial_q": ("Q", "Q before any learning."),
    "max_steps": ("N", "Cut an episode off after N steps."),
    "episodes": ("N", "How many episodes; on a save, how many more."),
    "seed": ("N", "The same seed gives the same run."),
}
_MAP = {
    "kind": ("KIND", "Read the map as a grid, lake or racetrack."),
    "tiles": ("LIST", "What its characters mean: 0=floor,1=wall,2=start,3=goal."),
    "start": ("ROW,COLUMN", "Place the start. At Blackjack: SUM,DEALER,ACE."),
    "goal": ("ROW,COLUMN", "Place the goal."),
}
_READING = {
    "actions": ("LIST", "The table's columns, such as left,down,right,up."),
    "layout": ("AXES", "How the table indexes states, such as column,row."),
    "holds": ("q|policy|values", "What the table holds, where that cannot be told."),
}


def _flags(table: dict[str, tuple[str, str]], *names: str) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for name in reversed(names or list(table)):
            command = click.option(
                f"--{name.replace('_', '-')}", metavar=table[name][0], help=table[name][1]
            )(command)
        return command

    return decorate


def setting_flags(*names: str) -> Callable[[F], F]:
    return _flags(_SETTINGS, *names)


def map_flags(command: F) -> F:
    return _flags(_MAP)(command)


def reading_flags(*names: str) -> Callable[[F], F]:
    """Those that say how a table is to be read."""
    return _flags(_READING, *names)


def table_flags(command: F) -> F:
    with_table = click.option(
        "--table", metavar="FILE", help="Use a table that grade can read, in place of learning one."
    )
    return with_table(reading_flags()(command))


def refuse_without_table(given: dict[str, Any], *others: str) -> None:
    """Takes the flags for reading a table out of `given`, and any `others` that need one."""
    for name in (*_READING, *others):
        if given.pop(name) is not None:
            raise SettingError(name, "it applies only with --table.")


json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
exact_flag = click.option("--exact", is_flag=True, help="Work out exact values even above 100,000 states.")
force_flag = click.option("--force", is_flag=True, help="Replace even an unrelated file without asking.")
stable_flag = click.option(
    "--until-stable",
    type=click.IntRange(1, 10**15),
    metavar="N",
    help="Stop once the best actions have held for N episodes.",
)
vary_flag = click.option(
    "--vary", multiple=True, metavar="NAME=A,B,…", help="A setting, and the values to try."
)


def parse_vary(typed: tuple[str, ...], flags: dict[str, Any]) -> dict[str, list[str]]:
    vary: dict[str, list[str]] = {}
    for text in typed:
        name, _, values = text.partition("=")
        name = name.strip().lstrip("-").replace("-", "_").lower()
        if name not in _SETTINGS:
            raise SettingError("vary", f"{name} is not a setting. {nearest(name, _SETTINGS)}")
        if name in vary or flags.get(name) is not None or not values:
            raise SettingError("vary", f"give {name} once, with its values: {name}=A,B")
        vary[name] = [value.strip() for value in values.split(",")]
    return vary


def take_map_flags(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options.pop(name) for name in _MAP}
