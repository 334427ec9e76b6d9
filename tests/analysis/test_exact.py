import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from hypothesis import given, settings
from hypothesis import strategies as st

import mcterm
from mcterm.analysis.route import greedy_route
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.worlds import mazes
from mcterm.worlds.bundled import bundled_path
from mcterm.worlds.level_file import level_from_text
from tests.helpers import agent_on, level_of


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("cliff", {}, -13),
        ("cliff", {"gamma": 0.9}, -7.458134),
        ("cliff", {"epsilon": 0.1}, -20.707677),
        ("lake", {}, 0.542026),
        ("lake", {"gamma": 1}, 0.823529),
        ("lake-8x8", {}, 0.414640),
        ("lake-8x8", {"gamma": 1}, 1),
        ("windy", {}, -15),
        ("maze", {}, 0.513342),
        ("four-by-three", {}, 0.745308),
        ("blackjack", {}, -0.043113),
        ("blackjack", {"policy": "random"}, -0.394175),
        ("blackjack", {"policy": "stick-20"}, -0.350111),
        ("blackjack-casino", {}, -0.025729),
    ],
)
def test_published_values(name, question, value):
    assert mcterm.solve(mcterm.load_level(name), **question).value == pytest.approx(value, abs=1e-6)


def test_published_variants():
    kings = level_from_text("moves = 8\n" + bundled_path("windy").read_text(encoding="utf-8"))
    assert mcterm.solve(kings).value == pytest.approx(-7, abs=1e-6)
    plain = level_of("", 'kind = "blackjack"\nnatural = "plain"')
    assert mcterm.solve(plain).value == pytest.approx(-0.046556, abs=1e-6)
    soft_13 = mcterm.load_level("blackjack", start="13,2,1")
    assert mcterm.solve(soft_13, policy="stick-20").value == pytest.approx(-0.277204, abs=1e-6)
    assert mcterm.solve(mcterm.load_level("corners"), policy="random").v[:3] == pytest.approx(
        [-14, -20, -22], abs=1e-6
    )


def test_the_best_epsilon_greedy_route_keeps_off_the_edge():
    cliff = mcterm.load_level("cliff")
    assert len(greedy_route(cliff.model, mcterm.solve(cliff, epsilon=0.1).masks).moves) == 15


def test_the_blackjack_chart():
    level = mcterm.load_level("blackjack")
    sticks = {state for state, best in zip(level.states, mcterm.solve(level).greedy, strict=True) if best[0]}
    lowest = [
        [min(s for s, d, a in sticks if (d, a) == (dealer, ace)) for dealer in range(1, 11)] for ace in (0, 1)
    ]
    assert lowest == [[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]]


@settings(max_examples=15)
@given(st.integers(3, 6), st.integers(0, 999), st.booleans(), st.sampled_from([0.5, 0.9, 0.97]))
def test_agrees_with_value_iteration_on_gymnasiums_tables(side, seed, slippery, gamma):
    rows = generate_random_map(side, seed=seed)
    table = gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=slippery).unwrapped.P
    v = [0.0] * len(table)
    for _ in range(700):
        v = [
            max(
                sum(p * (r + gamma * v[s] * (not end)) for p, s, r, end in ways)
                for ways in table[state].values()
            )
            for state in table
        ]
    level = level_of("/".join(rows), 'kind = "lake"\n' + ("" if slippery else "slip = 0"))
    assert mcterm.solve(level, gamma).v == pytest.approx(np.array(v)[level.gym_numbers], abs=1e-6)


@given(st.integers(0, 999), st.floats(0.05, 0.9))
def test_epsilon_greedy_improvement_never_hurts(seed, epsilon):
    level = mcterm.load_level("four-by-three")
    before = mcterm.solve(level, epsilon=epsilon, policy=np.random.default_rng(seed).random((9, 4)))
    assert (mcterm.solve(level, epsilon=epsilon, policy=before.q).v >= before.v - 1e-9).all()


def test_a_policy_that_never_ends():
    assert mcterm.solve(level_of("S.G"), policy=[[0, 0, 0, 1]] * 2).value == -np.inf
    assert mcterm.solve(level_of("S.G", "step = 0"), policy=[[0, 0, 0, 1]] * 2).value == 0
    assert mcterm.solve(level_of("S.G"), 0.5, policy=[[0, 0, 0, 1]] * 2).value == pytest.approx(-2)


def test_an_optimal_policy_arrives_even_when_every_safe_move_ties():
    level = level_of("SFFF/FHFH/FFFH/HFFG", 'kind = "lake"\nslip = 0')
    assert mcterm.solve(level, 1, policy=mcterm.solve(level, 1).greedy).value == pytest.approx(1)


def test_rewards_that_can_be_collected_for_ever_get_a_statement():
    level = level_of("S$G", '[tiles]\n"$" = { reward = 5 }')
    with pytest.raises(mcterm.NoExactAnswer, match="for ever"):
        mcterm.solve(level)
    assert mcterm.solve(level, 0.5).value == pytest.approx((5 - 0.5) / (1 - 0.25))


def test_a_greedy_policy_splits_its_ties():
    assert mcterm.evaluate(agent_on(level_of("SG"))).value == pytest.approx(-4)


def test_the_solver_process_can_be_cancelled_and_used_again():
    solver = SolverProcess(level_of("/".join(mazes.blank(60, 60)), "slip = 0.2").model)
    threading.Timer(0.05, solver.cancel).start()
    with pytest.raises(Cancelled):
        for tenths in range(1, 1000):
            solver.optimum(1 - 1 / tenths, 0.0)
    assert solver.optimum(0.0, 0.0).value == -1
    solver.close()


def test_a_solution_can_be_given_as_a_policy():
    cliff = mcterm.load_level("cliff")
    assert mcterm.solve(cliff, policy=mcterm.solve(cliff)).value == pytest.approx(-13)
    assert mcterm.solve(cliff, policy=mcterm.solve(cliff, epsilon=0.1)).value == pytest.approx(-15)
    assert mcterm.Agent(cliff, policy=mcterm.solve(cliff)).train(1).steps == 13
    with pytest.raises(mcterm.InputError, match="shape"):
        mcterm.solve(cliff, policy=mcterm.solve(mcterm.load_level("lake")))
