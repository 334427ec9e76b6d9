"""The pipe to mcterm, which also tells this process when mcterm has gone."""

from __future__ import annotations

import os
import pickle  # only between mcterm's own two processes
import signal
import sys
import threading
from queue import Empty, Queue
from typing import Any

_PROTOCOL = 4
_HEARTBEAT_SECONDS = 0.5
_MOST_WAITING = 200  # messages


class Channel:
    """It takes over standard output, and whatever the script prints goes to standard error.

    A thread does the writing, so that Ctrl+C cannot cut a message in two.
    """

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        self._waiting: Queue[Any] = Queue(_MOST_WAITING)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def send(self, environment: int, message: Any) -> None:
        self._waiting.put((environment, type(message).__name__, tuple(message)))

    def close(self) -> None:
        """Once everything has been written."""
        self._waiting.put(None)
        self._writer.join()

    def _write(self) -> None:
        try:
            while (item := self._next()) is not None:
                pickle.dump(item, self._pipe, _PROTOCOL)
                if self._waiting.empty():
                    self._pipe.flush()
            self._pipe.close()
        except OSError:  # mcterm was killed, so nobody else will end the script or its children
            if hasattr(os, "killpg"):
                os.killpg(0, signal.SIGKILL)
            os._exit(1)

    def _next(self) -> Any:
        try:
            return self._waiting.get(timeout=_HEARTBEAT_SECONDS)
        except Empty:
            return ()
