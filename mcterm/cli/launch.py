"""Opening the app from a command."""

import gc
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from mcterm.cli.output import note
from mcterm.support.errors import InputError

if TYPE_CHECKING:
    from mcterm.tui.app import Opening


def prepare() -> None:
    """Before anything large is imported."""
    gc.disable()  # importing makes no garbage, and looking for some takes a tenth of the time
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a change waits for Textual's next frame to be painted


def has_terminal() -> bool:
    screen = sys.stdout if sys.platform == "win32" else sys.stderr  # where Textual draws
    return all(stream and stream.isatty() for stream in (sys.stdin, screen))


def need_terminal(instead: str) -> None:
    if not has_terminal():
        raise InputError(f"This needs a terminal. Without one, use: {instead}")


def run(opening: "Opening") -> None:
    """Show the app, and then exit."""
    os._exit(
        show(opening)
    )  # a thread may be in the middle of compiling, which an orderly exit would trip over


def show(opening: "Opening") -> int:
    """Returns the exit status."""
    from mcterm.tui.app import McTermApp

    app = McTermApp(opening)
    status = app.run_and_keep()
    with suppress(OSError):  # the terminal may have been closed
        note(*app.parting_words)
    return status
