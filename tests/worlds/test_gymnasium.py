import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import BlackjackEnv, FrozenLakeEnv
from gymnasium.utils.env_checker import check_env

import mcterm
from mcterm.worlds.bundled import BUNDLED
from tests.helpers import agent_on, rollouts, run, run_json


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("name", BUNDLED)
def test_every_level_passes_check_env(name):
    env = mcterm.make_env(name, render_mode="ansi")
    check_env(env)
    assert env.render().strip()


def test_terminated_is_apart_from_truncated():
    env = mcterm.make_env("tiny", max_steps=3)
    env.reset(seed=0)
    assert [env.step(3)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]
    env.reset()
    assert [env.step(action)[:4] for action in (0, 1, 1)][-1] == (2, -1, True, False)


@pytest.mark.parametrize(
    ("name", "env_id", "count"), [("blackjack", "Blackjack-v1", 20_000), ("cliff", "CliffWalking-v1", 2)]
)
def test_a_learned_policy_earns_its_value_in_gymnasium(name, env_id, count):
    agent, env = agent_on(name).train(), gymnasium.make(env_id)
    mean, error = rollouts(env, lambda seen: agent.act(seen, env), count)
    assert mean == pytest.approx(mcterm.evaluate(agent).value, abs=4 * error + 1e-9)


def test_our_env_pays_what_the_solver_says():
    agent = agent_on("four-by-three").train()
    mean, error = rollouts(mcterm.make_env("four-by-three"), agent.act, 5000)
    assert mean == pytest.approx(mcterm.evaluate(agent).value, abs=4 * error)


def test_frozen_lake_is_our_lake():
    ours, theirs = mcterm.load_level("lake"), mcterm.load_level("gym:FrozenLake-v1")
    assert mcterm.solve(theirs).v[ours.gym_numbers] == pytest.approx(mcterm.solve(ours).v, abs=1e-9)
    assert theirs.actions == ["left", "down", "right", "up"]
    assert mcterm.Agent(theirs).settings.max_steps == 100


def test_slippery_cliff_and_blackjack():
    assert run_json("solve gym:CliffWalkingSlippery-v1 --gamma 1")["value"] == pytest.approx(
        -64.709176, abs=1e-6
    )
    assert run_json("solve gym:Blackjack-v1")["value"] == pytest.approx(-0.043113, abs=1e-6)
    casino = mcterm.load_level(gymnasium.make("Blackjack-v1", sab=False, natural=True))
    assert mcterm.solve(casino).value == pytest.approx(-0.025729, abs=1e-6)


def test_taxi_trains_but_has_no_board():
    taxi = "gym:" + max(name for name in gymnasium.registry if name.startswith("Taxi"))
    assert run_json(f"train {taxi} --episodes 50")["episodes"] == 50
    assert "no board" in run(f"play {taxi}").stderr


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("gym:CartPole-v1", "no transition table"),
        ("gym:os:X-v0", "cannot name a module"),
        ("gym:Nope-v0", "Nope"),
    ],
)
def test_refused_environments(source, reason):
    with pytest.raises(mcterm.InputError, match=reason):
        mcterm.load_level(source)


def test_a_save_opens_without_gymnasium():
    agent_on("gym:FrozenLake-v1").train(100).save("lake.npz")
    code = "import sys, mcterm; sys.modules['gymnasium'] = None"
    code += "; print(mcterm.load_agent('lake.npz').train(5).episodes)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "105\n"


class Shaped(gymnasium.Wrapper):
    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        return observation, reward - 0.01, *rest


class Elsewhere(gymnasium.Wrapper):
    def reset(self, **options):
        self.env.reset(**options)
        self.unwrapped.s = 14
        return 14, {}


def with_own_step(base):
    return type("Costly", (base,), {"step": lambda self, action: base.step(self, action)})


def lake():
    return gymnasium.make("FrozenLake-v1")


def patched():
    env = lake()
    env.unwrapped.step = lambda action: None
    return env


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Shaped(lake()), "Shaped wrapper has its own step"),
        (lambda: wrappers.TimeLimit(Elsewhere(lake()), 9), "Elsewhere wrapper has its own reset"),
        (lambda: wrappers.NormalizeReward(lake()), "NormalizeReward wrapper"),
        (lambda: wrappers.TransformReward(lake(), abs), "TransformReward wrapper"),
        (lambda: with_own_step(wrappers.TimeLimit)(lake(), 9), "Costly wrapper"),
        (lambda: Shaped(mcterm.make_env("cliff")), "Shaped wrapper"),
        (lambda: with_own_step(FrozenLakeEnv)(), "Costly overrides step"),
        (lambda: with_own_step(BlackjackEnv)(), "Costly overrides step"),
        (patched, "overrides step"),
    ],
)
def test_a_table_is_not_trusted_under_code_that_may_change_the_rules(make, reason):
    with pytest.raises(mcterm.InputError, match=reason):
        mcterm.load_level(make())


def test_harmless_wrappers_and_subclasses_load():
    own = type("Own", (FrozenLakeEnv,), {"render": lambda self: None})()
    for env in (wrappers.RecordEpisodeStatistics(gymnasium.Wrapper(lake())), own):
        assert mcterm.solve(mcterm.load_level(env)).value == pytest.approx(0.542026, abs=1e-6)


@pytest.mark.parametrize(
    ("make", "cap"),
    [
        (lambda: wrappers.TimeLimit(lake(), 500), 100),
        (lambda: wrappers.TimeLimit(lake(), 30), 30),
        (lambda: mcterm.make_env("tiny", max_steps=7), 7),
        (lambda: wrappers.TimeLimit(mcterm.make_env("tiny", max_steps=7), 20), 7),
        (lambda: wrappers.TimeLimit(mcterm.make_env("tiny", max_steps=7), 5), 5),
        (lambda: gymnasium.make("Blackjack-v1", max_episode_steps=2), 2),
    ],
)
def test_the_least_time_limit_becomes_the_step_cap(make, cap):
    assert mcterm.Agent(mcterm.load_level(make())).settings.max_steps == cap


def test_setting_np_random_or_its_state_reproduces_a_run():
    env = mcterm.make_env("blackjack")

    def hands():
        return [(env.reset()[0], env.step(0)[1]) for _ in range(10)]

    env.np_random = np.random.default_rng(3)
    state, first = env.np_random.bit_generator.state, hands()
    assert hands() != first
    env.np_random = np.random.default_rng(3)
    assert hands() == first
    env.np_random.bit_generator.state = state
    assert hands() == first
