"""What surrounds the checks: a script's arguments, output, failures and signals, and finding its table."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.helpers import MCTERM, posix_only, run, run_json

LEARNER = """
import gymnasium as gym, numpy as np
env, rng = gym.make("FrozenLake-v1", is_slippery=False), np.random.default_rng(0)
def train(Q, episodes):
    for episode in range(episodes):
        state, over = env.reset()[0], False
        while not over:
            action = rng.integers(4) if rng.random() < 0.3 else np.argmax(Q[state] + rng.random(4) * 1e-9)
            following, reward, ended, cut_off, _ = env.step(action)
            Q[state, action] += 0.5 * (reward + 0.9 * Q[following].max() - Q[state, action])
            state, over = following, ended or cut_off
Q = np.zeros((16, 4))
"""


def write(text, name="agent.py"):
    Path(name).write_text(text, encoding="utf-8")


def test_it_runs_as_python_would_run_it(capfd):
    write("EPISODES = 400", "settings.py")
    ending = """
import pickle, sys, settings
import matplotlib.pyplot as plt
class Agent: pass
if __name__ == "__main__":
    train(Q, settings.EPISODES)
    pickle.dumps((Agent(), env))
    print("given", sys.argv[1:], __file__.endswith("my [agent].py"))
    plt.plot([1, 2])
    plt.show()
"""
    write(LEARNER + ending, "my [agent].py")
    result = run("debug 'my [agent].py' --json -- --fast 3")
    report = json.loads(result.stdout)
    assert (report["level"], report["table"], report["episodes"]) == (
        "gym:FrozenLake-v1:is_slippery=false",
        "Q",
        400,
    )
    assert report["greedy_value"] == report["optimal_value"] == pytest.approx(0.9**5)
    assert capfd.readouterr().err == "given ['--fast', '3'] True\n"
    assert "No fault found. Its updates match the textbook's" in run("debug 'my [agent].py'").stdout


def test_a_script_that_fails_is_still_reported_on(capfd):
    write(LEARNER + "train(Q, 400)\n{}['\\x1b[2J']")
    result = run("debug agent.py --json")
    report, traceback = json.loads(result.stdout), capfd.readouterr().err
    assert (result.exit_code, report["update"]["method"]) == (1, "q-learning")
    assert report["error"].startswith("KeyError")
    assert 'agent.py", line 14' in traceback
    assert "probe" not in traceback


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print('hello')", "never stepped a Gymnasium environment"),
        ("import gym", "import gymnasium as gym"),
        ("import not_installed", "has no not_installed"),
        ("def broken(:", "SyntaxError"),
        ("import os; os._exit(3)", "status 3"),
        (
            "import gymnasium\nenv = gymnasium.make('Taxi-v4')\nenv.reset()\nenv.step(0)",
            "no Q table was found",
        ),
        (
            "import gymnasium\nenv = gymnasium.make('Pendulum-v1')\nenv.reset()\nenv.step([0.5])",
            "no Discrete action",
        ),
    ],
)
def test_a_script_with_nothing_to_check(script, message):
    write(script)
    result = run("debug agent.py --json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_refusals_before_it_runs():
    write("open('ran', 'w')")
    assert "no such script" in run("debug missing.py").stderr
    assert "mcterm.debug(env" in run("debug notes.ipynb").stderr
    assert "--python: nowhere is not a program" in run("debug agent.py --python nowhere").stderr
    assert not Path("ran").exists()


@posix_only
def test_another_python_needs_no_mcterm():
    write(
        LEARNER
        + "import sys\nassert 'mcterm' not in sys.modules\nassert sys.flags.optimize == 0\ntrain(Q, 9)"
    )
    write(f'#!/bin/sh\ntouch chosen\nexec "{sys.executable}" "$@"', "other")
    Path("other").chmod(0o755)
    assert run_json("debug agent.py --python ./other")["episodes"] == 9
    assert Path("chosen").exists()


def test_variable_settles_a_doubt():
    twins = LEARNER.replace("            state, over =", "            Q2[:] = Q\n            state, over =")
    write(twins + "Q2 = Q.copy()\ntrain(Q, 400)")
    assert "For Q2, add --variable" in " ".join(run_json("debug agent.py")["notes"])
    assert run_json("debug agent.py --variable Q2")["table"] == "Q2"
    assert "no table called Q3" in run("debug agent.py --variable Q3").stderr


def test_sums_and_counts_with_no_q_are_sound():
    write("""
import gymnasium as gym, numpy as np
env, rng = gym.make("Blackjack-v1"), np.random.default_rng(0)
totals, plays = np.zeros((32, 11, 2, 2)), np.zeros((32, 11, 2, 2))
env.reset(seed=0)
for _ in range(2000):
    hand, over, taken = env.reset()[0], False, []
    while not over:
        means = totals[hand] / np.maximum(plays[hand], 1)
        action = int(rng.integers(2) if rng.random() < 0.2 else means.argmax())
        taken.append((*hand, action))
        hand, reward, over, _, _ = env.step(action)
    for pair in taken:
        totals[pair] += reward
        plays[pair] += 1
""")
    report = run_json("debug agent.py")
    assert (report["table"], report["faults"], report["update"]["alpha"]) == ("totals / plays", [], "1/n")


ENDLESS = """
import subprocess, sys
train(Q, 400)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
open("begun", "w").close()
while True:
    try:
        train(Q, 100)
    except {caught}:
        pass
"""


@posix_only
@pytest.mark.parametrize(
    ("number", "caught"),
    [
        (signal.SIGINT, "KeyError"),
        (signal.SIGINT, "BaseException"),
        (signal.SIGTERM, "KeyError"),
        (9, "KeyError"),
    ],
    ids=["ctrl+c", "ctrl+c that the script catches", "terminated", "killed"],
)
def test_a_stopped_run_reports_and_leaves_no_process(number, caught):
    write(LEARNER + ENDLESS.format(caught=caught))
    with subprocess.Popen([*MCTERM, "debug", "agent.py", "--json"], stdout=subprocess.PIPE) as command:
        while not Path("begun").exists():
            assert command.poll() is None
            time.sleep(0.05)
        children = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(number)
        output = command.stdout.read()
    _, alive = psutil.wait_procs(children, timeout=3)
    assert len(children) == 2
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    if number != 9:
        report = json.loads(output)
        assert (report["faults"], report["update"]["gamma"]) == ([], 0.9)
        assert "stopped early" in report["notes"][0]


def test_a_table_that_is_too_narrow_for_the_actions():
    write(LEARNER.replace("(4)", "(3)").replace("(16, 4)", "(16, 3)") + "train(Q, 400)")
    (fault,) = run_json("debug agent.py")["faults"]
    assert fault["code"] == "action-never-tried"
    assert "Q has no place for action 3 (up)" in fault["message"]
