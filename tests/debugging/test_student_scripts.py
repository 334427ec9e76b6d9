"""Scripts as students write them, sound and with one fault planted, through the command."""

import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from mcterm.debugging.faults import KINDS
from tests.helpers import ROOT, run_json

FOLDER = ROOT / "tests" / "debugging"
SOUND = tomllib.loads((FOLDER / "sound.toml").read_text(encoding="utf-8"))
PLANTED = tomllib.loads((FOLDER / "planted.toml").read_text(encoding="utf-8"))["planted"]
METHODS = {
    "monte-carlo": ("on-policy", "exploring-starts"),
    "sarsa": ("sarsa",),
    "q-learning": ("q-learning",),
}


def report_on(script, edits=()):
    text = (FOLDER / "scripts" / f"{script}.py").read_text(encoding="utf-8")
    for old, new in edits:
        assert text.count(old) == 1
        text = text.replace(old, new)
    Path("agent.py").write_text(text, encoding="utf-8")
    return run_json("debug agent.py")


@pytest.mark.parametrize("script", SOUND)
def test_a_sound_script_is_described_and_draws_no_fault(script):
    report, truth = report_on(script), SOUND[script]
    update = report["update"]
    assert report["faults"] == []
    assert report["table"].rpartition(".")[2] == truth["table"]
    assert update["method"] in METHODS[truth["method"]]
    assert update["gamma"] == truth["gamma"]
    assert update["alpha"] == (None if truth["alpha"] == "decaying" else truth["alpha"])
    # No pair comes up twice in a hand of Blackjack, so there it cannot be told.
    assert update["visits"] == (None if script.startswith("blackjack") else truth.get("visits"))
    assert (report["comparison"] is None) == script.startswith("homemade")


@pytest.mark.parametrize("plant", PLANTED, ids=lambda plant: f"{plant['fault']} in {plant['script']}")
def test_a_planted_fault_is_named_and_nothing_else(plant):
    report = report_on(plant["script"], plant["edits"])
    assert [fault["code"] for fault in report["faults"]] == [plant["fault"]]
    assert 1 <= report["faults"][0]["episode"] <= report["episodes"]


def test_each_fault_is_planted_in_three_scripts_on_two_levels():
    scripts = defaultdict(set)
    for plant in PLANTED:
        scripts[plant["fault"]].add(plant["script"])
    assert set(scripts) == set(KINDS)
    for names in scripts.values():
        assert len(names) >= 3
        assert len({name.partition("_")[0] for name in names}) >= 2
    assert len(SOUND) >= 20
