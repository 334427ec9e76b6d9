"""The command that watches and checks a user's own script."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcterm.cli import launch, options
from mcterm.cli.output import console, note, print_json
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import as_path
from mcterm.support.text import printable

if TYPE_CHECKING:
    from mcterm.debugging.report import Report


class _Debug(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            hint = f"If it is for the script, put -- before it: mcterm debug SCRIPT -- {error.option_name}"
            raise click.UsageError(f"{error.format_message()}\n{hint}", ctx) from None


@click.command(cls=_Debug)
@click.argument("script")
@click.argument("arguments", nargs=-1, metavar="[-- ARGS]")
@click.option("--variable", metavar="NAME", help="Which of its variables is Q, such as agent.q_values.")
@click.option("--python", metavar="PATH", help="The Python, or virtual environment, that has its packages.")
@options.json_flag
def debug(
    script: str, arguments: tuple[str, ...], variable: str | None, python: str | None, as_json: bool
) -> None:
    """Watch your own Gymnasium script learn, and name its bugs.

    The script is run as it is, with your own rights. Any ARGS are passed on to it.
    """
    from mcterm.debugging.process import ScriptProcess

    path, is_watched = as_path(script), launch.has_terminal() and sys.stdout.isatty() and not as_json
    process = ScriptProcess(path, arguments, python, keeps_output=is_watched)
    try:
        from mcterm.debugging.script_run import ScriptRun

        run = ScriptRun(process, variable)
        if is_watched:
            from mcterm.cli.watching_a_script import watch

            watch(run, printable(path.name))
        report = run.final_report()
        gc.freeze()  # or Python would spend a fifth of a second on tidying up as it exits
    except InputError as error:
        process.close()
        note(*process.output)
        raise error if isinstance(error, SettingError) else InputError(f"{path}: {error}") from None
    finally:
        process.close()
    note(*process.output)
    _tell(report, path, as_json)
    sys.stdout.flush()
    if is_watched:
        os._exit(int(report.has_failed))  # as `launch.run` does, and for the same reason
    if report.has_failed:
        raise click.exceptions.Exit(1)


def _tell(report: "Report", script: Path, as_json: bool) -> None:
    if as_json:
        print_json(report.as_dict())
        return
    from mcterm.render.debug_report import report_lines
    from mcterm.render.palette import PRINTED
    from mcterm.render.printout import print_lines

    terminal = console()
    heading = [PRINTED(f"{printable(script.name)} · {report.level}", bold=True)]
    print_lines(terminal, [heading, *report_lines(report, terminal.width, PRINTED)])
