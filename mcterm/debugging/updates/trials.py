"""One rule tried on a table's changes: what it predicts, and how it has fared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.updates.rules import Family, Rule
from mcterm.debugging.updates.samples import Sample
from mcterm.debugging.updates.step_sizes import Fitted, StepSize, Tolerance, towards

ENOUGH_EPISODES = 10


class Prediction(NamedTuple):
    q: float
    targets: Sequence[float]
    is_right: bool
    is_exact: bool  # if not, only the direction of the change could be checked


def predict(sample: Sample, fitted: Fitted, tolerance: Tolerance) -> Prediction:
    """By whichever of its options comes nearest."""
    entry, best = sample.entry, None
    for targets in sample.options:
        exact = fitted.update(entry, targets)
        q = exact
        if q is None:
            q = towards(entry, targets) if fitted.moves_towards_target else entry.after
        if best is None or abs(q - entry.after) < abs(best.q - entry.after):
            is_right = abs(q - entry.after) <= tolerance.of(entry, targets)
            best = Prediction(q, targets, is_right, exact is not None)
    return best or Prediction(entry.after, (), True, False)


@dataclass(frozen=True)
class Trial:
    """A rule and a step size, and how they fared."""

    family: Family
    rule: Rule
    step_size: StepSize
    fitted: Fitted
    tried: int  # episodes
    misses: int
    confirmed: int  # episodes in which it gave a change of Q exactly
    penalty: float

    @property
    def cost(self) -> float:
        return self.misses + self.penalty

    @cached_property
    def flaws(self) -> list[Flaw]:
        return [*self.rule.flaws, *filter(None, [self.step_size.flaw])]

    @property
    def is_lenient(self) -> bool:
        return self.rule.is_lenient or self.step_size.is_lenient

    @property
    def has_enough_evidence(self) -> bool:
        # In the first few episodes, all the ways of counting are much alike.
        is_miscounting = any(flaw.code == "wrong-count" for flaw in self.flaws)
        least = (
            ENOUGH_EPISODES
            if self.step_size.is_flexible or is_miscounting
            else min(ENOUGH_EPISODES, self.tried / 2)
        )
        return self.confirmed >= least

    @property
    def is_convincing(self) -> bool:
        """A few episodes may be spoiled by something else, such as the script's starting afresh."""
        return self.misses <= 0.05 * self.tried + 1 and self.confirmed > 3 * self.misses
