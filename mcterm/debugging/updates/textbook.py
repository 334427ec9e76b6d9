"""A script's updates beside the textbook's, made at the script's own γ and α."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.updates.samples import Entry, Sample
from mcterm.debugging.updates.step_sizes import Average, Fitted, Tolerance, averaged, moved
from mcterm.debugging.updates.trials import Trial, predict


class Check(NamedTuple):
    entry: Entry
    targets: Sequence[float]  # the textbook's; none if it would leave this entry alone
    q: float | None  # what the textbook gives; None where that takes a count or an α that is not known
    is_right: bool
    is_exact: bool  # if not, only the direction of the change could be checked

    @property
    def place(self) -> tuple[int, int]:
        return self.entry.t, self.entry.slot


class Textbook:
    """The rule of a trial, with some of its flaws put right."""

    def __init__(self, trial: Trial, flaws: Sequence[Flaw], tolerance: Tolerance) -> None:
        self._trial, self._flaws, self._tolerance = trial, flaws, tolerance
        self.rule = trial.rule
        for flaw in flaws:
            self.rule = self.rule.without(flaw)

    def without_rounding(self) -> "Textbook":
        """One that does not excuse a table for rounding its entries."""
        return Textbook(self._trial, self._flaws, self._tolerance._replace(rounding=0.0))

    def checks(self, episode: int) -> list[Check]:
        return [
            self._check(sample) for sample in self._trial.family.samples(self.rule, episode, in_full=True)
        ]

    @cached_property
    def _fitted(self) -> Fitted:
        fitted, alpha = self._trial.fitted, self._trial.fitted.alpha
        if self._trial.step_size.flaw not in self._flaws:
            return fitted
        if isinstance(alpha, float):
            return Fitted(lambda entry, targets: moved(entry.before, targets, alpha), alpha)
        return Average().fit([], self._tolerance)

    def _check(self, sample: Sample) -> Check:
        entry, prediction = sample.entry, predict(sample, self._fitted, self._tolerance)
        q = prediction.q if prediction.is_exact or prediction.is_right else None
        if isinstance(self._fitted.alpha, str) and prediction.targets and not prediction.is_right:
            # The prediction took whichever count came nearest. The textbook's is the real one.
            q = averaged(entry.before, prediction.targets, entry.counts.pair[1]) if entry.counts else None
        if not prediction.targets and sample.options:
            q = entry.before
        return Check(entry, prediction.targets, q, prediction.is_right, prediction.is_exact)
