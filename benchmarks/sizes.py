"""Every command, screen and call on a tiny level and on large ones: slippery fields with obstacles."""

from pathlib import Path
from random import Random
from statistics import median

import mcterm
from benchmarks.screens import pause_seconds
from benchmarks.terminal import Terminal
from benchmarks.timing import MCTERM, command_seconds, duration, seconds

SIZES = {"5×5": 5, "20×20": 20, "200×200": 200, "512×512": 512}
_STEPS = 20_000_000


def field(side):
    random = Random(side)
    rows = [
        ["#" if random.random() < 0.15 and 0 < row < side - 1 and column else "." for column in range(side)]
        for row in range(side)
    ]
    rows[-1][0], rows[0][-1] = "S", "G"
    return 'slip = 0.1\n[agent]\nmethod = "exploring-starts"\n---\n' + "\n".join(map("".join, rows))


def trained_on_field(side):
    """Its level is left in field.txt."""
    Path("field.txt").write_text(field(side))
    agent = mcterm.Agent(mcterm.load_level("field.txt"), seed=0)
    agent.warm_up()
    while agent.steps < _STEPS:
        agent.train(max(agent.episodes // 4, 1))
    return agent


def measure(side):
    for name in ("q.csv", "q.png"):
        Path(name).unlink(missing_ok=True)  # `export` will not replace the export of another level
    agent, once = trained_on_field(side), 1 if side > 200 else 3
    level = agent.level
    yield "`load_level`", duration(seconds(lambda: mcterm.load_level("field.txt")))
    yield "`Agent.train`, steps/s", f"{agent.steps / agent.seconds / 1e6:.0f}M"
    yield "`solve`", duration(seconds(lambda: mcterm.solve(level), once))
    yield "`evaluate`", duration(seconds(lambda: mcterm.evaluate(agent), once))
    yield "`Agent.save`", duration(seconds(lambda: agent.save("run.npz")))
    yield "`load_agent`", duration(seconds(lambda: mcterm.load_agent("run.npz")))
    yield "`make_env`", duration(seconds(lambda: mcterm.make_env(level)))
    for line in (
        "train run.npz --episodes 100",
        "show run.npz",
        "solve field.txt",
        "export run.npz q.csv",
        "export run.npz q.png",
        "grade field.txt q.csv",
    ):
        yield f"`mcterm {line}`", duration(command_seconds(*MCTERM, *line.split(), repeats=1))
    with Terminal(*MCTERM, "play", "run.npz") as terminal:
        yield "`mcterm play run.npz`, first frame", duration(terminal.until("settings"))
        terminal.until("▶ auto")
        terminal.press("t")
        yield "turbo, frames/s", f"{len(terminal.listen(3)) / 3:.0f}"
        terminal.press(" ")
        yield "a key in turbo", duration(pause_seconds(terminal)[0])
        moves = [terminal.answer_seconds("\x1b[A", f"({side - 1 - up},0)") for up in (1, 2, 3)]
        yield "moving the selection", duration(median(moves))
        yield "memory of `play`", f"{terminal.megabytes():.0f} MB"
        yield "opening the editor", duration(terminal.answer_seconds("m", "editing"))
        yield "an edit", duration(terminal.answer_seconds("c", "A cliff."))


def rows():
    columns = [list(measure(side)) for side in SIZES.values()]
    yield "map", " · ".join(SIZES), ""
    for cells in zip(*columns, strict=True):
        yield cells[0][0], " · ".join(value for _, value in cells), ""
