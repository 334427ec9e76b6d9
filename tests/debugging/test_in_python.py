"""`mcterm.debug`, which is also the quick way to try the checks on many learners."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcterm
from tests.helpers import level_of

TABLES = {
    "array": lambda states, actions, q: np.full((states, actions), q),
    "float32": lambda states, actions, q: np.full((states, actions), q, np.float32),
    "lists": lambda states, actions, q: [[q] * actions for _ in range(states)],
    "rows by state": lambda states, actions, q: defaultdict(lambda: np.full(actions, q)),
    "dictionaries": lambda states, actions, q: defaultdict(lambda: dict.fromkeys(range(actions), q)),
}
STEP_SIZES = {
    "0.25": lambda count, episode: 0.25,
    "1/n": lambda count, episode: 1 / count,
    "1/(n+1)": lambda count, episode: 1 / (count + 1),
    "n^-0.7": lambda count, episode: count**-0.7,
    "decaying": lambda count, episode: max(0.05, 0.6 * 0.99**episode),
}


@dataclass
class Student:
    """A sound learner, in any of many ways."""

    method: str = "first"
    table: str = "array"
    alpha: str = "1/n"
    gamma: float = 0.9
    epsilon: float = 0.2
    initial_q: float = 0.0
    evaluates_every: int = 0
    seed: int = 0

    def train(self, env, episodes, reshape=lambda reward, ended: reward):
        self.actions, self.luck, self.counts = range(env.action_space.n), Random(self.seed), defaultdict(int)
        self.q = TABLES[self.table](env.observation_space.n, env.action_space.n, self.initial_q)
        env = mcterm.debug(env, table=self.q)
        env.reset(seed=self.seed)
        for episode in range(1, episodes + 1):
            learns = not self.evaluates_every or episode % self.evaluates_every
            self.play(env, episode, learns, reshape)
        return env.report()

    def choose(self, state, explores):
        values = [self.q[state][action] for action in self.actions]
        if explores and self.luck.random() < self.epsilon:
            return self.luck.choice(self.actions)
        return self.luck.choice([action for action in self.actions if values[action] == max(values)])

    def play(self, env, episode, learns, reshape):
        (state, _), steps, over = env.reset(), [], False
        action = self.choose(state, learns)
        while not over:
            following, reward, ended, cut_off, _ = env.step(action)
            reward, then, over = reshape(reward, ended), self.choose(following, learns), ended or cut_off
            if learns and self.method in ("sarsa", "q-learning"):
                options = [then] if self.method == "sarsa" else self.actions
                value = 0 if ended else max(self.q[following][option] for option in options)
                self.update(state, action, reward + self.gamma * value, episode)
            steps.append((state, action, reward))
            state, action = following, then
        g = 0.0
        for t in reversed(range(len(steps)) if learns and self.method in ("first", "every") else ()):
            g = self.gamma * g + steps[t][2]
            if self.method == "every" or steps[t][:2] not in [step[:2] for step in steps[:t]]:
                self.update(*steps[t][:2], g, episode)

    def update(self, state, action, target, episode):
        self.counts[state, action] += 1
        alpha = STEP_SIZES[self.alpha](self.counts[state, action], episode)
        self.q[state][action] += alpha * (target - self.q[state][action])


def small_env(rows="S../.#./..G", header="slip = 0.2"):
    return mcterm.make_env(level_of(rows, header), max_steps=25)


students = st.builds(
    Student,
    method=st.sampled_from(["first", "every", "sarsa", "q-learning"]),
    table=st.sampled_from(list(TABLES)),
    alpha=st.sampled_from(list(STEP_SIZES)),
    gamma=st.sampled_from([0.5, 0.9, 0.937, 1.0]),
    epsilon=st.sampled_from([0.05, 0.2, 0.5]),
    initial_q=st.sampled_from([0.0, 2.0, -3.0]),
    evaluates_every=st.sampled_from([0, 0, 7]),
    seed=st.integers(0, 999),
)
WORLDS = [("S../.#./..G", "slip = 0.2"), ("SFF/FHF/FFG", 'kind = "lake"'), ("..../SCCG", "")]


@settings(max_examples=20)
@given(students, st.sampled_from(WORLDS), st.sampled_from([8, 150, 700]))
def test_a_sound_learner_is_never_accused_or_misdescribed(student, world, episodes):
    report = student.train(small_env(*world), episodes)
    update = report.update
    assert report.faults == []
    assert update["gamma"] in (student.gamma, None)
    assert update["visits"] in (student.method, None)
    assert update["method"] in (
        student.method if student.method in ("sarsa", "q-learning") else "on-policy",
        None,
    )
    assert update["alpha"] in ({"0.25": 0.25, "1/n": "1/n"}.get(student.alpha), None)
    assert report.episodes == episodes


def last_visits(episodes):
    """On SG, left, left, right has returns of −3, −2 and −1."""
    q = np.zeros((2, 4))
    env = mcterm.debug(mcterm.make_env(level_of("SG")), table=q)
    for _ in range(episodes):
        env.reset()
        steps, g, seen = [(action, env.step(action)[1]) for action in (3, 3, 1)], 0, set()
        for action, reward in reversed(steps):
            g += reward
            if action not in seen:
                seen.add(action)
                q[0, action] += 0.1 * (g - q[0, action])
    return env.report()


def test_one_episode_is_too_little_to_accuse_by():
    assert last_visits(1).faults == []


def test_the_evidence_is_the_references_worked_episode():
    (fault,) = last_visits(6)["faults"]
    assert (fault["code"], fault["episode"]) == ("last-visit", 1)
    assert "state 0, action 3 (left) went from 0 to −0.2, using a return of −2." in fault["message"]
    assert "The textbook gives −0.3, using a return of −3." in fault["message"]


def test_a_sound_learner_is_valued_and_compared():
    report = Student(gamma=1.0).train(small_env("S.G", ""), 300)
    assert (report.greedy_value, report.optimal_value) == (-2, -2)
    assert report.description == "first-visit Monte Carlo, γ 1, α 1/N, ε about 0.2"
    assert report.comparison.settings["episodes"] == 300
    assert "it needs nothing more" in " ".join(repr(report).split())


@pytest.mark.parametrize("method", ["first", "q-learning"])
def test_rewards_of_its_own_are_no_fault(method):
    def punish_holes(reward, ended):
        return -5.0 if ended and not reward else reward - 0.01

    report = Student(method, alpha="0.25").train(small_env("SFF/FHF/FFG", 'kind = "lake"'), 300, punish_holes)
    assert report.faults == []
    assert "rewards of its own" in " ".join(report.notes)


def test_a_wrapper_that_changes_rewards_leaves_the_arithmetic_but_no_exact_value():
    env = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: reward - 0.1)
    report = Student().train(env, 200)
    assert (report.faults, report.greedy_value, report.update["gamma"]) == ([], None, 0.9)


def test_an_environment_that_is_not_gymnasiums():
    class Corridor:
        def reset(self):
            self.place = 0
            return self.place

        def step(self, action):
            self.place = max(self.place + (1 if action else -1), 0)
            return self.place, -1, self.place == 3, {}

    q, luck = [[0.0, 0.0] for _ in range(4)], Random(0)
    env = mcterm.debug(Corridor(), table=q)
    for _ in range(60):
        state, ended = env.reset(), False
        while not ended:
            action = luck.randrange(2) if luck.random() < 0.2 else q[state].index(max(q[state]))
            following, reward, ended, _ = env.step(action)
            q[state][action] += 0.5 * (0.9 * (reward + max(q[following])) - q[state][action])
            state = following
    assert env.place == 3
    assert [fault.code for fault in env.report().faults] == ["misplaced-discount"]


def test_it_can_be_wrapped_again_and_trained_on_after_a_report():
    q = np.zeros((16, 4))
    debugged = mcterm.debug(gymnasium.make("FrozenLake-v1"), table=q)
    env = gymnasium.wrappers.RecordEpisodeStatistics(debugged)
    for episodes in (1, 2):
        env.reset()
        env.step(0)
        assert debugged.report().episodes == episodes
    assert (env.action_space.n, env.spec.id) == (4, "FrozenLake-v1")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcterm.debug("cliff"), "reset and step"),
        (lambda: mcterm.debug(small_env(), table=np.zeros((9, 3))), "4 numbers for each state"),
        (lambda: mcterm.debug(small_env(), table=np.zeros((9, 4))).report(), "nothing to report yet"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(mcterm.InputError, match=message):
        call()


def test_what_is_kept_grows_far_more_slowly_than_the_run():
    q = np.zeros((2, 4))
    env, kept = mcterm.debug(mcterm.make_env(level_of("SG")), table=q), []
    for episodes in (20_000, 60_000):
        for _ in range(episodes):
            env.reset()
            env.step(1)
        kept.append(len(env.report().diagnosis.recording.close_episodes))
    assert kept[1] < 2 * kept[0] < 10_000


@pytest.mark.parametrize("mix", [0.0, 0.7, 1.0], ids=["Q-learning backwards", "λ-returns", "past the cut"])
def test_sound_methods_that_it_does_not_know_are_not_accused(mix):
    q, luck = np.zeros((9, 4)), np.random.default_rng(0)
    env = mcterm.debug(mcterm.make_env(level_of("S../.#./..G", "slip = 0.2"), max_steps=7), table=q)
    env.reset(seed=0)
    for _ in range(200):
        (state, _), steps, ended, cut_off = env.reset(), [], False, False
        while not (ended or cut_off):
            action = luck.integers(4) if luck.random() < 0.3 else q[state].argmax()
            following, reward, ended, cut_off, _ = env.step(action)
            steps.append((state, action, reward, following))
            state = following
        g = q[state].max()
        for state, action, reward, following in reversed(steps):
            g = reward + 0.9 * (mix * g + (1 - mix) * q[following].max())
            q[state, action] += 0.3 * (g - q[state, action])
    assert env.report().faults == []


def test_a_script_that_never_moves_on_to_the_next_state():
    q, luck = np.zeros((9, 4)), np.random.default_rng(0)
    env = mcterm.debug(small_env(), table=q)
    env.reset(seed=0)
    for _ in range(20):
        (state, _), over = env.reset(), False
        while not over:
            action = luck.integers(4)
            following, reward, ended, cut_off, _ = env.step(action)
            q[state, action] += 0.3 * (reward + 0.9 * q[following].max() - q[state, action])
            over = ended or cut_off
    (fault,) = env.report().faults
    assert "state = next_state" in fault.message
