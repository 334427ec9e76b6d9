import numpy as np
import pytest

import mcterm
from mcterm.analysis import capped
from tests.helpers import level_of, run, run_json


@pytest.mark.parametrize(
    ("name", "steps", "value"),
    [("gym:FrozenLake-v1", 100, 0.744190), ("gym:FrozenLake8x8-v1", 200, 0.913220)],
)
def test_the_best_value_within_so_many_steps(name, steps, value):
    assert run_json(f"solve {name} --gamma 1 --max-steps {steps}")["value"] == pytest.approx(value, abs=1e-6)


def test_the_discounted_optimum_arrives_less_often_than_it_could():
    lake = mcterm.load_level("gym:FrozenLake-v1")
    best = mcterm.solve(lake)
    assert mcterm.solve(lake, 1, policy=best, max_steps=100).value == pytest.approx(0.740165, abs=1e-6)
    assert mcterm.grade(lake, best.q).arrival_chance == pytest.approx(0.740165, abs=1e-6)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("cliff --max-steps 5", -5),
        ("cliff --max-steps 1000000", -13),
        ("cliff --epsilon 0.1 --max-steps 500", -20.707677),
        ("blackjack --max-steps 100", -0.043113),
        ("blackjack --policy stick-20 --max-steps 100", -0.350111),
    ],
)
def test_solve_with_a_cap(line, value):
    result = run_json(f"solve {line}")
    assert (result["value"], len(result["q"])) == (pytest.approx(value, abs=1e-6), len(result["states"]))
    assert "within" in run(f"solve {line}").stdout


def test_a_cap_is_a_whole_number_from_1():
    assert [run(f"solve cliff --max-steps {steps}").exit_code for steps in ("0", "x")] == [2, 2]


@pytest.mark.parametrize("work_worth_compiling", [0, 10**12], ids=["compiled", "numpy"])
def test_a_fall_restarts_within_the_same_step(work_worth_compiling, monkeypatch):
    monkeypatch.setattr(capped, "_WORK_WORTH_COMPILING", work_worth_compiling)
    # Each step pays −1 and arrives, or −100 and begins again: −50.5 × (1 + ¼ + ¹⁄₁₆) at γ = ½.
    result = mcterm.grade(level_of("CSG"), np.array([[0, 0.5, 0, 0.5]]), gamma=0.5, max_steps=3)
    assert (result.capped_value, result.arrival_chance) == pytest.approx((-66.28125, 7 / 8))


def test_solve_takes_probabilities():
    # Right arrives and all else bumps. With ε = 0.2, right has 0.8 × 0.8 + 0.05.
    level, policy = level_of("SG"), [[0, 0.8, 0, 0.2]]
    assert mcterm.solve(level, policy=policy).value == pytest.approx(-1 / 0.8)
    assert mcterm.solve(level, epsilon=0.2, policy=policy).value == pytest.approx(-1 / 0.69)
    assert mcterm.solve(level, policy=[[0, 0.8, 0, 0.7]]).value == pytest.approx(-1)  # Q values
