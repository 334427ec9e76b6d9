"""Scripts as students write them, sound and with one fault planted, through the command."""

from collections import defaultdict
from pathlib import Path

import pytest

from mcterm.debugging.faults import KINDS
from tests.debugging.planting import PLANTED, SOUND, planted_script, sound_script
from tests.helpers import run_json

METHODS = {
    "monte-carlo": ("on-policy", "exploring-starts"),
    "sarsa": ("sarsa",),
    "q-learning": ("q-learning",),
}


def report_on(text):
    Path("agent.py").write_text(text, encoding="utf-8")
    return run_json("debug agent.py")


@pytest.mark.parametrize("script", SOUND)
def test_a_sound_script_is_described_and_draws_no_fault(script):
    report, truth = report_on(sound_script(script)), SOUND[script]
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
    report = report_on(planted_script(plant["fault"], plant["script"]))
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


def test_a_comparison_that_is_the_wrong_way_round_is_said_to_be():
    (fault,) = report_on(planted_script("always-explores", "cliff_q_nested_lists"))["faults"]
    assert "Its own ε is 0.1, but that is how often it is greedy" in fault["message"]
