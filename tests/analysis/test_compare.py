import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mcterm
from mcterm.analysis.compare import mean_interval
from mcterm.support.processes import map_in_processes
from tests.helpers import agent_on, level_of


def test_the_same_results_on_any_number_of_cores():
    one, two = (
        mcterm.compare("lake", 4, {"alpha": [0.01, "1/n"]}, seed=5, episodes=2000, jobs=jobs)
        for jobs in (1, 2)
    )
    assert [run | {"seconds": 0} for run in one.runs] == [run | {"seconds": 0} for run in two.runs]
    assert [run["seed"] for run in one.runs] == [5, 6, 7, 8] * 2
    assert one.runs[1]["steps"] == agent_on("lake", seed=6, alpha=0.01).train(2000).steps


def test_mean_return_is_over_the_last_quarter():
    agent = agent_on("cliff").train(300)
    returns = [agent.record_episode().updates[-1].sample for _ in range(100)]
    assert mcterm.compare("cliff", 1, seed=0, episodes=400).runs[0]["mean_return"] == pytest.approx(
        np.mean(returns)
    )


def test_squared_error_against_the_exact_value():
    # One step to the goal: Q is −(1 − ½ⁿ) after n episodes, so the squared error is ¼ⁿ.
    found = mcterm.compare(level_of("SG"), 1, curve="error", policy=[[0, 1, 0, 0]], alpha=0.5, episodes=3)
    assert found.groups[0].curves[0] == pytest.approx([1 / 4, 1 / 16, 1 / 64])


def test_students_interval():
    # The standard error of 1, 2, 3 is 1/√3, and t for 2 degrees of freedom is 4.303.
    assert mean_interval(np.array([1.0, 2, 3])).high == pytest.approx(2 + 4.303 / 3**0.5, abs=1e-3)


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(mcterm.McTermError, match="worker process died"):
        list(map_in_processes(os._exit, [1, 1, 1], jobs=2))


UNGUARDED_SCRIPT = """
from mcterm.support import processes
processes.START_METHOD = "spawn"  # as on macOS and Windows
large_work = bytes(1_000_000).count
list(processes.map_in_processes(large_work, [0, 1], jobs=2))
"""


def test_a_worker_that_cannot_start_is_an_error_that_names_the_usual_cause():
    Path("script.py").write_text(UNGUARDED_SCRIPT)
    ended = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    assert 'call compare under if __name__ == "__main__"' in ended.stderr.splitlines()[-1]


def test_spawned_workers_give_the_same_results(monkeypatch):
    monkeypatch.setattr("mcterm.support.processes.START_METHOD", "spawn")
    one, two = (mcterm.compare("lake", 2, seed=5, episodes=500, jobs=jobs) for jobs in (1, 2))
    assert one.groups[0].curves.tolist() == two.groups[0].curves.tolist()
