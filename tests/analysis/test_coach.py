"""Each message is provoked, and its fix is set against going on without it."""

import numpy as np
import pytest

import mcterm
from mcterm.analysis.appraisal import appraise
from mcterm.analysis.coach import findings
from mcterm.worlds import mazes
from tests.helpers import agent_on, level_of

CORRIDOR = level_of("S" + "F" * 30 + "G", 'kind = "lake"\nslip = 0')
MAZE = level_of("/".join(mazes.maze(15, 15, seed=1)))
CHEAP_PIT = level_of("XS.....G", "[tiles]\nX = { reward = -2 }")

CASES = {
    "no-reward": (CORRIDOR, {"max_steps": 40, "epsilon": 0.1, "alpha": 0.05}, 100),
    "cut-off": ("cliff", {"max_steps": 10, "epsilon": "0.3:0.01:20000"}, 300),
    "loop": (MAZE, {"epsilon": 0.1, "alpha": 0.05, "max_steps": 300}, 2000),
    "held-down": ("cliff", {"epsilon": 0.1, "alpha": "1/n"}, 5000),
    "untried": ("two-prizes", {"epsilon": 0}, 500),
    "unsettled": ("lake", {"epsilon": 0.1, "alpha": 0.5}, 20_000),
}


def finding_of(agent, kind):
    return next((finding for finding in findings(appraise(agent)) if finding.kind == kind), None)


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
    agent, twin = (agent_on(level, method="exploring-starts", episodes=10_000).train() for _ in range(2))
    cured = finding_of(agent, "cut-off").fix.apply(agent).train()
    assert mcterm.evaluate(cured).value > mcterm.evaluate(twin.train()).value


def test_a_pit_that_is_cheaper_than_the_walk():
    agent = agent_on(CHEAP_PIT, epsilon=0.2).train(2000)
    cured = finding_of(agent, "pit").fix.apply(agent).train(30_000)
    assert appraise(agent).pit_chance == pytest.approx(1)
    assert appraise(cured).pit_chance == 0


def test_a_stable_policy_is_given_its_worth():
    (finding,) = findings(appraise(agent := agent_on("tiny").train()))
    assert finding.message == f"Stable since episode {agent.stable_since:,}: worth −3, the optimum."
    assert finding.fix is None


@pytest.mark.parametrize("seed", range(3))
def test_a_young_run_at_cards_gets_no_complaint(seed):
    agent = agent_on("blackjack", seed=seed)
    for more in (300, 1000, 10_000, 100_000):
        assert [finding.message for finding in findings(appraise(agent.train(more))) if finding.fix] == []
