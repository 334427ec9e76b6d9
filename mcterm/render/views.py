"""The table of views: what each one shows of an observation, as a number, a colour and arrows."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from mcterm.analysis.evaluation import Evaluation, aimed_values, value_errors
from mcterm.analysis.grade import mistake_costs
from mcterm.analysis.solution import Solution
from mcterm.learning.snapshot import Snapshot
from mcterm.render.palette import CATEGORIES, ERRORS, HEAT, VALUES, Line, Palette, Scale, chip, paint
from mcterm.support.arrays import Floats, Ints, members, to_masks
from mcterm.support.text import fitted, tally
from mcterm.worlds.level import Level

_SWATCHES = 10


@cache
def arrows(glyphs: tuple[str, ...], mask: int, room: int) -> str:
    """The glyphs of a set of actions, or + for a tie with too many to show."""
    chosen = "".join(glyphs[action] for action in members(mask))
    return chosen if len(chosen) <= min(room, len(glyphs) - 1) else "+"


class Cells(NamedTuple):
    """One entry for each observation asked about. NaN, and an empty set, stand for nothing to show."""

    value: Floats
    greedy: Ints  # as bit masks
    q: Floats
    visits: Ints | None = None
    better: Ints | None = None  # where the value is what `greedy` gives up: the best actions


class Shading(NamedTuple):
    shades: Ints  # indexes into the scale's colours, or −1
    scale: Scale


@dataclass(frozen=True, eq=False)
class Subject:
    """What there is to look at: a learner, a solution, both, or only the level."""

    level: Level
    snapshot: Snapshot | None = None
    exact: Solution | None = None  # the one that the view asked for
    graded: Solution | None = None  # the values of the policy whose mistakes are shown


class View:
    """Left as it is, it shows the learner's estimates."""

    name: str
    meaning: str
    needs_solver = False
    shows_exact_policy = False  # so the route drawn over it is not the learner's
    has_route = True  # whether a printed board draws the greedy route over it
    shows_counts = False  # so its number is the visits

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return None

    def title(self, subject: Subject) -> str:
        return self.name

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        """Called only once the subject has what the view needs."""
        return estimated_cells(subject, observations)

    def shading(self, subject: Subject, cells: Cells) -> Shading:
        return _shaded(cells.value, Scale.fit(cells.value, VALUES, fenced=subject.level.values_have_outliers))

    def legend(self, subject: Subject, scale: Scale, palette: Palette) -> Line:
        return _colour_bar(scale, fitted(scale.low, 5), fitted(scale.high, 5), palette)


class Values(View):
    name = "values"
    meaning = "the estimated return from each state."


class Policy(View):
    name = "policy"
    meaning = "the greedy action, as a colour."

    def shading(self, subject: Subject, cells: Cells) -> Shading:
        only_action = np.log2(cells.greedy.clip(1)).astype(np.int64)
        return Shading(
            np.where(np.bitwise_count(cells.greedy) == 1, only_action, -1), Scale(0, 0, CATEGORIES)
        )

    def legend(self, subject: Subject, scale: Scale, palette: Palette) -> Line:
        labels = map(subject.level.short_action_label, range(len(subject.level.actions)))
        return [
            Segment(f" {label} ", chip(colour)) for label, colour in zip(labels, CATEGORIES, strict=False)
        ]


class Visits(View):
    name = "visits"
    meaning = "how many returns each state has learned from."
    shows_counts = True

    def shading(self, subject: Subject, cells: Cells) -> Shading:
        assert cells.visits is not None
        magnitudes = np.where(cells.visits > 0, np.log10(cells.visits.clip(1)), np.nan)
        return _shaded(magnitudes, Scale.fit(magnitudes, HEAT))

    def legend(self, subject: Subject, scale: Scale, palette: Palette) -> Line:
        return _colour_bar(scale, tally(round(10**scale.low)), tally(round(10**scale.high)), palette)


class Optimal(View):
    name = "optimal"
    meaning = "the exact values of the best policy."
    needs_solver = True
    shows_exact_policy = True

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return evaluation.optimal

    def title(self, subject: Subject) -> str:
        return "optimal with sight" if subject.level.has_fog else "optimal"

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        exact = subject.exact
        assert exact
        return Cells(exact.v[observations], to_masks(exact.greedy[observations]), exact.q[observations])


class Target(Optimal):
    name = "target"
    meaning = "the exact values that Q is heading for, exploring included."

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return evaluation.target

    def title(self, subject: Subject) -> str:
        if not subject.exact:
            return self.name
        if not subject.snapshot or subject.snapshot.settings.policy:
            return "exact"
        return f"best at ε {subject.exact.epsilon:.2g}" if subject.exact.epsilon else "optimal"

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        cells = super().cells(subject, observations)
        if subject.snapshot and subject.exact:
            return cells._replace(value=aimed_values(subject.snapshot, subject.exact, observations))
        return cells


class Error(View):
    name = "error"
    meaning = "the estimate less its exact target."
    needs_solver = True

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return evaluation.target

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        assert subject.snapshot and subject.exact
        cells = estimated_cells(subject, observations)
        with np.errstate(invalid="ignore"):
            errors = value_errors(subject.snapshot, subject.exact, observations)
            q_errors = cells.q - subject.exact.q[observations]
        return cells._replace(value=np.where(np.isnan(cells.value), np.nan, errors), q=q_errors)

    def shading(self, subject: Subject, cells: Cells) -> Shading:
        sizes = Scale.fit(np.abs(cells.value), ERRORS)
        return _shaded(
            cells.value, Scale(-sizes.high, sizes.high, ERRORS, sizes.clips_high, sizes.clips_high)
        )


class Mistakes(View):
    name = "mistakes"
    meaning = "what each greedy action gives up; ≠ where another is better."
    needs_solver = True
    has_route = False

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return evaluation.optimal

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        assert subject.exact
        cells = estimated_cells(subject, observations)
        if subject.snapshot:
            greedy = subject.snapshot.greedy(observations)
        else:
            greedy = (subject.graded or subject.exact).greedy[observations]
        costs = mistake_costs(subject.level, subject.exact, observations, greedy, subject.graded)
        if cells.visits is not None:
            costs = np.where(cells.visits > 0, costs, np.nan)
        return Cells(
            value=costs,
            greedy=np.where(np.isnan(costs), 0, to_masks(greedy)),
            q=np.full_like(cells.q, np.nan),
            visits=cells.visits,
            better=np.where(costs > 0, to_masks(subject.exact.greedy[observations]), 0),
        )

    def shading(self, subject: Subject, cells: Cells) -> Shading:
        costs = np.where(cells.value > 0, cells.value, np.nan)
        return _shaded(costs, Scale.fit(costs, HEAT)._replace(low=0.0, clips_low=False))

    def legend(self, subject: Subject, scale: Scale, palette: Palette) -> Line:
        return super().legend(subject, scale, palette) if scale.high else [palette("none in sight", "faint")]


VIEWS: dict[str, View] = {
    view.name: view for view in (Values(), Policy(), Visits(), Optimal(), Target(), Error(), Mistakes())
}


def estimated_cells(subject: Subject, observations: Ints) -> Cells:
    """The learner's values, where it has learned any."""
    count, snapshot = len(observations), subject.snapshot
    if not snapshot:
        no_q = np.full((count, len(subject.level.actions)), np.nan)
        return Cells(np.full(count, np.nan), np.zeros(count, np.int64), no_q)
    estimates = snapshot.estimates[observations]
    visits = estimates["visits"].sum(axis=1)
    return Cells(
        value=np.where(visits > 0, snapshot.values(observations), np.nan),
        greedy=np.where(visits > 0, snapshot.policy[observations], 0),
        q=np.where(estimates["visits"] > 0, estimates["q"], np.nan),
        visits=visits,
    )


def _shaded(values: Floats, scale: Scale) -> Shading:
    return Shading(scale.shades(values), scale)


def _colour_bar(scale: Scale, low: str, high: str, palette: Palette) -> Line:
    places = np.linspace(0, len(scale.colours) - 1, _SWATCHES)
    return [
        palette(f"≤{low} " if scale.clips_low else f"{low} ", "faint"),
        *(Segment("▆", paint(scale.colours[round(place)], palette.ground)) for place in places),
        palette(f" ≥{high}" if scale.clips_high else f" {high}", "faint"),
    ]
