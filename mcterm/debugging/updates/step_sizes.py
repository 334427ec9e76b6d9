"""The ways in which a script may move Q towards its targets, each of which predicts a sample's new Q."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, inf, isfinite
from statistics import median_low
from typing import NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.updates.samples import STATE_DIVISORS, UNKNOWN, Entry, Sample, Span

Update = Callable[[Entry, Sequence[float]], float | None]  # to the new Q, or None if it cannot tell
_SAMPLES_TO_CHOOSE_BY = 10
_NEIGHBOURS = 2  # on each side, among which a falling α is the median
_WIDEST_SPAN = 12


class Tolerance(NamedTuple):
    precision: float  # as a share of the values
    rounding: float

    def of(self, entry: Entry, targets: Sequence[float]) -> float:
        size = max(abs(entry.before), abs(entry.after), *map(abs, targets), 0.0)
        return (self.precision * size + self.rounding) * max(len(targets), 1)


class Fitted(NamedTuple):
    """A step size with any number in it settled."""

    update: Update
    alpha: float | str | None = None  # as the setting of that name, if it can be one
    falls: tuple[float, float] | None = None  # or else α at first and at last
    moves_towards_target: bool = True  # which can be checked even where `update` cannot tell how far


class StepSize:
    words: str = ""  # for what it falls with
    flaw: Flaw | None = None
    is_flexible = False  # whether it has enough freedom to fit by chance
    is_lenient = False  # whether it checks only that Q moves the right way

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        raise NotImplementedError


def moved(q: float, targets: Sequence[float], alpha: float) -> float:
    for target in targets:
        q += alpha * (target - q)
    return q


def averaged(q: float, targets: Sequence[float], count: float) -> float:
    """The mean once `targets` have brought it up to `count` returns."""
    return q + (fsum(targets) - len(targets) * q) / max(count, len(targets), 1)


def _implied_alpha(sample: Sample, tolerance: Tolerance) -> float | None:
    entry, options = sample
    if len(options) != 1 or len(options[0]) != 1:
        return None
    error = options[0][0] - entry.before
    if abs(error) <= 30 * tolerance.of(entry, options[0]):
        return None
    return (entry.after - entry.before) / error


def _best_of(
    alphas: Sequence[float], samples: Sequence[Sample], tolerance: Tolerance, rule: Callable[..., float]
) -> float:
    """The first that gives the most of some samples."""
    moving = [sample for sample in samples if sample.entry.after != sample.entry.before][
        :_SAMPLES_TO_CHOOSE_BY
    ]

    def fits(alpha: float) -> tuple[int, int]:
        """How many it gives, and then how many it gives with no rounding."""
        gaps = [
            (abs(rule(entry.before, targets, alpha) - entry.after), tolerance.of(entry, targets))
            for entry, options in moving
            for targets in options
        ]
        return sum(gap <= allowed for gap, allowed in gaps), sum(gap == 0 for gap, _ in gaps)

    return max(alphas, key=fits)


@dataclass(frozen=True)
class Constant(StepSize):
    script_numbers: tuple[float, ...]

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        implied = [_implied_alpha(sample, tolerance) for sample in samples]
        valid = [min(alpha, 1.0) for alpha in implied if alpha and 0 < alpha < 1 + 1e-5]
        alphas = [*self.script_numbers, median_low(valid) if valid else 1.0]
        alpha = _best_of(alphas, samples, tolerance, moved)
        return Fitted(lambda entry, targets: moved(entry.before, targets, alpha), float(f"{alpha:.6g}"))


@dataclass(frozen=True)
class Average(StepSize):
    """Q ← Q + (target − Q)/N, which is also the sum of the targets over their count."""

    divisor: str = "pair"  # a field of `Count`
    flaw: Flaw | None = None

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        return Fitted(self._update, None if self.flaw else "1/n")

    def _update(self, entry: Entry, targets: Sequence[float]) -> float | None:
        if self.flaw and not entry.counts:
            return None
        least, most = getattr(entry.counts, self.divisor, UNKNOWN)
        change = entry.after - entry.before
        count = (fsum(targets) - len(targets) * entry.before) / change if change else inf
        count = min(max(round(count) if isfinite(count) else most, least), most)
        if self.flaw and len(targets) > 1:
            return None  # the count may have grown between them, by the state's other actions
        return averaged(entry.before, targets, count)


@dataclass(frozen=True)
class SumOver(StepSize):
    """Q ← the sum of all its targets, over a count that is not the pair's."""

    divisor: str
    flaw: Flaw | None = None

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        return Fitted(self._update, moves_towards_target=False)

    def _update(self, entry: Entry, targets: Sequence[float]) -> float | None:
        if not targets:
            return entry.before
        if not entry.counts:
            return None
        earlier, now = (
            _within(getattr(entry.earlier_counts, self.divisor, (0, 0))),
            _within(getattr(entry.counts, self.divisor)),
        )
        total = fsum(targets)
        means = [(entry.before * then + total) / count for then in earlier for count in now if count]
        return min(means, key=lambda mean: abs(mean - entry.after), default=None)


def _within(span: Span) -> range:
    least, most = map(int, span)
    return range(least, most + 1) if most - least < _WIDEST_SPAN else range(0)


@dataclass(frozen=True)
class Formula(StepSize):
    """A miswritten update, of Q, one target and α."""

    formula: Callable[[float, float, float], float]
    script_numbers: tuple[float, ...]
    flaw: Flaw | None = None

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        alpha = _best_of(self.script_numbers or [1.0], samples, tolerance, self._applied)
        shown = alpha if self.script_numbers else None
        return Fitted(lambda entry, targets: self._applied(entry.before, targets, alpha), shown)

    def _applied(self, q: float, targets: Sequence[float], alpha: float) -> float:
        for target in targets:
            q = self.formula(q, target, alpha)
        return q


@dataclass(frozen=True)
class Falling(StepSize):
    """α depends on something, such as the episode or the pair's count, and changes steadily with it."""

    depends_on: Callable[[Entry, int], tuple[float, ...] | None]  # of an update that so many more follow
    words: str = ""
    is_flexible = True

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        implied = defaultdict(list)
        for sample in samples:
            alpha, key = _implied_alpha(sample, tolerance), self.depends_on(sample.entry, 0)
            if alpha is not None and alpha > 0 and key is not None:
                implied[key].append(min(alpha, 1.0))
        keys = sorted(implied)
        medians = [median_low(implied[key]) for key in keys]
        # A sequence that only falls is its own running median, and one that jumps about is not.
        padded = [1.0] * _NEIGHBOURS + medians + [0.0] * _NEIGHBOURS
        steady = [median_low(padded[index : index + 2 * _NEIGHBOURS + 1]) for index in range(len(keys))]
        alphas = dict(zip(keys, steady, strict=True))

        def update(entry: Entry, targets: Sequence[float]) -> float | None:
            q = entry.before
            for later, target in zip(reversed(range(len(targets))), targets, strict=True):
                if (alpha := alphas.get(self.depends_on(entry, later) or ())) is None:
                    return None
                q += alpha * (target - q)
            return q

        return Fitted(update, falls=(steady[0], steady[-1]) if steady else None)


def by_episode(entry: Entry, later: int) -> tuple[float, ...]:
    return (entry.observed.number,)


def by_step(entry: Entry, later: int) -> tuple[float, ...]:
    return entry.observed.number, entry.t


def by_count(entry: Entry, later: int) -> tuple[float, ...] | None:
    return (entry.counts.pair[1] - later,) if entry.counts else None


@dataclass(frozen=True)
class AnySize(StepSize):
    """Any step from 0 to 1, as under importance sampling."""

    is_lenient = True

    def fit(self, samples: Sequence[Sample], tolerance: Tolerance) -> Fitted:
        return Fitted(towards)


def towards(entry: Entry, targets: Sequence[float]) -> float:
    """The nearest to the script's new Q that lies between its old Q and the targets."""
    return min(max(entry.after, min([entry.before, *targets])), max([entry.before, *targets]))


def usual_step_sizes(script_numbers: tuple[float, ...]) -> list[StepSize]:
    """Those that Monte Carlo and TD scripts have in common."""
    by_state = Flaw("wrong-count", "It divides by N(S), the count of the state, and not by N(S, A).")
    miswritten: dict[str, Callable[[float, float, float], float]] = {
        "Q ← α(target − Q), which drops the old Q": lambda q, target, alpha: alpha * (target - q),
        "Q ← Q − α(target − Q), away from the target": lambda q, target, alpha: q - alpha * (target - q),
        "Q ← Q + α(target + Q)": lambda q, target, alpha: q + alpha * (target + q),
        "Q ← Q + α × target − Q, for want of brackets": lambda q, target, alpha: alpha * target,
    }
    return [
        Constant(script_numbers),
        Average(),
        Falling(by_count, "by the pair's count"),
        AnySize(),
        *(Average(divisor, by_state) for divisor in STATE_DIVISORS),
        *(SumOver(divisor, by_state) for divisor in STATE_DIVISORS),
        *(
            Formula(formula, script_numbers, Flaw("unexplained-update", f"Its update is {words}."))
            for words, formula in miswritten.items()
            if script_numbers
        ),
    ]
