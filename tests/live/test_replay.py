import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcterm.learning.methods import METHODS
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.render.narration import narrate
from mcterm.render.palette import DARK, plain
from mcterm.render.pseudocode import current_job, listing
from mcterm.worlds.cards import hand_of, payoff
from tests.helpers import agent_on, level_of


def tables(snapshot):
    return snapshot.estimates.tolist(), snapshot.policy.tolist()


def replay_of(actions, level="SG", **settings):
    """The first seed whose first episode takes these actions."""
    for seed in range(5000):
        replay = Replay(agent_on(level_of(level), seed=seed, epsilon=1, **settings))
        if [replay.episode.level.actions[action] for action in replay.episode.steps["action"]] == actions:
            return replay
    raise AssertionError


def story(replay):
    lines = []
    for beat in range(replay.beats + 1):
        replay.seek(beat)
        if replay.updating is not None:
            lines.append(plain(narrate(replay, DARK, 2)))
    return lines


@given(
    st.sampled_from(["tiny", "lake", "blackjack", "track-bend"]),
    st.sampled_from(list(METHODS)),
    st.integers(0, 99),
    st.lists(st.integers(0, 120), max_size=5),
)
def test_a_replay_runs_from_the_old_q_to_the_new_by_any_path(name, method, seed, detours):
    agent = agent_on(name, method=method, seed=seed, max_steps=50).train(seed)
    before = tables(Snapshot.of(agent))
    replay, after = Replay(agent), Snapshot.of(agent)
    jobs = [job for job, _ in listing(agent.settings)]
    for beat in detours:
        replay.seek(beat)
        assert current_job(replay) in jobs
        assert narrate(replay, DARK, 1)
    replay.seek(replay.beats)
    assert tables(replay.shown(after)) == tables(after)
    replay.seek(0 if replay.interleaved else replay.turn)
    assert tables(replay.shown(after)) == before


def test_the_backward_pass_shows_its_arithmetic():
    right, repeat, first = story(replay_of(["left", "left", "right"], alpha=0.1, gamma=0.5))
    assert "G ← 0.5 × 0 − 1 = −1 · first visit, N 1" in right
    assert "G ← 0.5 × −1 − 1 = −1.5 · skipped: first visit at t 0" in repeat
    assert "Q ← 0 + 0.1 × (−1.75 + 0) = −0.175 · best was ↑↓←, now ↑↓" in first


def test_a_falling_step_size_is_shown_as_its_fraction():
    agent = agent_on(level_of("SG"), policy=[[0, 1, 0, 0]], alpha="20/n").train(2)
    assert "Q ← −1 + 20/22 × (−1 + 1) = −1" in story(Replay(agent))[0]


def test_weights_flow_back():
    policy = [[0, 1, 0, 0]] * 2
    lines = story(replay_of(["up", "left", "right", "right"], "S.G", method="off-policy", policy=policy))
    assert [line.split(" · ")[2] for line in lines] == ["W 1", "W 4", "W 16"]
    assert "3 of 4 steps usable" in lines[-1]


def test_sarsa_shows_its_own_target():
    lines = story(replay_of(["left", "left", "left", "right"], method="sarsa", alpha=0.5))
    assert "target ← −1 + 1 × −0.5 = −1.5" in lines[1]


@pytest.mark.parametrize("name", ["blackjack", "blackjack-casino"])
def test_the_cards_agree_with_the_reward_learned_from(name):
    agent, dealers = agent_on(name), []
    for _ in range(1500):
        replay = Replay(agent)
        replay.seek(replay.beats)
        dealer = hand_of(replay.dealer_hand)
        assert (
            payoff(hand_of(replay.hand), dealer.result, agent.level.spec.natural)
            == replay.episode.steps["reward"][-1]
        )
        dealers.append(replay.dealer_hand[0].value)
    assert np.mean(np.equal(dealers, 10)) == pytest.approx(4 / 13, abs=0.04)
