"""Waiting until a script has something to show, and then showing it."""

from rich.console import Console
from rich.text import Text

from mcterm.cli import launch
from mcterm.cli.output import note
from mcterm.debugging.report import Report
from mcterm.debugging.script_run import ScriptRun
from mcterm.support.errors import InputError
from mcterm.support.signals import on_stop_request
from mcterm.support.text import plural, printable

_SECONDS_BEFORE_SHOWING = 2.5  # most scripts are over by then, and the screen opens with its verdict
_TICK_SECONDS = 0.1


def watch(run: ScriptRun, name: str) -> None:
    """Returns when the script is over, or the user has left the screen."""
    with on_stop_request(run.process.interrupt):
        report = _first_report_to_show(run, name)
    if not report or run.process.was_stopped:
        return
    world = report.diagnosis.world
    if not (world and world.level.drawing and report.diagnosis.table.layout.covers_every_state):
        note(f"There is no board to show {report.level} on, so this is only the report.")
        return
    launch.prepare()
    from mcterm.tui.screens.script import ScriptScreen

    launch.show(lambda: ScriptScreen(name, run, report, world))
    run.process.interrupt()


def _first_report_to_show(run: ScriptRun, name: str) -> Report | None:
    """For a script with no board, that is the last. None if it ends with nothing to report."""
    seconds = _SECONDS_BEFORE_SHOWING
    with Console(stderr=True).status("") as status:
        while True:
            for _ in range(round(seconds / _TICK_SECONDS)):
                last_line = "".join(list(run.process.output)[-1:])
                doing = f"Running {name}: {plural(run.episodes, 'episode')}. Ctrl+C stops it."
                status.update(
                    Text.assemble(doing, (f"  {printable(last_line.strip())}", "dim"), no_wrap=True)
                )
                if is_over := run.wait(_TICK_SECONDS):
                    break
            status.update(Text(f"Checking {name}…"))
            try:
                report = run.report()
            except InputError:
                report = None
            level = report and report.diagnosis.level
            if is_over or (level and level.drawing):
                return report
            seconds *= 2
