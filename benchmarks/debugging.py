"""Students' scripts under `debug --json`, against the same scripts run by Python alone."""

import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.timing import MCTERM, command_seconds, duration

SCRIPTS = Path(__file__).parent.parent / "tests" / "debugging" / "scripts"
# Each script's number of episodes, as it is written and as it is run here.
LONG_RUNS = {
    "blackjack_mc_defaultdict": ("blackjack, 4000", "blackjack, 300_000"),
    "taxi_sarsa_agent": (r"range\(400\)", "range(60_000)"),
    "lake_mc_sums_and_counts": (r"\b2000\b", "60_000"),
}


def lengthened(name, times=1):
    written, longer = LONG_RUNS[name]
    longer = re.sub(r"[\d_]{4,}", lambda count: str(int(count[0]) * times), longer)
    text, replaced = re.subn(written, longer, (SCRIPTS / f"{name}.py").read_text(encoding="utf-8"))
    assert replaced
    Path("agent.py").write_text(text, encoding="utf-8")
    return "agent.py"


def against_its_own_time(script):
    alone = command_seconds(sys.executable, script)
    debugged = command_seconds(*MCTERM, "debug", script, "--json")
    return f"{debugged / alone:.2f}× ({duration(debugged)} against {duration(alone)})"


def peak_megabytes(script):
    """Of mcterm and the script together."""
    command, peak = (
        psutil.Popen(
            [*MCTERM, "debug", script, "--json"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ),
        0,
    )
    while command.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in (command, *command.children())))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    return peak / 2**20


def rows():
    for name in LONG_RUNS:
        yield f"`debug --json`, `{name}` made long", against_its_own_time(lengthened(name)), "1.5×"
    yield "the same, as short as the tests have it", against_its_own_time(str(SCRIPTS / f"{name}.py")), "1.5×"
    short, long = (peak_megabytes(lengthened("taxi_sarsa_agent", times)) for times in (1, 5))
    yield (
        "its memory on Taxi, with five times the episodes",
        f"{long / short:.2f}× ({long:.0f} MB against {short:.0f})",
        "flat",
    )
