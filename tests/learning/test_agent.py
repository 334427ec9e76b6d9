import copy

import numpy as np
import pytest

import mcterm
from mcterm.learning.methods import METHODS
from mcterm.learning.transfer import carried_over
from mcterm.support.arrays import best_of
from tests.helpers import agent_on, level_of


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["cliff", "blackjack", "track-bend", "fog"])
def test_one_seed_gives_one_q_however_it_is_run(name, method):
    whole = agent_on(name, method=method, max_steps=200).train(3000)
    parts = agent_on(name, method=method, max_steps=200).train(700)
    for _ in range(20):
        parts.record_episode()
        parts.act(parts.level.states[0])
    resumed = mcterm.load_agent(parts.train(780).save("half.npz")).train(1500)
    assert resumed.estimates.tobytes() == whole.estimates.tobytes()
    assert (resumed.steps, resumed.truncated) == (whole.steps, whole.truncated)
    assert not np.array_equal(whole.q, agent_on(name, method=method, max_steps=200, seed=1).train(3000).q)


@pytest.mark.parametrize(
    ("epsilon", "expected"),
    [(0.1, [0.1, 0.1, 0.1]), ("1/k", [1, 1 / 3, 1 / 10]), ("0.5:0.1:4", [0.5, 0.3, 0.1])],
)
def test_epsilon_schedules(epsilon, expected):
    agent = agent_on("tiny", epsilon=epsilon)
    assert [agent.train(more).epsilon for more in (0, 2, 7)] == pytest.approx(expected)


def test_a_schedule_given_later_begins_then_and_outlasts_saves_and_edits():
    agent = agent_on("tiny").train(100)
    agent.epsilon = "0.5:0.1:4"
    agent.train(2).change(epsilon="0.5:0.1:4")
    heirs = [agent, mcterm.load_agent(agent.save("run.npz")), carried_over(agent, agent.level)]
    assert [heir.epsilon for heir in heirs] == pytest.approx([0.3] * 3)
    assert agent.fresh().train(1).epsilon == pytest.approx(0.4)


def test_the_learner_follows_a_schedule_given_later():
    scheduled, fixed = (agent_on("cliff").train(100) for _ in range(2))
    scheduled.epsilon, fixed.epsilon = "1:0:50", 1
    assert scheduled.train(1).q.tolist() == fixed.train(1).q.tolist()


def test_stability_is_counted_afresh_under_new_settings():
    agent = agent_on(level_of("SG")).train(1000)
    assert agent.train(until_stable=50).episodes == 1000
    agent.gamma = 0.5
    assert agent.train(until_stable=50).episodes >= 1050


def test_until_stable_stops_exactly_when_the_best_actions_have_held():
    agent = agent_on("tiny").train(100_000, until_stable=50)
    twin, changed = agent_on("tiny"), 0
    while twin.episodes < agent.episodes:
        before = twin.greedy
        changed = twin.episodes if not np.array_equal(before, twin.train(1).greedy) else changed
    assert agent.episodes - changed >= 50
    assert agent.episodes == agent.stable_since + 50 < 100_000


def test_stability_is_not_counted_before_q_moves():
    assert agent_on("lake-8x8", max_steps=3).train(500, until_stable=10).episodes == 500


def test_history_keeps_its_totals_in_fixed_memory():
    agent = agent_on(level_of("SG"), policy=[[0, 1, 0, 0]]).train(123_457)
    assert len(agent.history.bins) <= 1024
    assert (agent.steps, agent.history.total("episode_return")) == (123_457, -123_457)
    assert agent.history.curve("episode_return", 50)[1].tolist() == [-1] * 50


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"epsilon": 1.5}, "from 0 to 1"),
        ({"alpha": 0}, "above 0"),
        ({"gamma": float("nan")}, "from 0 to 1"),
        ({"max_steps": 10**7}, "1,000,000"),
        ({"seed": -1}, "whole number"),
        ({"initial_q": float("inf")}, "within"),
        ({"epsilom": 0.1}, "Did you mean epsilon"),
        ({"sampling": "ordinary"}, "only the off-policy"),
        ({"method": "sarsa", "visits": "every"}, "no visits to choose"),
        ({"method": "q-learning", "policy": "random"}, "Use sarsa"),
        ({"method": "off-policy", "epsilon": 0}, "explores"),
        ({"policy": "stick-20"}, "at Blackjack stick-20"),
        ({"policy": [[1, 2]]}, "shape"),
    ],
)
def test_refused_settings(settings, reason):
    with pytest.raises(mcterm.InputError, match=reason):
        agent_on("cliff", **settings)


@pytest.mark.parametrize(
    "step",
    [
        ((9, 9), "up", 0),
        ((3, 1), "up", 0),
        ((3, 0), "jump", 0),
        ((3, 0), 4, 0),
        ((3, 0), "up", np.nan),
        ((3, 0), "up"),
    ],
)
def test_a_bad_episode_teaches_nothing(step):
    agent = agent_on("cliff")
    with pytest.raises(mcterm.InputError):
        agent.learn([((3, 0), "up", -1.0), step])
    assert not agent.visits.any()


def test_nan_written_into_q_never_reaches_the_kernel():
    agent = agent_on("cliff")
    agent.q[0, 0] = np.nan
    with pytest.raises(mcterm.InputError, match="finite"):
        agent.train(1)


def test_writes_to_q_are_seen_for_as_long_as_any_part_of_it_is_held():
    agent = agent_on(level_of("S.G"), epsilon=0, alpha=1e-9)
    row = agent.q[0]
    for action in (2, 1, 3):
        row[:] = np.eye(4)[action]
        assert agent.act((0, 0)) == action
        row[:] = np.eye(4)[3 - action]
        assert agent.record_episode().moves[0].action == 3 - action


def test_reading_q_does_not_make_later_calls_look_over_the_whole_table(monkeypatch):
    agent, sizes = agent_on("cliff"), []
    monkeypatch.setattr("mcterm.learning.agent.best_of", lambda q: sizes.append(len(q)) or best_of(q))
    held = agent.q
    agent.act((3, 0))
    agent.probabilities((3, 0))
    agent.learn([((3, 0), "up", -1.0)])
    del held
    for _ in range(3):
        agent.train(1).act((3, 0))
    assert sizes == [1, 1, 1, 37]


def test_a_copy_learns_on_its_own():
    agent = agent_on("cliff").train(5)
    held, twin = agent.q, copy.deepcopy(agent)
    twin.q[0, 0] = 99
    assert held[0, 0] != 99
    assert twin.act((0, 0)) == 0
