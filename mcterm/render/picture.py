"""A subject in a view: what a board, a chart or a figure draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.render.palette import Line, Palette
from mcterm.render.scale import Scale, faded
from mcterm.render.views import FEW_RETURNS, VIEWS, Cells, Subject, View, estimated_cells
from mcterm.support.arrays import Floats, Ints

_SAMPLED_FOR_A_SHARED_SCALE = 4000  # observations


@dataclass(frozen=True, eq=False)
class Picture(Subject):
    view: View = VIEWS["values"]
    fixed_scale: Scale | None = None  # in place of one that fits what is in sight

    @classmethod
    def of(cls, evaluation: Evaluation, view: View) -> Self:
        snapshot = evaluation.snapshot
        return cls(snapshot.level, snapshot, view.exact_solution(evaluation), evaluation.greedy, view)

    @property
    def ready(self) -> bool:
        """Whether it has what its view needs."""
        return (self.exact if self.view.needs_solver else self.snapshot) is not None

    def cells(self, observations: Ints) -> Cells:
        if self.ready:
            return self.view.cells(self, observations)
        # The learner's arrows and counts need no solver.
        cells = estimated_cells(Subject(self.level) if self.view.shows_exact_policy else self, observations)
        return cells._replace(value=np.full_like(cells.value, np.nan), q=np.full_like(cells.q, np.nan))

    def amounts(self, cells: Cells) -> Floats:
        return self.view.amounts(cells) if self.ready else cells.value

    def firm_amounts(self, cells: Cells) -> Floats:
        """Those that may set the scale. Until two rest on enough returns, every Q that has had one does."""
        amounts = self.amounts(cells)
        if cells.returns is None:
            return amounts
        firm = cells.returns >= FEW_RETURNS
        if firm.sum() > 1:
            return amounts[firm]
        return cells.q[np.isfinite(cells.q)] if self.view.shows_each_action else amounts[cells.returns > 0]

    def scale(self, cells: Cells) -> Scale:
        return self.fixed_scale or self.view.scale(self, self.firm_amounts(cells))

    def legend(self, scale: Scale, palette: Palette, width: int) -> Line:
        if not self.ready:
            return [palette("no exact values yet", "faint")]
        if self.snapshot and self.snapshot.is_blank and not self.view.shows_exact_policy:
            return []
        return self.view.legend(self, scale, palette, width)


def trusted(colours: Ints, returns: Ints | None, palette: Palette) -> Ints:
    """The colours of estimates: pale where they rest on few returns, and the bare floor where on none."""
    if returns is None:
        return colours
    doubtful = np.where(returns > 0, faded(colours, palette), palette.floor)
    return np.where(returns >= FEW_RETURNS, colours, doubtful)


def on_one_scale(pictures: Sequence[Picture]) -> list[Picture]:
    """Pictures of one level in one view, with a colour meaning the same in all."""
    first = pictures[0]
    count = len(first.level.model.legal)
    sample = np.arange(0, count, 1 + count // _SAMPLED_FOR_A_SHARED_SCALE)
    amounts = np.concatenate([picture.firm_amounts(picture.cells(sample)) for picture in pictures])
    return [replace(picture, fixed_scale=first.view.scale(first, amounts)) for picture in pictures]
