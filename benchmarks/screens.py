"""The app at 160×48, from outside."""

import compileall
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import mcterm
from benchmarks.terminal import Terminal
from benchmarks.timing import MCTERM, duration, seconds

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("first frame")
Empty().run()
"""


def first_frame(text, *command):
    with tempfile.TemporaryDirectory() as cache, Terminal(*command, NUMBA_CACHE_DIR=cache) as terminal:
        return terminal.until(text)


def first_board_against_an_empty_app():
    """By turns, so that the machine's moods fall on both alike."""
    empty, board = (
        ("first frame", sys.executable, "-c", EMPTY_APP),
        ("back to the start", *MCTERM, "play", "cliff"),
    )
    return median(first_frame(*board) / first_frame(*empty) for _ in range(15))


def home_seconds():
    return median(first_frame("Four by Three", *MCTERM) for _ in range(7))


def turbo(terminal, save, listening=5):
    """Its share of headless speed, and frames a second."""
    terminal.listen(1)
    frames = terminal.listen(listening)
    (began, first), (ended, last) = frames[0], frames[-1]
    terminal.answer_seconds(" ", "paused")
    terminal.listen(0.5)
    twin = mcterm.load_agent(save)
    twin.train(first - twin.episodes)
    share = seconds(lambda: twin.train(last - first), 1) / (ended - began)  # the very same episodes
    return share, len(frames) / listening


def pause_seconds(terminal):
    """The median and the worst of twenty presses in turbo."""
    times = []
    for _ in range(20):
        terminal.press("t")
        times.append(terminal.answer_seconds(" ", "paused"))
    return median(times), max(times)


def view_seconds(terminal):
    """The same for a key that changes every cell."""
    terminal.press("t")
    pair = ("v", "now thinks best"), ("V", "its visits")
    times = [terminal.answer_seconds(*press) for press in pair * 10]
    return median(times), max(times)


def walking_frame_rate():
    """While the agent walks along the cliff at the automatic pace: the median of five episodes."""
    agent = mcterm.Agent(mcterm.load_level("cliff"), seed=0).train()
    rates = []
    with Terminal(*MCTERM, "play", str(agent.save("run.npz")), "--epsilon", "0") as terminal:
        for _ in range(5):
            began, before = terminal.until("Step 3: headed"), terminal.frames
            ended = terminal.until("Step 13: headed")
            rates.append((terminal.frames - before) / (ended - began))
    return median(rates)


def rows():
    # An installed package has its bytecode, as Textual does here. A checkout may not.
    compileall.compile_dir(Path(mcterm.__file__).parent, quiet=1)
    ratio = first_board_against_an_empty_app()
    yield "first frame, kernel not compiled, against an empty Textual app", f"{ratio:.1f}×", "at most 2×"
    yield "the agent walking", f"{walking_frame_rate():.0f} frames/s", "50"
    for name, view_keys in (("cliff", ""), ("blackjack", ""), ("lake-8x8", "vvvvv")):
        save = mcterm.Agent(mcterm.load_level(name), seed=0).train().save("run.npz")
        label = f"`{name}`{', error view' if view_keys else ''}"
        with Terminal(*MCTERM, "play", str(save)) as terminal:
            terminal.until("▶ auto")
            terminal.press(view_keys + "t")
            share, rate = turbo(terminal, save)
            yield (
                f"{label}: turbo against headless",
                f"{share:.0%} at {rate:.0f} frames/s",
                "85%",
            )
            usual, worst = pause_seconds(terminal)
            yield f"{label}: a key in turbo", f"{duration(usual)}, worst {duration(worst)}", "25 ms"
            if name == "cliff":
                usual, worst = view_seconds(terminal)
                yield (
                    f"{label}: a change of view in turbo",
                    f"{duration(usual)}, worst {duration(worst)}",
                    "25 ms",
                )
    with Terminal(*MCTERM, "play", "blackjack") as terminal:
        terminal.until("▶ auto")
        terminal.press("t")
        episodes, early = terminal.listen(4)[-1][1], terminal.megabytes()
        goal = episodes + 100_000_000
        while episodes < goal:
            episodes = terminal.listen(1)[-1][1]
        yield (
            "`blackjack`: memory, and 100 million episodes later",
            f"{early:.0f} MB, {terminal.megabytes():.0f} MB",
            "300 MB",
        )
        terminal.press(" ")
        terminal.listen(2)
        yield "CPU when paused", f"{terminal.cpu_share(5):.1%}", "2%"
    mcterm.Agent(mcterm.load_level("big-maze"), seed=0).train().save("run.npz")
    with Terminal(*MCTERM, "versus", "run.npz") as terminal:
        terminal.until("your move")
        terminal.listen(2)
        times = [terminal.answer_seconds(*move) for move in [("\x1b[A", "↑ up"), ("\x1b[D", "← left")] * 10]
        yield "a move in `versus`", f"{duration(median(times))}, worst {duration(max(times))}", "50 ms"
    empty = home_seconds()
    Path("saves").mkdir()
    for index in range(500):
        shutil.copy("run.npz", f"saves/{index}.npz")
    yield (
        "the home screen with 500 saves against none",
        f"{home_seconds() / empty:.2f}×",
        "at most 1.5×",
    )
    shutil.rmtree("saves")
