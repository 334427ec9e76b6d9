"""Running many tasks on several cores, with no way to hang and no worker left behind."""

import multiprocessing
import os
import pickle  # only between this process and its own children
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, TypeVar

from mcterm.support.errors import McTermError

Task = TypeVar("Task")
Result = TypeVar("Result")

# A forked worker starts with the kernel loaded, but forking is only safe on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_WORKERS_ON_WINDOWS = 61

_work: Callable[[Any], Any]  # set in each worker


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _MOST_WORKERS_ON_WINDOWS)


def map_in_processes(work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int) -> Iterator[Result]:
    """`map(work, tasks)`. Each worker gets `work` once, so it may hold a large level and keep a cache."""
    context: Any = multiprocessing.get_context(START_METHOD)
    stop_signal, stop_switch = context.Pipe(duplex=False)
    try:
        with tempfile.TemporaryDirectory(prefix="mcterm-") as folder:
            # Sent as an argument, a large object blocks the sender for ever if the worker dies unread.
            parcel = Path(folder, "work")
            parcel.write_bytes(pickle.dumps(work))
            with ProcessPoolExecutor(jobs, context, _start_worker, (parcel, stop_signal)) as pool:
                try:
                    yield from pool.map(_do, tasks, chunksize=max(1, len(tasks) // (50 * jobs)))
                except BaseException:
                    stop_switch.send(None)  # or leaving the pool would wait for the tasks in hand
                    raise
    except (BrokenProcessPool, OSError):
        raise McTermError(
            "A worker process died or could not start, perhaps for lack of memory. Try --jobs 1. In a "
            'Python script, call compare under if __name__ == "__main__":'
        ) from None


def _start_worker(parcel: Path, stop_signal: Any) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl+C too, and ends its workers
    threading.Thread(target=_exit_when_unwanted, args=(stop_signal,), daemon=True).start()
    _work = pickle.loads(parcel.read_bytes())


def _exit_when_unwanted(stop_signal: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([stop_signal, parent.sentinel])
    os._exit(1)


def _do(task: Any) -> Any:
    return _work(task)
