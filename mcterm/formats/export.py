"""Runs and comparisons as JSON and tidy CSV."""

import csv
import hashlib
import io
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mcterm.analysis.evaluation import Evaluation, summary
from mcterm.learning.agent import Agent
from mcterm.worlds.level import FOG, Level

if TYPE_CHECKING:
    from mcterm.analysis.compare import Comparison

RUN, COMPARISON = "run", "comparison"  # what an export can be of
_Q_HEADS = ("action", "q", "visits", "greedy", "gamma", "predicts", "mcterm")
_CURVE_HEADS = ("settings", "episodes", "curve", "middle", "low", "high", "mcterm")
_STAMP_WITHIN_BYTES = 4096


def stamp(subject: str, level: Level) -> str:
    """Every export carries one near its start, so that another level's export is never taken for it."""
    digest = hashlib.sha256(f"{level.name}\n{level.fingerprint}".encode(errors="replace")).hexdigest()
    return f"{subject}-{digest[:12]}"


def is_export(path: Path, subject: str, level: Level) -> bool:
    """Whether mcterm wrote this file, of this subject and level."""
    try:
        with path.open("rb") as file:
            return stamp(subject, level).encode() in file.read(_STAMP_WITHIN_BYTES)
    except OSError:
        return False


def to_json(record: dict[str, Any]) -> bytes:
    """Strict JSON: msgspec writes infinities as null."""
    return msgspec.json.encode(record, enc_hook=lambda value: value.tolist()) + b"\n"


def run_record(agent: Agent, evaluation: Evaluation | None) -> dict[str, Any]:
    level, estimates = agent.level, agent.estimates
    tables = {
        "states": level.states,
        "actions": level.actions,
        "q": estimates["q"],
        "visits": estimates["visits"],
        "greedy": agent.greedy,
    }
    return {"mcterm": stamp(RUN, level)} | summary(agent, evaluation) | tables


def q_csv(agent: Agent) -> bytes:
    """A line for each state and action. An illegal action's Q is empty.

    The last columns say the same on every line. A comment above the header would trip most readers.
    """
    level, estimates = agent.level, agent.estimates.ravel()
    states = [",".join(map(str, label)) for label in level.labels.tolist()]
    if level.has_fog:
        states.append(f"{FOG},{FOG}")
    actions = [csv_text([[as_text(action)]]).strip() for action in level.actions]
    numbers = msgspec.json.encode(estimates["q"].tolist())[1:-1].decode().replace("null", "").split(",")
    columns = (
        product(states, actions),
        numbers,
        estimates["visits"].tolist(),
        agent.greedy.ravel().view("u1").tolist(),
    )
    about_run = [agent.settings.gamma, as_text(agent.settings.policy or ""), stamp(RUN, level)]
    ending = csv_text([about_run], quote_text=True)  # a policy's path may hold a semicolon
    lines = [
        f"{state},{action},{q},{visits},{greedy},{ending}"
        for (state, action), q, visits, greedy in zip(*columns, strict=True)
    ]
    return (csv_text([[*level.state_fields, *_Q_HEADS]]) + "".join(lines)).encode()


def comparison_csv(comparison: "Comparison") -> bytes:
    rows: list[Any] = [_CURVE_HEADS]
    own_stamp = stamp(COMPARISON, comparison.level)
    for group in comparison.groups:
        points = zip(
            group.episodes.tolist(), *(part.tolist() for part in group.band(comparison.curve)), strict=True
        )
        label = as_text(group.label)
        rows += [(label, episodes, comparison.curve, *band, own_stamp) for episodes, *band in points]
    return csv_text(rows).encode()


def csv_text(rows: list[Any], quote_text: bool = False) -> str:
    text = io.StringIO()
    csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL
    ).writerows(rows)
    return text.getvalue()


def as_text(text: str) -> str:
    """Keeps a spreadsheet from running it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
