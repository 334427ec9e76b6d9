"""Runs and comparisons as JSON and tidy CSV."""

import csv
import io
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mcterm.analysis.appraisal import Appraisal, summary
from mcterm.learning.agent import Agent
from mcterm.worlds.level import FOG, Level

if TYPE_CHECKING:
    from mcterm.analysis.compare import Comparison

FIGURE_CREATOR = "mcterm figure"
_Q_HEADS = ("action", "q", "visits", "greedy")
_CURVE_HEADS = ("settings", "episodes", "curve", "middle", "low", "high")


def to_json(record: dict[str, Any]) -> bytes:
    """Strict JSON: msgspec writes infinities as null."""
    return msgspec.json.encode(record, enc_hook=lambda value: value.tolist()) + b"\n"


def run_record(agent: Agent, appraisal: Appraisal | None) -> dict[str, Any]:
    level, estimates = agent.level, agent.estimates
    tables = {
        "states": level.states,
        "actions": level.actions,
        "q": estimates["q"],
        "visits": estimates["visits"],
    }
    return summary(agent, appraisal) | tables


def q_csv(agent: Agent) -> bytes:
    """A line for each state and action. An illegal action's Q is empty."""
    level, estimates = agent.level, agent.estimates.ravel()
    states = [",".join(map(str, label)) for label in level.labels.tolist()] + [f"{FOG},{FOG}"] * level.has_fog
    actions = [_csv([[_as_text(action)]]).strip() for action in level.actions]
    numbers = msgspec.json.encode(estimates["q"].tolist())[1:-1].decode().replace("null", "").split(",")
    columns = (
        product(states, actions),
        numbers,
        estimates["visits"].tolist(),
        agent.greedy.ravel().view("u1").tolist(),
    )
    lines = [
        f"{state},{action},{q},{visits},{greedy}\n"
        for (state, action), q, visits, greedy in zip(*columns, strict=True)
    ]
    return (_csv([[*level.fields, *_Q_HEADS]]) + "".join(lines)).encode()


def comparison_csv(comparison: "Comparison") -> bytes:
    rows: list[Any] = [_CURVE_HEADS]
    for group in comparison.groups:
        points = zip(
            group.episodes.tolist(), *(part.tolist() for part in group.band(comparison.curve)), strict=True
        )
        rows += [(_as_text(group.label), episodes, comparison.curve, *band) for episodes, *band in points]
    return _csv(rows).encode()


def _csv(rows: list[Any]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from running it as a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def is_export(path: Path, level: Level | None = None) -> bool:
    """Whether mcterm wrote this file as a figure, or as a Q table of `level` or else a comparison."""
    try:
        with path.open("rb") as file:
            opening = file.read(2048)
            first_line = opening.partition(b"\n")[0].decode("latin-1")
            if FIGURE_CREATOR.encode() in opening:
                return True
            if level is None:
                return first_line == ",".join(_CURVE_HEADS)
            if first_line == ",".join([*level.fields, *_Q_HEADS]):
                return opening.count(b"\n") + sum(1 for _ in file) == 1 + level.model.legal.size
    except OSError:
        return False
    return opening.startswith(to_json({"level": level.name, "settings": {}}).removesuffix(b"}}\n"))
