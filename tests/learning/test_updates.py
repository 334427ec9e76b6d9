"""The updates, against worked numbers and plain versions of the textbook's boxes."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import agent_on, level_of

UP, RIGHT, DOWN, LEFT = range(4)
S = (0, 0)


def moves(*actions):
    return [(S, action, -1.0) for action in actions]


@pytest.mark.parametrize(
    ("settings", "left", "left_visits", "right"),
    [
        ({}, -3, 1, -1),
        ({"gamma": 0.5}, -1.75, 1, -1),
        ({"visits": "every"}, -2.5, 2, -1),
        ({"alpha": 0.1}, -0.3, 1, -0.1),
    ],
)
def test_the_worked_table(settings, left, left_visits, right):
    agent = agent_on(level_of("SG"), **{"alpha": "1/n", "gamma": 1} | settings)
    agent.learn(moves("left", "left", "right"))
    assert agent.q[0, [LEFT, RIGHT]] == pytest.approx([left, right])
    assert agent.visits[0].tolist() == [0, 1, 0, left_visits]


@pytest.mark.parametrize("method", ["on-policy", "off-policy", "sarsa"])
def test_the_step_size_c_over_n(method):
    agent = agent_on(level_of("SG"), method=method, alpha=" 20 / N ")
    for reward in (10, 0, 5):
        agent.learn([(S, "right", reward)])
    assert (agent.alpha, agent.q[0, RIGHT]) == ("20/n", pytest.approx(4.588745, abs=1e-6))


def test_ties_share_evenly():
    agent = agent_on(level_of("SG"), epsilon=0.1)
    agent.q[0] = [1, 0, 1, 0]
    assert agent.probabilities(S) == pytest.approx([0.475, 0.025, 0.475, 0.025])
    assert agent_on(level_of("SG"), epsilon=0).probabilities(S) == pytest.approx([0.25] * 4)


def test_actions_are_drawn_with_those_chances():
    agent = agent_on(
        level_of(".G./GSG/.G."), epsilon=0.4, policy=[[0, 0, 0, 0]] * 2 + [[1, 0, 1, 0]] + [[0] * 4] * 2
    )
    shares = agent.train(100_000).visits[agent.level.observation_of((1, 1))] / 100_000
    assert shares == pytest.approx([0.4, 0.1, 0.4, 0.1], abs=0.006)


@pytest.mark.parametrize(("method", "expected"), [("sarsa", -1), ("q-learning", -0.875)])
def test_one_step_methods(method, expected):
    agent = agent_on(level_of("SG"), method=method, alpha=0.5, gamma=1)
    agent.learn(moves("left", "left", "left", "right"))
    assert agent.q[0, LEFT] == pytest.approx(expected)


@pytest.mark.parametrize("sampling", ["weighted", "ordinary"])
def test_importance_weights_are_16_4_1(sampling):
    agent = agent_on(
        level_of("S.G"), method="off-policy", sampling=sampling, epsilon=1, policy=[[0, 1, 0, 0]] * 2
    )
    agent.learn([*moves("left", "right"), ((0, 1), "right", -1.0)])
    pairs = [0, 0, 1], [LEFT, RIGHT, RIGHT]
    if sampling == "weighted":
        assert agent.estimates["weight"][pairs].tolist() == [16, 4, 1]
        assert agent.q[pairs].tolist() == [-3, -2, -1]
    else:
        assert agent.q[pairs].tolist() == [16 * -3, 4 * -2, -1]


def textbook(episodes, gamma, alpha, every_visit):
    q, n = defaultdict(float), Counter()
    for episode in episodes:
        g = 0.0
        for t, (state, action, reward) in reversed(list(enumerate(episode))):
            g = gamma * g + reward
            if every_visit or (state, action) not in [step[:2] for step in episode[:t]]:
                n[state, action] += 1
                size = alpha
                if isinstance(alpha, str):
                    c = float(alpha.removesuffix("/n"))
                    size = c / (c - 1 + n[state, action])
                q[state, action] += size * (g - q[state, action])
    return q, n


def assert_agrees(agent, q, n):
    for row, state in enumerate(agent.level.states):
        assert agent.q[row] == pytest.approx([q[state, action] for action in range(4)], abs=1e-9)
        assert agent.visits[row].tolist() == [n[state, action] for action in range(4)]


steps = st.tuples(st.sampled_from([(0, 0), (0, 1), (0, 2)]), st.integers(0, 3), st.floats(-10, 10))
rules = (
    st.floats(0, 1),
    st.sampled_from(["1/n", "2.5/n", "20/n", 0.1, 1.0]),
    st.sampled_from(["first", "every"]),
)


@given(st.lists(st.lists(steps, min_size=1, max_size=12), max_size=6), *rules)
def test_given_episodes_agree_with_the_textbook(episodes, gamma, alpha, visits):
    agent = agent_on(level_of("S..G"), gamma=gamma, alpha=alpha, visits=visits)
    for episode in episodes:
        agent.learn(episode)
    assert_agrees(agent, *textbook(episodes, gamma, alpha, visits == "every"))


@given(st.integers(0, 999), st.sampled_from(["on-policy", "exploring-starts"]), *rules)
def test_its_own_episodes_agree_with_the_textbook(seed, method, gamma, alpha, visits):
    level = level_of("S.C/X.G", "slip = 0.3")
    agent = agent_on(level, seed=seed, method=method, gamma=gamma, alpha=alpha, visits=visits, max_steps=8)
    played = [agent.record_episode().moves for _ in range(8)]
    episodes = [[(level.states[move.state], move.action, move.reward) for move in moves] for moves in played]
    assert_agrees(agent, *textbook(episodes, gamma, alpha, visits == "every"))


def test_a_cut_off_episode_is_learned_from_and_counted():
    agent = agent_on(level_of("S.G"), policy=[[0, 0, 0, 1]] * 2, max_steps=5)
    assert not agent.record_episode().finished
    assert (agent.q[0, LEFT], agent.truncated, agent.steps) == (-5, 1, 5)


def test_sarsa_bootstraps_at_the_cap():
    agent = agent_on(
        level_of("S.G"), method="sarsa", policy=[[0, 0, 0, 1]] * 2, max_steps=1, alpha=1, initial_q=-7
    )
    assert agent.train(1).q[0, LEFT] == -8


def test_a_new_gamma_restarts_the_average_but_keeps_q_and_visits():
    agent = agent_on(level_of("SG"), alpha="1/n", gamma=1)
    for _ in range(9):
        agent.learn(moves("left", "right"))
    agent.change(gamma=0.5)
    assert (agent.q[0, LEFT], agent.visits[0, LEFT]) == (-2, 9)
    agent.learn(moves("left", "right"))
    assert (agent.q[0, LEFT], agent.visits[0, LEFT]) == (-1.5, 10)
    assert np.array_equal(agent.marks, [(9, "γ 0.5")])


def test_c_over_n_after_a_constant_step_counts_from_one():
    agent = agent_on(level_of("SG"), alpha=0.5)
    for _ in range(9):
        agent.learn(moves("left", "right"))
    agent.alpha = "20/n"
    for reward in (10, 0, 5):
        agent.learn([(S, "right", reward)])
    assert agent.q[0, RIGHT] == pytest.approx(4.588745, abs=1e-6)
