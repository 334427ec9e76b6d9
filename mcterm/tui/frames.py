"""The clock that animates a screen."""

import time
from collections.abc import Callable

from textual.screen import Screen

FRAMES_PER_SECOND = 60
_IDLE_LOOKS_PER_SECOND = 5
_LONGEST_FRAME_SECONDS = 0.2


class FrameClock:
    """It calls `frame` with the seconds since the last call, while its screen is on top.

    `frame` returns whether anything is moving. If not, it is called only now and then until `wake`, so that
    a paused app uses next to no processor time.
    """

    def __init__(self, screen: Screen[None], frame: Callable[[float], bool]) -> None:
        self.seconds = 0.0  # for which things have been moving
        self._screen, self._frame = screen, frame
        self._ticked = time.monotonic()
        self._is_awake = False
        self._fast = screen.set_interval(1 / FRAMES_PER_SECOND, self._tick, pause=True)
        screen.set_interval(1 / _IDLE_LOOKS_PER_SECOND, self._look)

    def wake(self) -> None:
        if not self._is_awake:
            self._is_awake, self._ticked = True, time.monotonic()
            self._fast.resume()

    def _look(self) -> None:
        if not self._is_awake and self._screen.is_active and self._frame(0.0):
            self.wake()

    def _tick(self) -> None:
        now = time.monotonic()
        seconds, self._ticked = min(now - self._ticked, _LONGEST_FRAME_SECONDS), now
        self.seconds += seconds
        if not (self._screen.is_active and self._frame(seconds)):
            self._is_awake = False
            self._fast.pause()
