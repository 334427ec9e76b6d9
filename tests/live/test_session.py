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
    assert 4 <= session.replays[0].moved <= 12
    watch(session, 25)
    assert agent.episodes >= agent.settings.episodes
    assert mcterm.evaluate(agent).value == pytest.approx(-15)


def test_left_alone_blackjack_nears_the_optimum(start):
    watch(start(agent := agent_on("blackjack")), 30)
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
    assert autosaver.keep() == []
    session.finish_episode()
    assert autosaver.keep() == list(unsaved_folder().iterdir()) != []
    assert autosaver.keep() == []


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
        session.restart(seed=None)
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
