import json
import shlex
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

import mcterm
from mcterm.cli.main import commands
from mcterm.worlds.level_file import level_from_text

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
MCTERM = [sys.executable, "-m", "mcterm"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def level_of(rows, header=""):
    """`rows` are set apart by slashes."""
    return level_from_text(f"{header}\n---\n" + rows.replace("/", "\n"))


def bare(rows):
    return level_from_text("\n".join(rows))


def agent_on(name, **settings):
    level = mcterm.load_level(name) if isinstance(name, str) else name
    return mcterm.Agent(level, **{"seed": 0} | settings)


def run(line):
    return CliRunner().invoke(commands, shlex.split(line), catch_exceptions=False)


def run_json(line):
    result = run(line + " --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=lambda word: 1 / 0)


def scattered(side, seed, obstacle, floor, share):
    """A square map with obstacles at random, and a way from corner to corner."""
    random = Random(seed)
    while True:
        cells = [obstacle if random.random() < share else floor for _ in range(side * side)]
        text = "S" + "".join(cells[1:-1]) + "G"
        rows = [text[first : first + side] for first in range(0, len(text), side)]
        try:
            bare(rows)
        except mcterm.InputError:
            continue
        return rows


def outcomes(level, state, action):
    """(chance, next state's name or "end" or "restart", reward) for each possible outcome."""
    model = level.model
    pair = list(model.observations).index(level.observation_of(state)), level.action_of(action)
    names = {-1: "end", -2: "restart"}
    return [
        (round(chance, 9), names.get(following) or level.states[model.observations[following]], reward)
        for chance, following, reward in zip(
            model.chance[pair].tolist(), model.next[pair].tolist(), model.reward[pair].tolist(), strict=True
        )
        if chance
    ]


def rollouts(env, act, count, gamma=1.0):
    """The mean return of a policy, and its standard error."""
    returns = []
    for seed in range(count):
        observation, _ = env.reset(seed=None if seed else 0)
        total, discount, over = 0.0, 1.0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(act(observation))
            total, discount, over = total + discount * reward, discount * gamma, terminated or truncated
        returns.append(total)
    return np.mean(returns), np.std(returns) / count**0.5
