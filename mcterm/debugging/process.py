"""A script running in a child process, with the probe inside it."""

import os
import pickle  # only between mcterm's own two processes
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from mcterm.debugging.probe import messages
from mcterm.support.errors import InputError, SettingError

_START = Path(messages.__file__).with_name("start.py")
_SECONDS_TO_STOP = 1.5  # for each way of asking
_LINES_KEPT, _LONGEST_LINE = 200, 4000


class ScriptProcess:
    """It imports nothing large, so that the script can start while mcterm loads the rest of itself."""

    def __init__(
        self, script: Path, arguments: Sequence[str], python: str | None, keeps_output: bool
    ) -> None:
        """The script's output goes to standard error or, with `keeps_output`, its last lines to `output`."""
        _check_script(script)
        self.output: deque[str] = deque(maxlen=_LINES_KEPT)
        self.was_stopped = False
        try:
            self._child = subprocess.Popen(
                [_interpreter(python), str(_START), str(script), *arguments],
                stdin=subprocess.DEVNULL if keeps_output else None,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if keeps_output else None,
                start_new_session=True,  # so that its own children can be ended with it
            )
        except OSError as error:
            raise SettingError("python", f"{python} cannot be run: {error.strerror}.") from None
        self._output_reader = threading.Thread(
            target=self._keep_output, args=[self._child.stderr], daemon=True
        )
        self._output_reader.start()

    def read(self) -> tuple[int, Any]:
        """The next message, and the number of its environment. The last is always an `Ending`."""
        assert self._child.stdout
        with suppress(EOFError, ValueError, pickle.UnpicklingError):
            while not (item := pickle.load(self._child.stdout)):
                pass  # an empty one is its heartbeat
            environment, kind, fields = item
            return environment, messages.KINDS[kind](*fields)
        self._wait(_SECONDS_TO_STOP)
        status = self._child.returncode
        problem = "" if self.was_stopped or not status else f"its Python stopped with status {status}"
        obstacle = "Its process ended before mcterm had heard all of it."
        return 0, messages.Ending(problem, "", self.was_stopped, False, obstacle)

    def interrupt(self) -> None:
        """As Ctrl+C would, and more firmly if it goes on. It returns at once."""
        if not self.was_stopped:
            self.was_stopped = True
            threading.Thread(target=self._insist, daemon=True).start()

    def close(self) -> None:
        """Leave no process behind. One that has ended first has a moment to close its files."""
        if not self.was_stopped:
            self._wait(_SECONDS_TO_STOP)
        self.was_stopped = True
        self._insist()
        self._output_reader.join(_SECONDS_TO_STOP)

    def _insist(self) -> None:
        if sys.platform == "win32":
            if not self._wait(_SECONDS_TO_STOP):  # the console has sent it Ctrl+C too
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._child.pid)], capture_output=True)
        else:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._child.pid, number)
                self._wait(_SECONDS_TO_STOP)

    def _wait(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)
        return self._child.returncode is not None

    def _keep_output(self, stream: IO[bytes] | None) -> None:
        """A progress bar writes over its line again and again, and only the last of that is kept."""
        is_line_over = True
        while stream and (chunk := stream.read1(_LONGEST_LINE)):  # type: ignore[attr-defined]
            for part in chunk.decode(errors="replace").replace("\r\n", "\n").splitlines(keepends=True):
                earlier = "" if is_line_over else self.output.pop()
                earlier = "" if earlier.endswith("\r") else earlier
                self.output.append((earlier + part.removesuffix("\n"))[-_LONGEST_LINE:])
                is_line_over = part.endswith("\n")


def _check_script(script: Path) -> None:
    if script.suffix.lower() == ".ipynb":
        raise InputError(
            f"{script}: in a notebook, use env = mcterm.debug(env, table=Q), and then env.report()."
        )
    if not script.is_file():
        raise InputError(f"{script}: no such script.")


def _interpreter(python: str | None) -> str:
    """A program, or the folder of a virtual environment."""
    if python is None:
        return sys.executable
    named = Path(python)
    found = shutil.which(python) or shutil.which(
        "python", path=os.pathsep.join(str(named / f) for f in ("bin", "Scripts"))
    )
    if not found:
        raise SettingError("python", f"{python} is not a program, or a virtual environment that holds one.")
    return str(found)
