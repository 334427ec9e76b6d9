"""Windows and macOS, as far as their branches can be forced on any system."""

import ctypes
import io
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

import mcterm
from mcterm.cli import launch
from mcterm.cli.main import main
from mcterm.live import gc_tuning
from mcterm.support import signals, text
from tests.helpers import ROOT, agent_on, posix_only


def on_windows(monkeypatch, module, **more):
    """Only this module is deceived: the standard library would be too."""
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32", **more))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (r"C:\Users\me\run.npz", r"C:\Users\me\run.npz"),
        (r"C:\My Runs\a&b.npz", r'"C:\My Runs\a&b.npz"'),
        ("0=floor,1=wall", '"0=floor,1=wall"'),
    ],
)
def test_printed_commands_use_windows_quotes(word, expected, monkeypatch):
    on_windows(monkeypatch, text)
    assert text.shell_word(word) == expected


def test_results_print_in_any_encoding():
    agent = agent_on("lake-8x8").train(1)
    solution = mcterm.solve(agent.level)
    comparison = mcterm.compare(agent.level, 1, episodes=1, jobs=1)
    results = [agent, agent.level, agent.settings, solution, comparison, mcterm.grade("lake-8x8", solution.q)]
    assert [result for result in results if not str(result).isascii()] == []


def test_a_tile_is_not_expanded_as_a_path(monkeypatch, capsys):
    Path("map.txt").write_text("S~G")
    Path("x=floor").write_text("")  # what *=floor would expand to
    Path("star.txt").write_text("S*G")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for name, tile in (("map.txt", "~"), ("star.txt", "*")):
        monkeypatch.setattr(sys, "argv", ["mcterm", "solve", name, "--tiles", f"{tile}=floor", "--json"])
        with pytest.raises(SystemExit, match="0"):
            main()
        assert capsys.readouterr().out.startswith('{"value":-2')


def test_on_windows_the_app_needs_standard_output(monkeypatch):
    terminal = SimpleNamespace(isatty=lambda: True)
    on_windows(monkeypatch, launch, stdin=terminal, stdout=terminal, stderr=io.StringIO())
    launch.need_terminal("")
    on_windows(monkeypatch, launch, stdin=terminal, stdout=io.StringIO(), stderr=terminal)
    with pytest.raises(mcterm.InputError, match="needs a terminal"):
        launch.need_terminal("")


def test_on_windows_threads_switch_after_a_whole_millisecond(monkeypatch):
    intervals = []
    on_windows(monkeypatch, gc_tuning, setswitchinterval=intervals.append)
    monkeypatch.setattr(gc_tuning.gc, "set_threshold", lambda *counts: None)
    gc_tuning.tune_interpreter()
    assert intervals == [0.001]


def test_a_closing_console_waits_until_the_run_is_kept(monkeypatch):
    handlers, happened, asked = [], [], threading.Event()
    kernel32 = SimpleNamespace(SetConsoleCtrlHandler=lambda handler, add: handlers.append(handler))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    on_windows(monkeypatch, signals)

    def close_the_window():
        handlers[0](2)  # CTRL_CLOSE_EVENT
        happened.append("Windows ends the process")

    with signals.on_stop_request(asked.set):
        assert not handlers[0](0)  # Ctrl+C is left to become SIGINT
        (windows := threading.Thread(target=close_the_window)).start()
        assert asked.wait(60)
        windows.join(0.05)
        happened.append("the run is kept")
    windows.join()
    assert happened == ["the run is kept", "Windows ends the process"]


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_a_numba_with_wheels(machine, allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    applying = [
        needed.specifier
        for needed in map(Requirement, project["dependencies"])
        if needed.name == "numba" and (not needed.marker or needed.marker.evaluate(mac))
    ]
    assert all("0.62.1" in specifier for specifier in applying)
    assert all("0.63.0" in specifier for specifier in applying) == allowed


@posix_only
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_refuses_an_old_python_and_replaces_what_one_left():
    def script(path, body):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(f"#!/bin/sh\n{body}\n")
        Path(path).chmod(0o755)

    def make(python):
        command = ["make", "-f", ROOT / "Makefile", "venv", f"PYTHON={python}"]
        return subprocess.run(command, capture_output=True, text=True)

    script("old", "exit 1")  # as the check of its version does
    assert "needs Python 3.11 or later" in make("./old").stderr
    assert not Path(".venv").exists()

    script(".venv/bin/python", "exit 1")
    script(".venv/bin/pip", "")
    script("new", 'echo "$@" > last-call')
    assert make("./new").returncode == 0
    assert Path("last-call").read_text() == "-m venv --clear .venv\n"
