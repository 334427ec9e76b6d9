"""Keeping Python's own lock and garbage collector from dropping frames."""

import gc
import sys
from functools import cache


def tune_interpreter() -> None:
    # Short, or the trainer would wait out a whole frame's drawing. Windows waits in whole milliseconds,
    # and would round anything less down to a busy loop.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    gc.set_threshold(5000, 3, 10)


def resume_collecting() -> None:
    """The commands turn the collector off until the first frame. What was made by then is there to stay."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


@cache
def freeze_library_objects() -> None:
    """Once numba is loaded: going through its objects would make every full collection a stutter."""
    gc.freeze()


def collect_everything() -> None:
    """After a screen has closed, since its level may be among what was spared."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
