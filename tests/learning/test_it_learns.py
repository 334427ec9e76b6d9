"""Default settings must really learn. The bounds are the project's targets."""

import numpy as np
import pytest

import mcterm
from mcterm.analysis.appraisal import appraise
from mcterm.analysis.coach import findings
from mcterm.worlds import mazes
from mcterm.worlds.bundled import BUNDLED
from tests.helpers import agent_on, bare, scattered

SHARE_OF_OPTIMUM = {"lake-8x8": 0.2, "track-bend": 0.25, "track-hairpin": 0.25}


def greedy_values(level, seeds, **settings):
    level = mcterm.load_level(level)
    return np.array([mcterm.evaluate(agent_on(level, seed=seed, **settings).train()).value for seed in seeds])


def late_returns(name, seeds, **settings):
    return np.array(
        [run["mean_return"] for run in mcterm.compare(name, seeds, seed=0, jobs=1, **settings).runs]
    )


def test_the_cliff_over_a_thousand_seeds():
    values = greedy_values("cliff", range(1000))
    assert np.isfinite(values).sum() >= 990
    assert np.median(values) >= -17 - 1e-9


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_levels_end_near_their_optimum_with_no_complaint(name):
    runs = [appraise(agent_on(name, seed=seed).train()) for seed in range(5)]
    assert runs[0].snapshot.settings.title == "first-visit MC"
    optimum, median = runs[0].optimal.value, np.median([run.greedy.value for run in runs])
    allowed = 0.002 if "blackjack" in name else SHARE_OF_OPTIMUM.get(name, 0.1) * abs(optimum)
    assert name == "cliff" or optimum - median <= allowed
    assert [finding.message for run in runs for finding in findings(run) if finding.fix] == []


@pytest.mark.parametrize(
    ("name", "policy", "margin"), [("corners", "random", 0.3), ("blackjack", "stick-20", 0.03)]
)
def test_prediction_converges(name, policy, margin):
    agent = agent_on(name, policy=policy, max_steps=5000).train(500_000)
    exact, common = mcterm.solve(agent.level, policy=policy), agent.visits > 8000
    assert common.sum() > 10
    assert agent.q[common] == pytest.approx(exact.q[common], abs=margin)


def test_exploring_starts_finds_the_optimum():
    assert np.isclose(greedy_values("cliff", range(100), method="exploring-starts"), -13).sum() >= 95
    assert greedy_values("blackjack", range(3), method="exploring-starts").min() > -0.043113 - 0.0005


def test_off_policy_prediction_of_soft_13():
    level = mcterm.load_level("blackjack", start=(13, 2, 1))
    errors = {}
    for sampling in ("weighted", "ordinary"):
        settings = {"method": "off-policy", "sampling": sampling, "policy": "stick-20"}
        agents = [agent_on(level, seed=seed, **settings).train(10) for seed in range(200)]
        pair = level.row_of((13, 2, 1)), 1
        errors[sampling] = np.mean([(agent.q[pair] + 0.277204) ** 2 for agent in agents])
        assert agents[0].train(3_000_000).q[pair] == pytest.approx(-0.277204, abs=0.01)
    assert errors["weighted"] < errors["ordinary"]


def test_off_policy_control_learns():
    assert np.median(greedy_values("cliff", range(5), method="off-policy")) >= -17 - 1e-9
    assert greedy_values("blackjack", [0], method="off-policy")[0] > -0.043113 - 0.002


def test_q_learning_takes_the_edge_and_sarsa_earns_more():
    assert greedy_values("cliff", range(5), method="q-learning") == pytest.approx([-13] * 5)
    assert (
        late_returns("cliff", 5, method="sarsa").min() > late_returns("cliff", 5, method="q-learning").max()
    )


def test_monte_carlo_suffers_least_in_fog():
    late = {
        method: np.median(late_returns("fog", 20, method=method))
        for method in ("on-policy", "sarsa", "q-learning")
    }
    assert late["on-policy"] >= max(late["sarsa"], late["q-learning"]) + 5


@pytest.mark.parametrize("shape", ["maze", "field"])
def test_unseen_maps_reach_the_goal(shape):
    sides = (9, 13, 15, 17, 21, 21, 25, 31)
    maps = [
        mazes.maze(side, side, 100 + seed) if shape == "maze" else scattered(side, 100 + seed, "#", ".", 0.25)
        for seed, side in enumerate(sides)
    ]
    assert np.isfinite([greedy_values(bare(rows), [0])[0] for rows in maps]).all()


def test_a_maze_too_large_for_the_usual_step_cap():
    level = bare(mazes.maze(41, 41, 5))
    assert greedy_values(level, [0])[0] == pytest.approx(mcterm.solve(level).value)


def test_unseen_lakes():
    lakes = [bare(scattered(side, 200 + side, "H", "F", 0.2)) for side in (4, 5, 6, 7, 8)]
    assert np.median([greedy_values(lake, [0])[0] / mcterm.solve(lake).value for lake in lakes]) >= 0.85
