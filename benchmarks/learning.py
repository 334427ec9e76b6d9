"""How well the default settings learn: on the bundled levels, and on generated maps."""

from statistics import median
from typing import NamedTuple

import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import mcterm
from benchmarks import maps
from benchmarks.timing import MCTERM, command_seconds, duration
from mcterm.analysis.coach import findings
from mcterm.analysis.evaluation import evaluate_run
from mcterm.support.processes import map_in_processes, usable_cores
from mcterm.support.text import number
from mcterm.worlds.bundled import BUNDLED
from mcterm.worlds.level_file import level_from_text


class Outcome(NamedTuple):
    value: float  # of the greedy policy
    optimum: float
    right: float  # the share of cells whose best Q is within 10% of its exact target
    arrived_early: bool
    complaints: int
    seconds: float


def default_run(task):
    source, seed = task
    level = mcterm.load_level(source) if source in BUNDLED else level_from_text(source)
    agent = mcterm.Agent(level, seed=seed)
    agent.train(min(2000, agent.settings.episodes))
    arrived_early = agent.truncated < agent.episodes
    found = evaluate_run(agent.train(agent.settings.episodes - agent.episodes))
    reachable = level.model.reachable_observations
    target, estimate = found.target.q[reachable].max(axis=1), agent.q[reachable].max(axis=1)
    right = np.mean(np.abs(estimate - target) <= 0.1 * np.abs(target))
    complaints = sum(finding.is_complaint for finding in findings(found))
    return Outcome(found.greedy.value, found.optimal.value, right, arrived_early, complaints, agent.seconds)


def default_runs(tasks):
    return list(map_in_processes(default_run, tasks, usable_cores()))


def cliff_rows():
    runs = default_runs([("cliff", seed) for seed in range(100)])
    on_route = sum(np.isclose(run.value, -15) for run in runs)
    yield "`cliff`: seeds that end on the −15 route", f"{on_route} of 100", "95"
    yield "`cliff`: cells within 10% of their target", f"{median(run.right for run in runs):.0%}", "95%"
    early = sum(run.arrived_early for run in runs)
    yield "`cliff`: seeds that arrive within 2,000 episodes", f"{early} of 100", "most"
    yield "`mcterm train cliff`", duration(command_seconds(*MCTERM, "train", "cliff")), "3 s"


def bundled_rows():
    for name in BUNDLED:
        runs = default_runs([(name, seed) for seed in range(21)])
        values = [run.value for run in runs]
        measured = f"{number(median(values))}, worst {number(min(values))}"
        yield f"`{name}`: greedy value; the optimum is {number(runs[0].optimum)}", measured, ""


def generated_rows():
    for family, texts in maps.families().items():
        runs = default_runs([(text, seed) for seed, text in enumerate(texts)])
        near = sum(run.value >= run.optimum - 0.1 * abs(run.optimum) for run in runs)
        slowest = duration(max(run.seconds for run in runs))
        yield f"{family}: within 10% of the optimum", f"{near} of {len(runs)}, slowest {slowest}", "95%, 10 s"
    runs = default_runs([("\n".join(generate_random_map(8, seed=seed)), seed) for seed in range(20)])
    shares, slowest = [run.value / run.optimum for run in runs], duration(max(run.seconds for run in runs))
    measured = f"{median(shares):.0%}, worst {min(shares):.0%}, slowest {slowest}"
    yield "Gymnasium's first 20 random 8×8 lakes: share of the optimum", measured, "90%, 60%, 10 s"


def rows():
    mcterm.Agent(mcterm.load_level("tiny")).warm_up()
    yield from cliff_rows()
    yield from generated_rows()
    yield from bundled_rows()
