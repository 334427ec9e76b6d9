"""The real program in a real pseudo-terminal."""

import os
import re
import signal
import time

import pexpect
import pytest

import mcterm
from mcterm.support.files import unsaved_folder
from tests.helpers import MCTERM, agent_on

termios = pytest.importorskip("termios")  # Windows has no pseudo-terminals of this kind


def playing(*flags):
    arguments = [*MCTERM[1:], "play", "cliff", "--seed", "0", *flags]
    return pexpect.spawn(
        MCTERM[0], arguments, encoding="utf-8", timeout=120, env=os.environ | {"TERM": "xterm-256color"}
    )


def started():
    child = playing()
    child.expect("episode 1 ")
    child.send("t")
    child.expect(r"episode \d+,\d+")
    return child


def assert_kept(path):
    kept = mcterm.load_agent(path)
    assert kept.episodes >= 1000
    assert kept.estimates.tobytes() == agent_on("cliff").train(kept.episodes).estimates.tobytes()


@pytest.mark.parametrize("ending", ["q", "\x03", signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT], ids=repr)
def test_leaving_keeps_the_run_and_restores_the_terminal(ending):
    child = started()
    (child.send if isinstance(ending, str) else child.kill)(ending)
    child.expect(pexpect.EOF)
    assert termios.tcgetattr(child.child_fd)[3] & termios.ICANON
    farewell = child.before.rpartition("\x1b[?1049l")[2]
    assert_kept(re.search(r"Resume with: mcterm play (\S+)", farewell)[1])
    assert child.wait() == 0


def test_a_closed_terminal_keeps_the_run_and_ends_the_program():
    child = started()
    child.ptyproc.fileobj.close()
    deadline = time.monotonic() + 60
    while child.isalive():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    (kept,) = unsaved_folder().iterdir()
    assert_kept(kept)


def test_a_duel_stops_at_its_budget_and_the_keypad_sets_the_pace():
    child = playing("--vary", "method=on-policy,sarsa", "--episodes", "100")
    child.expect("episode 1 ")
    child.send("\x1b[57413u")  # the keypad's +, as the kitty protocol sends it
    child.expect("auto ×2")
    child.send("t")
    child.expect("has learned the better|are as good")
    child.send("q")
    child.expect(pexpect.EOF)
    assert [mcterm.load_agent(path).episodes for path in unsaved_folder().iterdir()] == [100, 100]
