"""Commands that open the app."""

import os
import shlex
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from mcterm.cli import options
from mcterm.cli.output import note
from mcterm.support.errors import InputError, SettingError

if TYPE_CHECKING:
    from mcterm.tui.app import Opening


def _need_terminal(instead: str) -> None:
    # Textual reads standard input and draws on standard error.
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(f"This needs a terminal. Without one, use: {instead}")


def _run(opening: "Opening") -> None:
    from mcterm.tui.app import McTermApp

    app = McTermApp(opening)
    status = app.run_and_keep()
    with suppress(OSError):  # the terminal may have been closed
        note(*app.parting_words)
    os._exit(status)  # a thread may be in the middle of compiling, which an orderly exit would trip over


def pick() -> None:
    _need_terminal("mcterm train cliff (or see mcterm --help)")
    from mcterm.tui.screens.picker import PickerScreen

    _run(PickerScreen)


@click.command()
@click.argument("source")
@options.setting_flags()
@options.stable_flag
@click.option("--vary", multiple=True, metavar="NAME=A,B", help="Watch two settings learn side by side.")
@options.map_flags
def play(source: str, until_stable: int | None, vary: tuple[str, ...], **given: Any) -> None:
    """Watch it learn."""
    from mcterm.learning.sources import open_run, require_board

    varied = options.parse_vary(vary, given)
    if any(len(values) != 2 for values in varied.values()):
        raise SettingError("vary", "two agents fit side by side: give two values. mcterm compare takes more.")
    agent, episodes = open_run(source, given | {name: values[0] for name, values in varied.items()})
    require_board(agent.level)
    if varied:
        shared = given | {"seed": agent.settings.seed}
        other, _ = open_run(source, shared | {name: values[1] for name, values in varied.items()})
    _need_terminal(f"mcterm train {shlex.quote(source)}")
    if varied:
        from mcterm.tui.screens.duel import DuelScreen

        _run(lambda: DuelScreen(agent, other))
    from mcterm.tui.screens.watch import WatchScreen

    _run(lambda: WatchScreen(agent, episodes, until_stable))


@click.command()
@click.argument("source")
@click.option(
    "--difficulty", type=click.Choice(["easy", "medium", "hard"]), help="On a level: which stage of learning."
)
@click.option(
    "--rounds", type=click.IntRange(1, 1000), metavar="N", help="[default: 3 on a grid, 10 at Blackjack]"
)
@options.setting_flags()
@options.map_flags
def versus(source: str, difficulty: str | None, rounds: int | None, **given: Any) -> None:
    """Play against the learned policy."""
    from mcterm.learning.sources import is_save, open_run, require_board

    agent, _ = open_run(source, given)
    require_board(agent.level)
    if difficulty and is_save(source):
        raise SettingError(
            "difficulty", "a save is played as it stands. Give a level to choose a difficulty."
        )
    _need_terminal(f"mcterm train {shlex.quote(source)}")
    from mcterm.tui.screens.opponent import match_screen

    _run(lambda: match_screen(agent, is_save(source), difficulty, rounds))
