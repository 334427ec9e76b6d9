"""The session is driven by a pretend clock, so nothing here depends on the machine's speed."""

import time
from pathlib import Path

import numpy as np
import pytest

import mcterm
from mcterm.live.session import Session
from mcterm.support.files import unsaved_folder
from mcterm.worlds import mazes
from tests.helpers import agent_on, bare

FRAME = 1 / 25


@pytest.fixture
def start():
    sessions = []

    def start(*agents, **limits):
        sessions.append(session := Session(list(agents), **limits))
        wait_for(lambda: session.tick(0) is not None and session.ready)
        return session

    yield start
    for session in sessions:
        session.close()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def watch(session, seconds):
    for _ in range(round(seconds / FRAME)):
        session.tick(FRAME)
        wait_for(lambda: not session.busy)


def test_left_alone_the_cliff_starts_slowly_and_ends_walking_to_the_goal(start):
    session = start(agent := agent_on("cliff"))
    watch(session, 1)
    assert agent.episodes == 1
    assert 2 <= session.replays[0].moved <= 6
    watch(session, 70)
    assert agent.episodes >= agent.settings.episodes
    assert mcterm.evaluate(agent).value == pytest.approx(-15)


def test_left_alone_blackjack_nears_the_optimum(start):
    watch(start(agent := agent_on("blackjack")), 60)
    assert mcterm.evaluate(agent).value > -0.043113 - 0.005


def test_watching_changes_nothing_that_is_learned(start):
    session = start(agent := agent_on("lake"))
    watch(session, 8)
    for beats in (1, 5, -3, 1000, 1):
        session.step(beats)
    session.set_turbo(True)
    wait_for(lambda: session.tick(FRAME) and agent.episodes > 50_000)
    session.set_turbo(False)
    session.pace.speed = 10_000
    watch(session, 1)
    session.pause()
    assert agent.estimates.tobytes() == agent_on("lake").train(agent.episodes).estimates.tobytes()


@pytest.mark.parametrize("speed", [150, 1000, 100_000])
def test_a_chosen_speed_is_kept(start, speed):
    session = start(agent := agent_on("cliff").train())
    session.pace.speed, first = speed, agent.steps
    watch(session, 10)
    assert (agent.steps - first) / 10 == pytest.approx(speed, rel=0.2)


@pytest.mark.parametrize(
    ("limits", "said"), [({"episodes": 700}, "budget"), ({"until_stable": 40}, "held for 40")]
)
def test_it_pauses_where_train_would_stop(start, limits, said):
    session = start(agent := agent_on("tiny"), **limits)
    watch(session, 40)
    assert session.paused
    assert said in session.news
    assert agent.episodes == agent_on("tiny").train(**limits).episodes


def test_two_agents_keep_in_step(start):
    session = start(*(agents := [agent_on("cliff", method=method) for method in ("sarsa", "on-policy")]))
    session.set_turbo(True)
    wait_for(lambda: session.tick(FRAME) and agents[0].episodes > 200_000)
    session.pause()
    assert agents[0].episodes == agents[1].episodes
    assert np.array_equal(agents[1].q, agent_on("cliff").train(agents[1].episodes).q)


def test_exact_answers_follow_the_settings_and_are_never_stale(start):
    session = start(agent_on("cliff", epsilon=0.1))
    session.pause()

    def now():
        session.tick(FRAME)
        return session.evaluation_workers[0].evaluation(session.snapshots[0])

    wait_for(lambda: now().target)
    assert now().target.value == pytest.approx(-20.707677)
    session.change(0, gamma=0.9)
    wait_for(lambda: now().optimal)
    assert now().optimal.value == pytest.approx(-7.458134)


def test_only_unsaved_learning_is_kept(start):
    session = start(agent_on("tiny"))
    autosaver = session.autosaver
    session.finish_episode()
    assert autosaver.save(0).result().path.parent == Path("saves")
    assert session.keep() == []
    session.finish_episode()
    assert session.keep() == list(unsaved_folder().iterdir()) != []
    assert session.keep() == []


def test_a_snapshot_never_changes_however_large_the_level(start):
    session = start(agent_on(bare(mazes.blank(200, 200))))
    session.step(3000)
    held = [session.latest[0]]
    for beats in (-5, 2):
        session.step(beats)
        session.refresh()
        held.append(session.snapshots[0])
    contents = [snapshot.estimates.tobytes() for snapshot in held]
    session.set_turbo(True)
    wait_for(lambda: session.tick(FRAME) and session.snapshots[0].episodes > 100)
    assert [snapshot.estimates.tobytes() for snapshot in held] == contents
    assert len(set(contents)) > 1
    with pytest.raises(ValueError, match="read-only"):
        held[0].estimates["q"] = 0


def test_a_restart_leaves_nothing_of_the_last_run_and_has_the_same_limit(start):
    session = start(agent_on("tiny").train(5000), episodes=100)
    wait_for(lambda: session.tick(0) is not None and session.evaluation_workers[0].points)
    for episodes_at_the_end in (5100, 100):
        session.set_turbo(True)
        wait_for(lambda: session.tick(FRAME) is not None and session.paused)
        assert session.latest[0].episodes == episodes_at_the_end
        session.restart({})
        worker = session.evaluation_workers[0]
        assert (worker.points, worker.evaluation(session.latest[0]).greedy) == ([], None)


def test_a_change_that_moves_q_shows_at_once(start):
    session = start(agent := agent_on("cliff").train(100))
    session.finish_episode()
    session.change(0, method="off-policy")
    session.refresh()
    assert session.snapshots[0].estimates["q"].tolist() == agent.q.tolist()


def test_saving_twice_to_one_path_leaves_no_copy(start):
    session = start(agent_on("tiny"))
    for _ in range(2):
        session.finish_episode()
        assert session.autosaver.save(0, Path("run.npz")).result().displaced is None


def story_of(session, seconds):
    """Each caption, and the episodes shown, as they come."""
    captions, shown = {}, {}
    for _ in range(round(seconds / FRAME)):
        watch(session, FRAME)
        captions[session.director.caption] = None
        shown |= {replay.trace.number: replay.trace for replay in session.replays}
    return [caption for caption in captions if caption], shown


def test_the_run_is_directed_and_the_very_first_arrival_is_shown(start):
    twin = agent_on("lake")
    while not twin.record_episode().arrived:
        pass
    assert twin.episodes > 5  # so that it falls in a time-lapse
    captions, shown = story_of(start(agent_on("lake")), 55)
    assert shown[twin.episodes].arrived
    told = "\n".join(captions)
    moments = ["knows nothing", "backward pass", f"first time, in episode {twin.episodes}", "into a route"]
    assert sorted(moments, key=told.index) == moments
    assert max(map(len, captions)) <= 78


def test_it_says_when_it_has_settled(start):
    session = start(agent_on("tiny").train(5000))
    wait_for(lambda: watch(session, FRAME) or "settled" in session.director.caption)


def test_between_the_episodes_shown_the_count_rises_evenly(start):
    session, counts = start(agent := agent_on("blackjack")), []
    while agent.episodes < 100_000:
        watch(session, FRAME)
        counts.append(agent.episodes)
    later = np.array([count for count in counts if count >= 100])
    assert (later[1:] / later[:-1]).max() < 1.05


def test_the_first_backward_pass_dwells_on_updates_and_not_on_repeats(start):
    session, frames_on_updates = start(agent_on("cliff")), 0
    while not session.replays or session.replays[0].changes_made <= 3:
        watch(session, FRAME)
        update = session.replays[0].update if session.replays else None
        frames_on_updates += bool(update and update.change)
    assert frames_on_updates * FRAME > 1.5


def test_the_log_keeps_early_episodes_after_the_history_has_merged_them(start):
    session = start(agent := agent_on("cliff"))
    first_return = sum(move.reward for move in agent_on("cliff").record_episode().moves)
    while agent.episodes < 50_000:
        watch(session, 1)
    history = session.snapshots[0].history
    episodes, means = session.logs[0].curve("episode_return", history, 40)
    assert (history.width > 1, episodes[0], means[0]) == (True, 1, first_return)
    assert np.diff([0, *episodes]) @ means == pytest.approx(history.total("episode_return"))


def test_a_run_that_has_learned_nothing_leaves_no_autosave(start):
    session = start(agent_on("cliff"))
    session.change(0, gamma=0.9)
    watch(session, 1)
    assert session.keep() == []
    session.finish_episode()
    assert len(session.keep()) == 1
