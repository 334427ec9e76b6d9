"""The learner, the solver and the Gymnasium adapter, called from Python."""

import sys
import time
from statistics import median

import gymnasium

import mcterm
from benchmarks import baselines
from benchmarks.timing import MCTERM, command_seconds, duration, seconds
from mcterm.learning.methods import METHODS
from mcterm.worlds import mazes
from mcterm.worlds.bundled import BUNDLED
from mcterm.worlds.level_file import level_from_text

RACES = {
    "cliff": ("CliffWalking-v1", 400, 300_000),
    "lake-8x8": ("FrozenLake8x8-v1", 400, 500_000),
    "blackjack": ("Blackjack-v1", 1500, 10_000_000),
}
TEXTBOOK = {"epsilon": baselines.EPSILON, "alpha": "1/n", "max_steps": baselines.CAP}
SEEDS = range(5)


def steps_per_second(level, episodes, **settings):
    speeds = []
    for seed in SEEDS:
        agent = mcterm.Agent(level, seed=seed, **settings).train(1)
        taken = seconds(lambda agent=agent: agent.train(episodes), 1)
        speeds.append(agent.steps / taken)
    return median(speeds)


def env_steps_per_second(env):
    actions = [int(env.action_space.sample()) for _ in range(100_000)]
    env.reset(seed=0)
    started = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return len(actions) / (time.perf_counter() - started)


def rows():
    for name, (env_id, target, episodes) in RACES.items():
        level = mcterm.load_level(name)
        gamma = mcterm.Agent(level).settings.gamma
        ours = steps_per_second(level, episodes, **TEXTBOOK)
        ratio = ours / baselines.gymnasium_loop(env_id, gamma, 2)
        yield (
            f"`{name}`: `Agent.train` against Gymnasium",
            f"{ratio:,.0f}× ({ours / 1e6:.0f}M steps/s)",
            f"{target:,}×",
        )
        if baselines.has_c_compiler():
            plain = median(baselines.c_loop(level, gamma, episodes, seed) for seed in SEEDS)
            yield f"`{name}`: against plain C", f"{ours / plain:.0%}", "80%"
        others = {
            method: steps_per_second(level, episodes, **TEXTBOOK, method=method, initial_q=0)
            for method in list(METHODS)[1:]
        }
        slowest = min(others, key=others.get)
        yield (
            f"`{name}`: slowest other method against on-policy",
            f"{others[slowest] / ours:.0%} ({slowest})",
            "50%",
        )
        imported = steps_per_second(mcterm.load_level(f"gym:{env_id}"), episodes, **TEXTBOOK)
        yield f"`{name}`: `gym:{env_id}` against the bundled level", f"{imported / ours:.0%}", "100%"
        ratio = env_steps_per_second(mcterm.make_env(name)) / env_steps_per_second(gymnasium.make(env_id))
        yield f"`{name}`: `make_env` steps against Gymnasium's", f"{ratio:.1f}×", "2×"

    times = {
        name: seconds(lambda name=name: mcterm.Agent(mcterm.load_level(name)).train()) for name in BUNDLED
    }
    slowest = max(times, key=times.get)
    yield "slowest bundled level's default run", f"{duration(times[slowest])} (`{slowest}`)", "3 s"
    slippery = level_from_text("slip = 0.2\n---\n" + "\n".join(mazes.blank(200, 200)))
    yield "solving a slippery 200×200 grid", duration(seconds(lambda: mcterm.solve(slippery))), "3 s"
    compare = [*MCTERM, "compare", "lake-8x8", "--seeds", "16", "--seed", "0", "--jobs"]
    one, two = (command_seconds(*compare, jobs, repeats=1) for jobs in "12")
    yield "`mcterm compare lake-8x8 --seeds 16`, two cores against one", f"{one / two:.2f}×", "1.7×"
    ratio = command_seconds(*MCTERM, "--help", repeats=9) / command_seconds(
        sys.executable, "-c", "import click", repeats=9
    )
    yield "`mcterm --help` against importing click", f"{ratio:.1f}×", "at most 3×"
