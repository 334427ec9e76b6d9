"""Running a script as Python itself would, with a listener on its environments."""

from __future__ import annotations

import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from .channel import Channel
from .messages import Ending


def run(script: str, arguments: list[str]) -> None:
    channel, listener = Channel(), None
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__, sys.argv = str(Path(script).absolute()), [script, *arguments]
    os.environ["MPLBACKEND"] = "Agg"  # plt.show() would wait for its window to be closed
    warnings.filterwarnings("ignore", ".*(non-interactive|non-GUI backend)")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it

    def finish(error: BaseException | None) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        if listener:
            listener.flush(vars(module))
            listener.stop()
        channel.send(0, _ending(error, listener.obstacle if listener else ""))
        channel.close()

    def on_terminate(number: int, frame: Any) -> None:
        """For a script that has caught Ctrl+C and gone on."""
        finish(KeyboardInterrupt())
        os._exit(1)

    signal.signal(signal.SIGTERM, on_terminate)
    process = os.getpid()
    try:
        listener = _listen(channel)
        exec(compile(Path(script).read_bytes(), module.__file__, "exec"), vars(module))
    except BaseException as error:
        if os.getpid() != process:  # the script has forked, and this is not the process to report
            raise
        finish(error)
    else:
        finish(None)


def _listen(channel: Channel) -> Any:
    """None without Gymnasium. The script will then fail to import it, or has no use for it."""
    try:
        import gymnasium
    except ImportError:
        return None
    from .hooks import Hooks
    from .listener import Listener

    listener = Listener(channel.send)
    Hooks(listener).install(gymnasium.Env)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: _leave_alone(listener))
    return listener


def _leave_alone(listener: Any) -> None:
    """A worker that the script has forked."""
    listener.stop()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _ending(error: BaseException | None, obstacle: str) -> Ending:
    """Also prints any traceback, as Python would have, without the probe's own frames."""
    ending = Ending("", "", isinstance(error, KeyboardInterrupt), "gym" in sys.modules, obstacle)
    if isinstance(error, SystemExit) and error.code:
        return ending._replace(error=f"it exited with {error.code!r}")
    if error is None or isinstance(error, (SystemExit, KeyboardInterrupt)):
        return ending
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if Path(frame.filename).parent != Path(__file__).parent]
    print("".join(told.format()), end="", file=sys.stderr)
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    return ending._replace(error=f"{type(error).__name__}: {error}", missing_module=missing or "")
