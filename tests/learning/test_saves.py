import json
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.learning.autosave import save_new
from tests.helpers import FIXTURES, agent_on


def rewritten(change_meta=None, **arrays):
    with np.load(agent_on("tiny").train(30).save("good.npz")) as saved:
        parts = dict(saved)
    meta = json.loads(parts["meta"].tobytes()) | (change_meta or {})
    np.savez("changed.npz", **parts | {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8)} | arrays)
    return "changed.npz"


def test_format_1_opens_whole():
    """The fixture is level SG after the episode left, left, right, and then a change of ε."""
    agent = mcterm.load_agent(FIXTURES / "save-1.npz")
    assert (agent.level.name, agent.level.spec.rows) == ("Fixture", ("SG",))
    assert (agent.q.tolist(), agent.visits.tolist()) == ([[0, -1, 0, -3]], [[0, 1, 0, 1]])
    assert (agent.episodes, agent.steps, agent.marks) == (1, 3, [(1, "ε 0.25")])
    assert (agent.settings.seed, agent.settings.alpha, agent.epsilon) == (7, "1/n", 0.25)
    assert agent.train(9).episodes == 10


def test_format_2_opens_whole():
    """The fixture is level SG after returns of 10, 0 and 5, with α and ε chosen by the user."""
    agent = mcterm.load_agent(FIXTURES / "save-2.npz")
    assert (agent.alpha, agent.q[0, 1]) == ("20/n", pytest.approx(4.588745, abs=1e-6))
    agent.change(method="exploring-starts")
    assert (agent.epsilon, agent.train(9).episodes) == (0.25, 12)


def test_a_save_holds_its_level_and_its_fixed_policy():
    Path("own.txt").write_text("slip = 0.2\n---\nS.?\n#?G\n")
    teacher = agent_on("own.txt").train(500).save("teacher.npz")
    pupil = agent_on("own.txt", policy=teacher).train(10)
    pupil.save("pupil.npz")
    Path("own.txt").unlink()
    teacher.unlink()
    loaded = mcterm.load_agent("pupil.npz")
    assert loaded.level.fingerprint == pupil.level.fingerprint
    assert np.array_equal(loaded.train(50).q, pupil.train(50).q)


def test_new_saves_never_share_a_name():
    agent = agent_on("tiny")
    assert len({save_new(agent, Path("saves")) for _ in range(20)}) == 20


@pytest.mark.parametrize(
    ("meta", "arrays", "reason"),
    [
        ({"version": 3}, {}, "newer mcterm"),
        ({"format": "other"}, {}, "not marked"),
        ({"episodes": 10**9}, {}, "episode count"),
        ({"rows": ["S.", "..G"]}, {}, "ragged"),
        ({}, {"q": np.zeros((9, 4))}, "wrong shape"),
        ({}, {"q": np.full((4, 4), np.nan)}, "finite"),
        ({}, {"visits": np.full((4, 4), -1)}, "out of range"),
        ({}, {"q": np.array([print], object)}, "wrong shape or type"),
    ],
)
def test_refused_saves(meta, arrays, reason):
    with pytest.raises(mcterm.InputError, match=reason):
        mcterm.load_agent(rewritten(meta, **arrays))


def test_foreign_and_oversized_archives(monkeypatch):
    np.savez("other.npz", q=np.zeros(3))
    with pytest.raises(mcterm.InputError, match="not an mcterm save"):
        mcterm.load_agent("other.npz")
    monkeypatch.setattr("mcterm.support.limits.SAVE_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(rewritten(), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**21))
    with pytest.raises(mcterm.InputError, match="limit"):
        mcterm.load_agent("changed.npz")


def _trains_or_is_refused(path):
    try:
        agent = mcterm.load_agent(path)
    except mcterm.InputError as refusal:
        assert str(refusal).startswith(path)
    else:
        assert np.isfinite(agent.train(5).q).all()


@given(st.integers(0, 10**6), st.integers(0, 40), st.binary(max_size=4))
def test_damaged_bytes_give_an_agent_or_a_refusal(place, cut, inserted):
    data = (FIXTURES / "save-1.npz").read_bytes()
    place %= len(data)
    Path("damaged.npz").write_bytes(data[:place] + inserted + data[place + cut :])
    _trains_or_is_refused("damaged.npz")


@given(
    st.sampled_from(
        [
            "header",
            "rows",
            "actions",
            "table_shape",
            "settings",
            "choices",
            "episodes",
            "changed_at",
            "bin_shift",
            "marks",
        ]
    ),
    st.recursive(
        st.none() | st.integers(-2, 2**63) | st.text("SG.", max_size=3),
        lambda inner: st.lists(inner, max_size=3),
    ),
)
def test_damaged_descriptions_give_an_agent_or_a_refusal(field, value):
    _trains_or_is_refused(rewritten({field: value}))


def test_a_failed_save_leaves_the_old_one(monkeypatch):
    agent = agent_on("tiny").train(5)
    agent.save("run.npz")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(mcterm.McTermError, match="No space left"):
        agent.train(5).save("run.npz")
    assert [path.name for path in Path().iterdir()] == ["run.npz"]
    assert mcterm.load_agent("run.npz").episodes == 5


SAVING_FOR_EVER = """
import mcterm
from pathlib import Path
from mcterm.learning.autosave import save_new
agent = mcterm.Agent(mcterm.load_level("track-hairpin"))
agent.save("saves/run.npz")
print(flush=True)
while True:
    agent.save("saves/run.npz")
    save_new(agent, Path("saves"))
"""


def test_killed_while_saving_every_save_opens():
    random = Random(0)
    for _ in range(8):
        with subprocess.Popen([sys.executable, "-c", SAVING_FOR_EVER], stdout=subprocess.PIPE) as child:
            child.stdout.readline()
            time.sleep(random.uniform(0, 0.06))
            child.kill()
    left = list(Path("saves").glob("*.npz"))
    assert Path("saves/run.npz") in left
    for path in left:
        assert mcterm.load_agent(path).level.kind == "racetrack"
