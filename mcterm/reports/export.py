"""Runs and comparisons as JSON and tidy CSV."""

import csv
import io
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mcterm.analysis.appraisal import Appraisal, summary
from mcterm.learning.agent import Agent
from mcterm.worlds.level import FOG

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


def is_export(path: Path) -> bool:
    """Whether mcterm wrote this file."""
    try:
        with path.open("rb") as file:
            opening = file.read(2048).decode("latin-1")
    except OSError:
        return False
    first_line = opening.partition("\n")[0]
    is_table = first_line.endswith(",".join(_Q_HEADS)) or first_line == ",".join(_CURVE_HEADS)
    return (
        is_table
        or FIGURE_CREATOR in opening
        or (opening.startswith('{"level":') and '"truncated":' in opening)
    )
