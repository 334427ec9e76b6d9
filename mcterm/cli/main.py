"""The `mcterm` command: its subcommands, and how failures reach the user."""

import os
import sys
from typing import Any

import click

from mcterm import __version__
from mcterm.cli import answers, campaign, debugging, interactive, runs
from mcterm.support.errors import McTermError, SettingError
from mcterm.support.text import printable


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except McTermError as error:
            flagged = (
                f"--{error.name.replace('_', '-')}: {error.problem}"
                if isinstance(error, SettingError)
                else error
            )
            click.echo(f"mcterm: {printable(flagged)}", err=True)
            ctx.exit(error.exit_status)
        except MemoryError:
            click.echo("mcterm: there is not enough memory for that.", err=True)
            ctx.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="mcterm")
@click.pass_context
def commands(context: click.Context) -> None:
    """Watch, question and race Monte Carlo reinforcement learning.

    With no command, pick a level or a save. A LEVEL is a file, a bundled name such as cliff, or
    gym:ID. A SOURCE is a LEVEL or a save.
    """
    if context.invoked_subcommand is None:
        interactive.pick()


for command in (
    campaign.challenge,
    interactive.play,
    interactive.versus,
    debugging.debug,
    runs.train,
    runs.show,
    answers.solve,
):
    commands.add_command(command)
for command in (runs.compare, runs.export, answers.grade, answers.levels):
    commands.add_command(command)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from them, and they spin
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows click would expand ~, * and ? in every argument, and those are tiles to --tiles.
        commands(prog_name="mcterm", windows_expand_args=False)
    except OSError as error:  # such as output to a full disk
        sys.exit(f"mcterm: {error.strerror or error}.")
