import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.analysis.evaluation import evaluate_run
from mcterm.analysis.route import greedy_route
from mcterm.render.picture import Picture
from mcterm.render.scale import Scale
from mcterm.render.views import VIEWS
from mcterm.support.arrays import to_masks
from mcterm.support.text import fitted
from tests.helpers import agent_on, level_of, run

AWKWARD = r"=1+1 a[/x]c <b> $x^$ \u001b[31m"


def test_one_outlier_does_not_wash_out_the_scale():
    scale = Scale.fit(np.array([-5000.0, *range(-20, 0)]))
    assert (scale.low, scale.high, scale.clips_low) == (-20, -1, True)


@given(st.floats(-9e11, 9e11), st.integers(5, 8))
def test_fitted_numbers_fit_and_stay_near_the_truth(value, width):
    text = fitted(value, width)
    scale = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}.get(text[-1], 1)
    assert len(text) <= width
    assert float(text.replace("−", "-").rstrip("kMGT")) * scale == pytest.approx(value, rel=0.06, abs=0.001)


def test_a_large_number_never_shrinks_to_zero():
    assert [fitted(-285, width) for width in (3, 4)] == ["−…", "−285"]


def test_the_error_view_is_the_values_less_the_target():
    found = evaluate_run(agent_on("cliff", epsilon=0.3).train(3000))
    values, target, error = (
        Picture.of(found, VIEWS[view]).cells(np.arange(37)).value for view in ("values", "target", "error")
    )
    assert error == pytest.approx(values - target)


def test_a_route_goes_through_ties_to_the_finish_but_not_through_untried_cells():
    track = mcterm.load_level("track-bend")
    q = mcterm.solve(track).q.round(9)
    route = greedy_route(track.model, to_masks(q == q.max(axis=1, keepdims=True)))
    assert any((q[state] == q[state].max()).sum() > 1 for state, _, _ in route.moves)
    assert track.board.terrain.tile(route.ends_in).role == "goal"
    assert greedy_route(track.model, to_masks(track.model.legal)).moves == []


def test_csv_is_tidy():
    agent = agent_on(level_of("SG"), alpha="1/n")
    agent.learn([((0, 0), "right", -1.0)])
    agent.save("run.npz")
    run("export run.npz q.csv")
    rows = list(csv.DictReader(Path("q.csv").read_text().splitlines()))
    assert rows[1].pop("mcterm").startswith("run-")
    assert rows[1] == {
        "row": "0",
        "column": "0",
        "action": "right",
        "q": "-1.0",
        "visits": "1",
        "greedy": "0",
        "gamma": "1.0",
        "predicts": "",
    }


@pytest.mark.parametrize("name", ["cliff", "blackjack", "track-bend"])
def test_figures(name):
    agent_on(name).train(500).save("run.npz")
    assert run("export run.npz run.png").exit_code == 0
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")


def test_an_awkward_name_stays_text():
    Path("odd.txt").write_text(f'name = "{AWKWARD}"\n---\nS.G')
    agent_on("odd.txt").train(20).save("run.npz")
    shown = "=1+1 a[/x]c <b> $x^$ \ufffd[31m"
    assert mcterm.load_agent("run.npz").level.name == shown
    assert shown in run("show run.npz").stdout
    run("export run.npz run.svg")
    assert shown in "".join(ElementTree.parse("run.svg").getroot().itertext())
