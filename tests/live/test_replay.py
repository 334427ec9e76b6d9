import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcterm.learning.methods import METHODS
from mcterm.live.replay import Replay
from mcterm.render.drawings.blackjack import cards_shown
from mcterm.render.narration import narrate
from mcterm.render.palette import DARK, plain
from mcterm.worlds.kinds.blackjack.cards import hand_of, payoff
from tests.helpers import agent_on, level_of


def tables(snapshot):
    return snapshot.estimates.tolist(), snapshot.policy.tolist()


def next_replay(agent):
    return Replay(agent.snapshot(), agent.record_episode())


def replay_of(actions, level="SG", **settings):
    """The first seed whose first episode takes these actions."""
    for seed in range(5000):
        replay = next_replay(agent_on(level_of(level), seed=seed, epsilon=1, **settings))
        if [replay.trace.level.actions[move.action] for move in replay.trace.moves] == actions:
            return replay
    raise AssertionError


def story(replay):
    lines = []
    for beat in range(replay.beats + 1):
        replay.seek(beat)
        if replay.update:
            lines.append(plain(narrate(replay, DARK, 200, 2)))
    return lines


@given(
    st.sampled_from(["tiny", "lake", "blackjack", "track-bend"]),
    st.sampled_from(list(METHODS)),
    st.integers(0, 99),
    st.lists(st.integers(0, 120), max_size=5),
)
def test_a_replay_runs_from_the_old_q_to_the_new_by_any_path(name, method, seed, detours):
    agent = agent_on(name, method=method, seed=seed, max_steps=50).train(seed)
    before = tables(agent.snapshot())
    replay, after = next_replay(agent), agent.snapshot()
    jobs = [job for job, _ in agent.settings.algorithm.pseudocode(agent.settings)]
    for beat in detours:
        replay.seek(beat)
        assert replay.job in jobs
        assert narrate(replay, DARK, 200, 1)
    replay.seek(replay.beats)
    assert tables(replay._tables_now()) == tables(after)  # rebuilt from the trace alone
    replay.seek(0 if agent.settings.bootstraps else replay.outcome_beat)
    assert tables(replay.shown(after)) == before


@given(st.sampled_from(["tiny", "lake", "blackjack"]), st.sampled_from(list(METHODS)), st.integers(0, 99))
def test_each_update_starts_from_the_q_that_was_shown_and_does_its_own_arithmetic(name, method, seed):
    agent = agent_on(name, method=method, seed=seed, max_steps=30).train(seed)
    replay, latest = next_replay(agent), agent.snapshot()
    for beat in range(replay.beats):
        before = replay.shown(latest).estimates["q"]
        replay.seek(beat + 1)
        if replay.update and (change := replay.update.change):
            pair = replay.trace.observation(replay.update.t), replay.trace.moves[replay.update.t].action
            moved = before[pair] + change.step_size * (replay.update.sample - before[pair])
            assert replay.shown(latest).estimates["q"][pair] == pytest.approx(moved)


def test_the_backward_pass_shows_its_arithmetic():
    right, repeat, first = story(replay_of(["left", "left", "right"], alpha=0.1, gamma=0.5))
    assert "G ← 0.5 × 0 − 1 = −1 · first visit, N 1" in right
    assert "G ← 0.5 × −1 − 1 = −1.5\nskipped: a repeat of step 1" in repeat
    assert "Q ← 0 + 0.1 × (−1.75 + 0) = −0.175 · best was ↑↓←, now ↑↓" in first


def test_a_falling_step_size_is_shown_as_its_fraction():
    agent = agent_on(level_of("SG"), policy=[[0, 1, 0, 0]], alpha="20/n").train(2)
    assert "Q ← −1 + 20/22 × (−1 + 1) = −1" in story(next_replay(agent))[0]


def test_weights_flow_back():
    policy = [[0, 1, 0, 0]] * 2
    lines = story(replay_of(["up", "left", "right", "right"], "S.G", method="off-policy", policy=policy))
    assert [line.split(" · ")[2] for line in lines] == ["weight 1", "weight 4", "weight 16"]
    assert "3 of 4 steps usable" in lines[-1]


def test_sarsa_shows_its_own_target():
    lines = story(replay_of(["left", "left", "left", "right"], method="sarsa", alpha=0.5))
    assert "target ← −1 + 1 × −0.5 = −1.5" in lines[1]


@pytest.mark.parametrize("name", ["blackjack", "blackjack-casino"])
def test_the_cards_agree_with_the_reward_learned_from(name):
    agent, dealers = agent_on(name), []
    for _ in range(1500):
        replay = next_replay(agent)
        replay.seek(replay.beats)
        hand, dealers_hand = cards_shown(replay)
        paid = payoff(hand_of(hand), hand_of(dealers_hand).result, agent.level.rule("natural"))
        assert paid == replay.trace.moves[-1].reward
        dealers.append(dealers_hand[0].value)
    assert np.mean(np.equal(dealers, 10)) == pytest.approx(4 / 13, abs=0.04)
