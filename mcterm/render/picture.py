"""A subject in a view: what a board, a chart or a figure draws."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.render.palette import VALUES, Line, Palette, Scale
from mcterm.render.views import VIEWS, Cells, Shading, Subject, View, estimated_cells
from mcterm.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class Picture(Subject):
    view: View = VIEWS["values"]

    @classmethod
    def of(cls, evaluation: Evaluation, view: View) -> Self:
        snapshot = evaluation.snapshot
        return cls(snapshot.level, snapshot, view.exact_solution(evaluation), evaluation.greedy, view)

    @property
    def ready(self) -> bool:
        """Whether it has what its view needs."""
        return (self.exact if self.view.needs_solver else self.snapshot) is not None

    def cells(self, observations: Ints) -> tuple[Cells, Shading]:
        if self.ready:
            cells = self.view.cells(self, observations)
            return cells, self.view.shading(self, cells)
        # The learner's arrows and counts need no solver.
        cells = estimated_cells(Subject(self.level) if self.view.shows_exact_policy else self, observations)
        blank = Shading(np.full(len(observations), -1), Scale(0, 0, VALUES))
        return cells._replace(value=np.full(len(observations), np.nan)), blank

    def legend(self, scale: Scale, palette: Palette) -> Line:
        title = palette(self.view.title(self) + " ", "accent", bold=True)
        if not self.ready:
            return [title, palette("no exact values yet", "faint")]
        return [title, *self.view.legend(self, scale, palette)]
