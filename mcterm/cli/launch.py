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


def need_terminal(instead: str) -> None:
    screen = sys.stdout if sys.platform == "win32" else sys.stderr  # where Textual draws
    if not all(stream and stream.isatty() for stream in (sys.stdin, screen)):
        raise InputError(f"This needs a terminal. Without one, use: {instead}")


def run(opening: "Opening") -> None:
    from mcterm.tui.app import McTermApp

    app = McTermApp(opening)
    status = app.run_and_keep()
    with suppress(OSError):  # the terminal may have been closed
        note(*app.parting_words)
    os._exit(status)  # a thread may be in the middle of compiling, which an orderly exit would trip over
