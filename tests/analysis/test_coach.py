"""Each message is provoked, and its fix is set against going on without it."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.analysis.coach import findings
from mcterm.analysis.evaluation import evaluate_run
from mcterm.learning.methods import METHODS
from mcterm.worlds import mazes
from tests.helpers import agent_on, level_of, run

CORRIDOR = level_of("S" + "F" * 30 + "G", 'kind = "lake"\nslip = 0\n[agent]\nmethod = "on-policy"')
MAZE = level_of("/".join(mazes.maze(15, 15, seed=1)), '[agent]\nmethod = "on-policy"')
CHEAP_PIT = level_of("XS.....G", "[tiles]\nX = { reward = -2 }")
FARM = '[tiles]\n"$" = { reward = 5 }\n---\nS.$..G'

CASES = {
    "no-reward": (CORRIDOR, {"max_steps": 40, "epsilon": 0.1, "alpha": 0.05}, 100),
    "cut-off": ("cliff", {"max_steps": 10}, 300),
    "loop": (MAZE, {"epsilon": 0.1, "alpha": 0.05, "max_steps": 300}, 2000),
    "held-down": ("cliff", {"alpha": "1/n", "max_steps": 1000}, 5000),
    "untried": ("two-prizes", {"epsilon": 0}, 500),
    "unsettled": ("lake", {"epsilon": 0.1, "alpha": 0.5}, 20_000),
    "short": ("fog", {"method": "sarsa", "epsilon": 0.1, "episodes": 20_000}, 20_000),
}


def finding_of(agent, kind):
    return next((finding for finding in findings(evaluate_run(agent)) if finding.topic == kind), None)


def complaints(agent, ended=False):
    return [finding for finding in findings(evaluate_run(agent), ended) if finding.is_complaint]


@pytest.mark.parametrize("kind", CASES)
def test_the_fix_helps(kind):
    level, settings, episodes = CASES[kind]
    fixed, left_alone = [], []
    for seed in range(8):
        agent, twin = (agent_on(level, seed=seed, **settings).train(episodes) for _ in range(2))
        if finding := finding_of(agent, kind):
            fixed.append(mcterm.evaluate(finding.fix.apply(agent).train(30_000)).value)
            left_alone.append(mcterm.evaluate(twin.train(30_000)).value)
    assert len(fixed) >= 3
    assert np.sum(np.greater(fixed, left_alone)) > len(fixed) / 2, (fixed, left_alone)


def test_exploring_starts_that_are_cut_off_need_more_episodes():
    level = level_of("/".join(mazes.maze(25, 25, seed=1)))
    agent, twin = (agent_on(level, episodes=10_000).train() for _ in range(2))
    fix = finding_of(agent, "cut-off").fix
    assert list(fix.changes) == ["episodes"]
    assert mcterm.evaluate(fix.apply(agent).train(300_000)).value > mcterm.evaluate(twin.train()).value


def test_a_pit_that_is_cheaper_than_the_walk():
    agent = agent_on(CHEAP_PIT, epsilon=0.2).train(2000)
    cured = finding_of(agent, "pit").fix.apply(agent).train(30_000)
    assert evaluate_run(agent).pit_chance == pytest.approx(1)
    assert evaluate_run(cured).pit_chance == 0


def test_an_endless_reward_is_offered_a_lower_gamma_and_nothing_else():
    Path("farm.txt").write_text(FARM)
    advice = [line for line in run("train farm.txt --episodes 3000").stderr.splitlines() if "Try" in line]
    assert advice == ["A reward can be collected for ever, so Q has no limit. Try --gamma 0.9"]
    # Stepping on and off the prize is then the best policy, and being cut off is no fault.
    assert complaints(agent_on("farm.txt", gamma=0.9, episodes=3000).train()) == []


@given(
    st.sampled_from(["lake", "windy", "two-prizes", "maze"]),
    st.sampled_from(["exploring-starts", "off-policy", "q-learning"]),
    st.integers(0, 99),
    st.sampled_from([1, 30, 300, 10_000]),
)
def test_a_run_that_ends_well_short_is_always_told(name, method, seed, episodes):
    """These methods aim at the optimum."""
    agent = agent_on(name, method=method, seed=seed).train(episodes)
    value, optimum = mcterm.evaluate(agent).value, mcterm.solve(agent.level).value
    told = "short" in [finding.topic for finding in complaints(agent, ended=True)]
    assert told == (value < optimum - 0.1 * abs(optimum))


def test_half_of_a_small_optimum_is_well_short():
    # At γ = 0.5 the optimum is 0.5⁹, and dithering at one cell gives up a third of it.
    agent = agent_on(level_of("S.........G", "step = 0\n[tiles]\nG = { reward = 1 }"), gamma=0.5, epsilon=0)
    agent.q[:, 1] = agent.q[0, 3] = 1
    agent.learn([((0, 9), "right", 1.0)])
    assert "worth 0.001302, not 0.001953" in complaints(agent, ended=True)[-1].message


def test_a_prediction_that_is_far_off_is_told():
    (*_, last) = complaints(agent_on("windy", policy="random", episodes=300).train())
    assert last.message.startswith("Far from its target")
    assert list(last.fix.changes) == ["max_steps"]
    assert complaints(agent_on("corners", policy="random", episodes=20_000).train()) == []


def test_the_cliffs_detour_is_no_fault():
    (finding,) = findings(evaluate_run(agent_on("cliff").train()))
    assert finding.message.endswith("worth −15, as it should be at this ε.")
    assert not finding.is_complaint


def test_a_stable_policy_is_given_its_worth():
    (finding,) = findings(evaluate_run(agent := agent_on("tiny").train()))
    assert finding.message == f"Stable since episode {agent.stable_since:,}: worth −3, the optimum."
    assert not finding.is_complaint


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["blackjack", "cliff", "big-maze"])
def test_a_young_run_under_the_defaults_gets_no_complaint(name, method):
    agent = agent_on(name, method=method)
    for more in (60, 300, 1000):
        assert complaints(agent.train(more)) == []


def test_the_command_offers_the_fix_for_the_cause_and_not_for_its_symptoms():
    told = run("train lake --seed 1 --alpha 0.9").stderr
    assert [line.partition("Try ")[2] for line in told.splitlines() if "Try" in line] == ["--alpha 20/n"]


def test_a_fix_works_however_long_the_run_has_been_lost():
    ledge = level_of(f"{'C' * 18}/S{'.' * 16}G/{'C' * 18}")
    agent = agent_on(ledge, method="on-policy", alpha="20/n", episodes=200_000).train()
    agent.change(method="exploring-starts")
    assert mcterm.evaluate(agent.train(20_000)).value == pytest.approx(-17)


def test_ordinary_sampling_in_control_is_offered_weighted():
    agent = agent_on("cliff", method="off-policy", sampling="ordinary", episodes=3000).train()
    assert complaints(agent)[0].fix.changes == {"sampling": "weighted"}
