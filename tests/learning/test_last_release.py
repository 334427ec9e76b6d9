"""What users of release 0.1.0 were promised. The expected digests were computed by that release."""

import hashlib
import json
import re

import pytest

import mcterm
from tests.helpers import FIXTURES, ROOT, run

RELEASE = json.loads((FIXTURES / "release-0.1.0.json").read_text())
CHANGELOG = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def digest(agent):
    return hashlib.sha256(agent.q.astype("<f8").tobytes()).hexdigest()[:16]


@pytest.mark.parametrize(("name", "expected"), RELEASE["save, 3000 episodes later"].items())
def test_its_saves_continue_bit_for_bit(name, expected):
    assert run(f"train '{FIXTURES / name}' --episodes 1000 --save later.npz").exit_code == 0
    assert digest(mcterm.load_agent("later.npz").train(2000)) == expected


def test_a_change_to_its_save_leaves_the_other_settings():
    agent = mcterm.load_agent(FIXTURES / "save-1-sarsa.npz")
    before = agent.settings
    agent.change(method="q-learning", gamma=0.9)
    assert agent.settings.unlike(before) == {"method": "q-learning", "gamma": 0.9}


@pytest.mark.parametrize(("name", "expected"), RELEASE["default run, seed 0"].items())
def test_the_changelogs_flags_bring_back_its_defaults(name, expected):
    flags = re.search(rf"^\| .*`{name}`.* \| `(--.*)` \|$", CHANGELOG, re.MULTILINE)
    run(f"train {name} {flags[1] if flags else ''} --seed 0 --save run.npz")
    assert digest(mcterm.load_agent("run.npz")) == expected
