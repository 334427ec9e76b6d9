"""No command loses a run, or replaces a file that is not its own."""

import shlex
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pexpect
import pytest

import mcterm
from mcterm.learning.autosave import save_over
from mcterm.support.files import unsaved_folder
from tests.helpers import MCTERM, agent_on, posix_only, run


def episodes_kept():
    return sorted(mcterm.load_agent(path).episodes for path in unsaved_folder().glob("*.npz"))


@pytest.mark.parametrize("line", ["train tiny --save notes.csv", "export run.npz notes.csv"])
def test_an_unrelated_file_is_not_replaced_unasked(line):
    agent_on("tiny").save("run.npz")
    Path("notes.csv").write_text("mine")
    assert run(line).exit_code == 2
    assert Path("notes.csv").read_text() == "mine"
    assert run(line + " --force").exit_code == 0


@pytest.mark.parametrize("suffix", ["csv", "json", "png", "svg"])
def test_an_export_replaces_only_one_of_the_same_level(suffix):
    for name, rows in (("first", "S.\n.G"), ("second", ".S\n.G")):  # alike in name, states and actions
        Path(f"{name}.txt").write_text(f'name = "Mine"\n---\n{rows}')
        agent_on(f"{name}.txt").train(3).save(f"{name}.npz")
    statuses = [run(f"export {name}.npz out.{suffix}").exit_code for name in ("first", "first", "second")]
    assert statuses == [0, 0, 2]


@pytest.mark.parametrize("suffix", ["csv", "png", "svg"])
def test_a_plot_replaces_only_a_comparison_of_the_same_level(suffix):
    lines = [f"compare {name} --seeds 1 --episodes 5 --plot out.{suffix}" for name in ("tiny", "tiny", "fog")]
    agent_on("tiny").save("run.npz")
    assert [run(line).exit_code for line in [*lines, f"export run.npz out.{suffix}"]] == [0, 0, 2, 2]


def test_a_run_that_goes_on_in_its_own_save_leaves_no_copy():
    run("train tiny --episodes 5 --save run.npz")
    run("train run.npz --episodes 5 --save run.npz")
    assert (mcterm.load_agent("run.npz").episodes, episodes_kept()) == (10, [])


def test_copies_that_resume_one_save_and_write_it_back_all_survive():
    path = agent_on("track-bend").train(10).save("run.npz")
    copies = [mcterm.load_agent(path).train(more) for more in range(1, 7)]
    with ThreadPoolExecutor(len(copies)) as savers:
        list(savers.map(lambda agent: save_over(agent, path), copies))
    assert sorted([mcterm.load_agent(path).episodes, *episodes_kept()]) == [11, 12, 13, 14, 15, 16]


def test_a_run_that_cannot_be_saved_is_kept():
    Path("blocked").write_text("")
    result = run("train tiny --save blocked/run.npz")
    assert result.exit_code == 1
    assert mcterm.load_agent(result.stderr.split("kept in ")[1].strip()).episodes == 2000


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGQUIT"])
def test_a_signal_saves_what_was_learned_and_what_another_copy_saved_meanwhile(name):
    agent_on("cliff").save("run.npz")
    child = pexpect.spawn(shlex.join(MCTERM) + " train run.npz --episodes 1e12 --save run.npz", timeout=120)
    child.expect("episodes")
    run("train run.npz --episodes 7 --save run.npz")
    time.sleep(0.2)
    child.kill(getattr(signal, name))
    child.expect(r"Resume with: mcterm train run.npz --episodes (\d+) --save run.npz")
    assert 0 < mcterm.load_agent("run.npz").episodes == 10**12 - int(child.match[1])
    assert episodes_kept() == [7]
