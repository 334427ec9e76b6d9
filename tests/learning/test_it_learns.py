"""Default settings must really learn. `python -m benchmarks learning` does the same on many more seeds."""

import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import mcterm
from mcterm.analysis.coach import findings
from mcterm.analysis.evaluation import evaluate_run
from mcterm.worlds import mazes
from mcterm.worlds.bundled import BUNDLED
from tests.helpers import agent_on, bare, level_of, scattered

# The median greedy value of eleven default runs of release 0.1.0, rounded down; lake-8x8 has a target.
AT_LEAST = {
    "tiny": -3,
    "corners": -2,
    "four-by-three": 0.7453,
    "cliff": -17,
    "shortcut": -17.9631,
    "two-prizes": 5.9873,
    "maze": 0.5133,
    "windy": -15,
    "blackjack": -0.0445,  # as good as any run: its settings are the same
    "blackjack-casino": -0.027,
    "lake": 0.5324,
    "icy-bridge": 16.1949,
    "fog": 7,
    "lake-8x8": 0.386,
    "big-maze": -32,
    "track-bend": -8.2872,
    "track-hairpin": -9.7691,
}


def greedy_values(level, seeds, **settings):
    level = mcterm.load_level(level)
    return np.array([mcterm.evaluate(agent_on(level, seed=seed, **settings).train()).value for seed in seeds])


def late_returns(name, seeds, **settings):
    return np.array(
        [run["mean_return"] for run in mcterm.compare(name, seeds, seed=0, jobs=1, **settings).runs]
    )


def test_the_cliff_converges_in_every_cell():
    cliff = mcterm.load_level("cliff")
    target = mcterm.solve(cliff, epsilon=0.1).q.max(axis=1)
    agents = [agent_on(cliff, seed=seed).train(2000) for seed in range(20)]
    assert sum(agent.truncated < 2000 for agent in agents) > 10
    for agent in agents:
        agent.train(agent.settings.episodes - 2000)
    assert np.isclose([mcterm.evaluate(agent).value for agent in agents], -15).sum() >= 19
    right = [np.mean(np.abs(agent.q.max(axis=1) / target - 1) <= 0.1) for agent in agents]
    assert np.median(right) >= 0.95


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_levels_end_near_their_optimum_with_no_complaint(name):
    runs = [evaluate_run(agent_on(name, seed=seed).train()) for seed in range(3)]
    assert runs[0].snapshot.settings.title == "first-visit MC"
    assert np.median([run.greedy.value for run in runs]) >= AT_LEAST[name] - 1e-9
    assert [finding.message for run in runs for finding in findings(run) if finding.is_complaint] == []


@pytest.mark.parametrize(
    ("name", "policy", "margin"), [("corners", "random", 0.3), ("blackjack", "stick-20", 0.03)]
)
def test_prediction_converges(name, policy, margin):
    agent = agent_on(name, policy=policy, max_steps=5000).train(500_000)
    exact, common = mcterm.solve(agent.level, policy=policy), agent.visits > 8000
    assert common.sum() > 10
    assert agent.q[common] == pytest.approx(exact.q[common], abs=margin)


def test_exploring_starts_finds_the_optimum():
    assert (
        np.isclose(greedy_values("cliff", range(100), method="exploring-starts", episodes=50_000), -13).sum()
        >= 95
    )
    assert greedy_values("blackjack", range(3), method="exploring-starts").min() > -0.043113 - 0.0005


def test_off_policy_prediction_of_soft_13():
    level = mcterm.load_level("blackjack", start=(13, 2, 1))
    errors = {}
    for sampling in ("weighted", "ordinary"):
        settings = {"method": "off-policy", "sampling": sampling, "policy": "stick-20"}
        agents = [agent_on(level, seed=seed, **settings).train(10) for seed in range(200)]
        pair = level.observation_of((13, 2, 1)), 1
        errors[sampling] = np.mean([(agent.q[pair] + 0.277204) ** 2 for agent in agents])
        assert agents[0].train(3_000_000).q[pair] == pytest.approx(-0.277204, abs=0.01)
    assert errors["weighted"] < errors["ordinary"]


def test_off_policy_control_learns():
    assert np.median(greedy_values("cliff", range(3), method="off-policy")) == pytest.approx(-13)
    assert greedy_values("blackjack", [0], method="off-policy")[0] > -0.043113 - 0.002


def test_q_learning_takes_the_edge_and_sarsa_earns_more():
    assert greedy_values("cliff", range(5), method="q-learning", episodes=5000) == pytest.approx([-13] * 5)
    sarsa, q_learning = (late_returns("cliff", 5, method=m, episodes=5000) for m in ("sarsa", "q-learning"))
    assert sarsa.min() > q_learning.max()


def test_monte_carlo_suffers_least_in_fog():
    late = {
        method: np.median(late_returns("fog", 20, method=method, episodes=200_000))
        for method in ("on-policy", "sarsa", "q-learning")
    }
    assert late["on-policy"] >= max(late["sarsa"], late["q-learning"]) + 5


UNSEEN = {
    "corridor": ["S" + "." * 38 + "G"],
    "short corridor": ["S" + "." * 18 + "G"],
    "small maze": mazes.maze(9, 9, 100),
    "large maze": mazes.maze(31, 31, 101),
    "walls": scattered(21, 102, "#", ".", 0.25),
    "few pits": scattered(4, 103, "X", ".", 0.2),
    "pits": scattered(8, 104, "X", ".", 0.2),
    "many pits": scattered(31, 105, "X", ".", 0.2),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_unseen_maps_end_near_their_optimum_with_or_without_a_header(name):
    named = level_of("/".join(UNSEEN[name]), 'name = "x"')
    assert agent_on(named).settings == agent_on(bare(UNSEEN[name])).settings
    assert greedy_values(named, [0])[0] >= 1.1 * mcterm.solve(named).value


def test_a_maze_too_large_for_the_usual_step_cap():
    level = bare(mazes.maze(41, 41, 5))
    assert greedy_values(level, [0])[0] == pytest.approx(mcterm.solve(level).value)


def test_gymnasiums_random_lakes():
    lakes = [bare(generate_random_map(8, seed=seed)) for seed in range(5)]
    shares = [greedy_values(lake, [0])[0] / mcterm.solve(lake).value for lake in lakes]
    assert np.median(shares) >= 0.9
    assert min(shares) >= 0.6


@pytest.mark.parametrize(
    ("rows", "header", "optimum"),
    [
        (f"{'C' * 18}/S{'.' * 16}G/{'C' * 18}", "", -17),
        (f"{'H' * 18}/S{'F' * 16}G/{'H' * 18}", 'kind = "lake"\nslip = 0', 0.99**16),
        (f"G.S{'.' * 25}$", '[tiles]\n"$" = { reward = 100, ends = true }', 100 - 25),
    ],
    ids=["ledge", "ice bridge", "far prize"],
)
def test_small_maps_whose_best_goal_a_random_walk_would_miss(rows, header, optimum):
    assert greedy_values(level_of(rows, header), [0], episodes=200_000)[0] == pytest.approx(optimum)


def test_a_large_racetrack():
    rows = ["#" * 12 + "." * 17 + "F"] * 6 + ["#" * 12 + "." * 8 + "#" * 10] * 10 + ["." * 20 + "#" * 10] * 6
    track = bare(rows + ["." * 7 + "#" * 23] * 14 + ["S" * 7 + "#" * 23])
    assert greedy_values(track, [0])[0] >= 1.1 * mcterm.solve(track).value
