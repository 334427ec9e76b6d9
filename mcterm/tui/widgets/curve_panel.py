"""A learning curve, for one agent or two."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.live.evaluation_worker import Point
from mcterm.live.learning_log import LearningLog
from mcterm.render.curve import Reference, Series, draw_curve, spans_decades
from mcterm.render.palette import Palette
from mcterm.support.text import fitted, number
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel

SIDE_COLOURS = ("side_a", "side_b")


class Run(NamedTuple):
    evaluation: Evaluation
    log: LearningLog
    points: list[Point]


class Curve(NamedTuple):
    title: str
    about: str
    colour: str
    total: str = ""  # the field of the history whose mean it shows
    exact: str = ""  # or else the field of the evaluated points
    in_steps: bool = False
    shows_optimum: bool = False
    shows_target: bool = False


CURVES = (
    Curve(
        "return per episode",
        "What the agent really earns in an episode, random moves and all. Higher is better.",
        "reward",
        total="episode_return",
        shows_optimum=True,
        shows_target=True,
    ),
    Curve(
        "greedy value",
        "Exactly what its best actions would earn, if it stopped exploring. −∞: it would never finish.",
        "good",
        exact="value",
        in_steps=True,
        shows_optimum=True,
    ),
    Curve(
        "error in Q", "How far its estimates typically are from their exact targets.", "exact", exact="error"
    ),
    Curve("steps per episode", "How long an episode lasts.", "text", total="steps"),
)


class CurvePanel(Panel):
    ROOM = Room(26, 6)

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="framed")
        self._curve = CURVES[0]

    def explain(self, x: int, y: int) -> str:
        axes = "Each label along the bottom is a count of episodes. Press c for the next curve."
        return super().explain(x, y) or f"{self._curve.about} {axes}"

    def show(self, curve: Curve, runs: Sequence[Run]) -> None:
        palette, (width, height), self._curve = self.palette, self.room, curve
        series = [_series(curve, run, width, palette) for run in runs]
        if len(runs) > 1:
            series = [
                line._replace(colour=palette.colour(colour), tag=tag, is_filled=False)
                for line, colour, tag in zip(series, SIDE_COLOURS, "AB", strict=True)
            ]
        marks = sorted(mark for run in runs for mark in run.evaluation.snapshot.history.marks[-20:])
        references = _references(curve, runs)
        plot = draw_curve(series, width, height, palette, references, marks, spans_decades(series))
        latest = [f"{line.tag or 'now'} {fitted(line.y[-1], 5)}" for line in series if len(line.y)]
        self.entitle(curve.title, "  ".join(latest))
        self.put(plot or [[palette("nothing to plot yet", "faint")]])


def _series(curve: Curve, run: Run, width: int, palette: Palette) -> Series:
    if curve.total:
        x, y = run.log.curve(curve.total, run.evaluation.snapshot.history, width)
    else:
        x = np.array([point.episodes for point in run.points], np.int64)
        y = np.array([getattr(point, curve.exact) for point in run.points])
    return Series(x, y, palette.colour(curve.colour), in_steps=curve.in_steps, is_filled=bool(curve.total))


def _references(curve: Curve, runs: Sequence[Run]) -> list[Reference]:
    evaluation = runs[0].evaluation
    optimal, target, settings = evaluation.optimal, evaluation.target, evaluation.snapshot.settings
    if any(run.evaluation.snapshot.settings.gamma != settings.gamma for run in runs):
        return []
    references = []
    if curve.shows_optimum and optimal and not settings.policy:
        sight = " with sight" if evaluation.snapshot.level.has_fog else ""
        references.append(_reference(optimal.value, f"best possible{sight}", "ideal"))
    if curve.shows_target and target and len(runs) == 1 and not settings.algorithm.starts_anywhere:
        if settings.policy:
            references.append(_reference(target.value, "exact value of its policy", "exact"))
        elif target.epsilon:
            references.append(_reference(target.value, "best while exploring", "best exploring"))
    return references


def _reference(value: float, *names: str) -> Reference:
    return Reference(value, tuple(f"{name} {number(value, digits)}" for name in names for digits in (3, 2)))
