import subprocess
import sys
from pathlib import Path

import pytest

from mcterm.worlds.bundled import BUNDLED
from tests.helpers import MCTERM, agent_on, run, run_json

TRAIN_KEYS = {
    "level",
    "settings",
    "seed",
    "episodes",
    "steps",
    "truncated",
    "seconds",
    "greedy_value",
    "optimal_value",
}


def test_train_continues_a_save_and_show_reads_it():
    first = run_json("train cliff --seed 3 --episodes 400 --save saves/c.npz")
    assert first.keys() >= TRAIN_KEYS
    assert run_json("train saves/c.npz --episodes 600 --save saves/c.npz")["episodes"] == 1000
    shown = run_json("show saves/c.npz")
    assert shown["q"] == agent_on("cliff", seed=3).train(1000).q.tolist()
    assert (shown["states"][-1], shown["actions"]) == ([3, 0], ["up", "right", "down", "left"])
    assert shown["optimal_value"] == pytest.approx(-13)


def test_json_is_strict():
    assert run_json("train cliff --episodes 1 --max-steps 400 --seed 1")["greedy_value"] is None
    assert None in run_json("solve track-bend")["q"][0]


def test_train_says_why_it_stopped_and_what_is_wrong():
    assert "the best actions held for 50" in run("train tiny --until-stable 50 --seed 0").stdout
    assert "episode budget" in run("train tiny --until-stable 5000 --seed 0").stdout
    assert "cut off at 5 steps" in run("train cliff --max-steps 5 --episodes 100").stderr


def test_a_map_with_a_header_says_why_it_gets_exploring_starts():
    Path("long.txt").write_text('name = "x"\n---\nS' + "." * 38 + "G")
    result = run("train long.txt --seed 0 --episodes 50000")
    assert "exploring starts, as the goal may be hard to find" in result.stderr
    assert "greedy policy −39" in " ".join(result.stdout.split())


def test_a_bare_map_says_how_it_was_read_and_what_was_chosen():
    Path("long.txt").write_text("S" + "." * 40 + "G")
    result = run("train long.txt --seed 0")
    assert "1×42 grid" in result.stderr
    assert "exploring starts" in result.stderr
    assert "greedy policy −41" in " ".join(result.stdout.split())


def test_piped_output_is_plain_and_shows_both_optima():
    text = run("solve cliff --epsilon 0.1").stdout
    assert "\x1b" not in text
    assert "−20.7077" in text
    assert "−13" in text
    assert "can see" in run("solve fog").stdout


def test_levels_lists_them_all():
    assert [line.split()[0] for line in run("levels").stdout.splitlines()] == list(BUNDLED)


def test_compare_writes_curves():
    runs = run_json("compare tiny --seeds 3 --seed 4 --vary alpha=0.1,1/n --plot c.csv --plot c.svg")["runs"]
    assert [each["seed"] for each in runs] == [4, 5, 6] * 2
    assert runs[0].keys() >= TRAIN_KEYS | {"mean_return"}
    assert Path("c.csv").read_text().startswith("settings,episodes")
    assert "alpha=1/n" in Path("c.svg").read_text(encoding="utf-8")


def test_compare_says_how_lost_runs_are_counted():
    text = run("compare cliff --seeds 3 --episodes 200 --max-steps 5 --alpha 0.01 --seed 0").stdout
    assert "3 of 3" in text
    assert "A lost run" in text
    assert "A lost run" not in run("compare tiny --seeds 3 --seed 0").stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("train clif", "Did you mean cliff?"),
        ("train cliff --epsilon 2", "--epsilon: expected"),
        ("train cliff --gamma 0,9", "Decimals take a point"),
        ("train cliff --start 9,9", "--start: expected ROW,COLUMN"),
        ("show missing.npz", "missing.npz: cannot read it"),
        ("compare cliff --vary alfa=1", "Did you mean alpha?"),
        ("train cliff --alpha 0.5/n", "C from 1"),
        ("play cliff --vary episodes=1,2", "both have the same episodes"),
        ("play cliff", "mcterm train cliff"),
        ("", "needs a terminal"),
        ("train tiny --save folder/", "this is a folder"),
        ("compare tiny --alpha 0.5 --vary alpha=0.1,0.2", "give alpha once"),
    ],
)
def test_bad_input_exits_2_with_one_line(line, said):
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert said in result.stderr


def test_output_piped_to_a_reader_that_leaves():
    with subprocess.Popen(
        [*MCTERM, "solve", "track-hairpin", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert child.stdout.read(5) == b'{"val'
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import mcterm.cli.main", "numpy"),
        ("import mcterm; mcterm.evaluate(mcterm.Agent(mcterm.load_level('tiny')).train())", "textual"),
        ("import mcterm.tui.app, mcterm.tui.screens.home", "numba"),
        ("import mcterm.tui.app, mcterm.tui.screens.home", "scipy"),
    ],
)
def test_heavy_imports_wait_until_they_are_needed(code, absent):
    assert (
        subprocess.run(
            [sys.executable, "-c", f"{code}; import sys; sys.exit('{absent}' in sys.modules)"]
        ).returncode
        == 0
    )
