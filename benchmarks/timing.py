import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MCTERM = [str(Path(sys.executable).with_name("mcterm"))]


def seconds(work, repeats=3):
    """The median of a few runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def command_seconds(*command, repeats=3):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def duration(taken):
    if taken >= 0.2:
        return f"{taken:.2f} s"
    return f"{taken * 1000:.1f} ms" if taken < 0.01 else f"{taken * 1000:.0f} ms"
