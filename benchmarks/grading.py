"""Grading a class's tables, and the largest one, through the command."""

import csv
import json
import pickle
from pathlib import Path

import numpy as np

import mcterm
from benchmarks.sizes import trained_on_field
from benchmarks.timing import MCTERM, command_seconds, duration

_CLASS = 300
_LEVELS = ("gym:FrozenLake-v1", "blackjack", "gym:Taxi-v4")


def hand_in(name, folder):
    """Tables from good to poor, in five forms: the optimal Q, with more and more noise."""
    level, random = mcterm.load_level(name), np.random.default_rng(0)
    best = mcterm.solve(level).q
    folder.mkdir()
    for student, noise in enumerate(np.geomspace(0.001, 0.5, _CLASS)):
        q = best + noise * best.std() * random.normal(size=best.shape)
        by_state, path = dict(zip(level.states, q, strict=True)), folder / str(student)
        match student % 5:
            case 0:
                np.save(path.with_suffix(".npy"), q)
            case 1:
                path.with_suffix(".pkl").write_bytes(pickle.dumps(by_state))
            case 2:
                np.savetxt(path.with_suffix(".csv"), q, delimiter=",")
            case 3:
                rows = {str(state): row.tolist() for state, row in by_state.items()}
                path.with_suffix(".json").write_text(json.dumps(rows))
            case 4:
                path.with_suffix(".txt").write_text(np.array2string(q, threshold=q.size))
    return sorted(folder.iterdir())


def rows():
    for number, name in enumerate(_LEVELS):
        files = hand_in(name, Path(f"class-{number}"))
        one = command_seconds(*MCTERM, "grade", name, files[0])
        taken = command_seconds(*MCTERM, "grade", name, *files, "--csv", "class.csv", "--force")
        with Path("class.csv").open(encoding="utf-8-sig") as listed:
            assert not any(row["error"] for row in csv.DictReader(listed))
        yield f"{_CLASS} tables of `{name}`", f"{duration(taken)}, {taken / one:.1f}× one table", "5 s"

    agent = trained_on_field(512)
    agent.save("run.npz")
    np.save("q.npy", agent.q)
    command_seconds(*MCTERM, "export", "run.npz", "q.csv", "--force", repeats=1)
    solving = command_seconds(*MCTERM, "solve", "field.txt")
    yield "`mcterm solve` at 512×512, which grading includes", duration(solving), ""
    for file, target in (("q.csv", "3 s"), ("q.npy", "")):
        taken = command_seconds(*MCTERM, "grade", "field.txt", file)
        yield f"a 512×512 `{file}`", f"{duration(taken)}, {taken / solving:.2f}× solving", target
