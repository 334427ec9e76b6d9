"""Hearing every request to end the program, in time to keep a run."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# Those that end a process unless it handles them, and that a user, a terminal or a job queue may send.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGXCPU", "SIGUSR1", "SIGUSR2")
_CONSOLE_CLOSING = (2, 5, 6)  # Windows's CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT


@contextmanager
def on_stop_request(react: Callable[[], object]) -> Iterator[None]:
    """Within the block, a request to end calls `react`, on any thread. It should make the block end."""
    with ExitStack() as cleanup:
        for name in _NAMES:
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                earlier = signal.signal(number, lambda number, frame: react())
                cleanup.callback(signal.signal, number, earlier)
        cleanup.enter_context(_on_console_closing(react))
        yield


@contextmanager
def _on_console_closing(react: Callable[[], object]) -> Iterator[None]:
    """Windows ends the process once the handler returns, so the handler waits for the block to end."""
    if sys.platform != "win32":
        yield
        return
    import ctypes

    finished = threading.Event()

    def handle(event: int) -> bool:
        if event not in _CONSOLE_CLOSING:
            return False  # Ctrl+C and Ctrl+Break go on to become signals
        react()
        finished.wait()
        return True

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(handle)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    try:
        yield
    finally:
        finished.set()
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
