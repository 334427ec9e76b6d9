"""The loops that mcterm's training speed is measured against. Each returns steps per second."""

import ctypes
import random
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

import gymnasium
import numpy as np

from mcterm.learning.kernel_data import pack

EPSILON, CAP = 0.1, 200


def gymnasium_loop(env_id, gamma, seconds):
    """The usual dictionary Monte Carlo loop."""
    env = gymnasium.make(env_id, max_episode_steps=CAP)
    actions = env.action_space.n
    q, visits = defaultdict(lambda: np.zeros(actions)), defaultdict(int)
    env.reset(seed=0)
    steps, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        state, _ = env.reset()
        episode, over = [], False
        while not over:
            action = random.randrange(actions) if random.random() < EPSILON else int(np.argmax(q[state]))
            following, reward, terminated, truncated, _ = env.step(action)
            episode.append((state, action, reward))
            state, over = following, terminated or truncated
        first = {}
        for t, (state, action, _) in enumerate(episode):
            first.setdefault((state, action), t)
        g = 0.0
        for t, (state, action, reward) in reversed(list(enumerate(episode))):
            g = gamma * g + reward
            if first[state, action] == t:
                visits[state, action] += 1
                q[state][action] += (g - q[state][action]) / visits[state, action]
        steps += len(episode)
    return steps / (time.perf_counter() - started)


@cache
def _c_train():
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "plain.so"
        source = Path(__file__).with_name("plain.c")
        subprocess.run(["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True)
        train = ctypes.CDLL(str(library)).train
    train.restype = ctypes.c_int64
    return train


def has_c_compiler():
    return shutil.which("cc") is not None


def c_loop(level, gamma, episodes, seed):
    world, q = pack(level.model, exploring_starts=False), np.zeros(level.model.legal.size)
    width = int(world.odds.width)
    arguments = [world.observations, world.outcomes, world.odds.slots, width, 0 if world.same_odds else width]
    arguments += [world.starts.slots, int(world.starts.width), len(level.actions), len(q), q]
    arguments += [episodes, CAP, EPSILON, gamma, seed]
    as_c = {int: ctypes.c_int64, float: ctypes.c_double, np.ndarray: lambda a: ctypes.c_void_p(a.ctypes.data)}
    train, started = _c_train(), time.perf_counter()
    steps = train(*(as_c[type(argument)](argument) for argument in arguments))
    return steps / (time.perf_counter() - started)
