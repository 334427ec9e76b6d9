"""A learning curve, for one agent or two."""

from collections.abc import Sequence

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.live.evaluation_worker import Point
from mcterm.render.curve import Reference, Series, draw_curve
from mcterm.render.palette import width_of
from mcterm.support.text import number
from mcterm.tui.widgets.panel import Panel

CURVES = ("return", "greedy value", "error in Q", "episode length")
_TOTALS = {"return": "episode_return", "episode length": "steps"}


class CurvePanel(Panel):
    def show(self, curve: str, runs: Sequence[tuple[Evaluation, list[Point]]]) -> None:
        palette, (width, height) = self.palette, self.box.size
        series = []
        for (evaluation, points), colour, tag in zip(
            runs, (palette.accent_ink, palette.gold_ink), "AB", strict=False
        ):
            if curve in _TOTALS:
                x, y = evaluation.snapshot.history.curve(_TOTALS[curve], width)
            else:
                x = np.array([point.episodes for point in points], np.int64)
                y = np.array([point.value if curve == "greedy value" else point.error for point in points])
            series.append(Series(x, y, colour, tag=tag if len(runs) > 1 else ""))
        first = runs[0][0]
        references = [Reference(0.0, "", palette.rule_ink)] if curve == "error in Q" else []
        if curve in CURVES[:2] and first.optimal and not first.snapshot.settings.policy:
            references.append(Reference(first.optimal.value, "good", palette.good_ink))
        if curve == "return" and len(runs) == 1 and first.target and first.target.epsilon:
            references.append(Reference(first.target.value, "explore", palette.explore_ink))
        keys = [palette(f" ┈ {number(line.value, 3)}", line.label) for line in references if line.label]
        while keys and len(curve) + width_of(keys) > width:
            keys.pop()  # a number cut short would be another number
        marks = sorted(mark for evaluation, _ in runs for mark in evaluation.snapshot.history.marks[-20:])
        plot = draw_curve(series, width, height - 1, palette, references, marks)
        plot = plot or [[], [palette("Nothing to plot yet.".center(width), "faint")]]
        self.put([self.heading(curve, keys), *plot])
