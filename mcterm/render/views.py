"""The table of views: what each one shows of an observation, as a number, a colour and arrows."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from mcterm.analysis.evaluation import Evaluation, aimed_values, value_errors
from mcterm.analysis.grade import mistake_costs
from mcterm.analysis.solution import Solution
from mcterm.learning.snapshot import Snapshot
from mcterm.render.colours import CATEGORIES, ERRORS, HEAT
from mcterm.render.palette import Line, Palette
from mcterm.render.scale import Scale
from mcterm.support.arrays import Floats, Ints, members, to_masks
from mcterm.support.text import fitted, tally
from mcterm.worlds.level import Level

TIE = "∗"
FEW_RETURNS = 5  # an estimate that rests on fewer is drawn faint, and does not set the colour scale


@cache
def arrows(glyphs: tuple[str, ...], mask: int, room: int) -> str:
    """The glyphs of a set of actions, or one for a tie with too many to show."""
    chosen = "".join(glyphs[action] for action in members(mask))
    return chosen if len(chosen) <= min(room, len(glyphs) - 1) else TIE


class Cells(NamedTuple):
    """One entry for each observation asked about. NaN, and an empty set, stand for nothing to show."""

    value: Floats
    greedy: Ints  # as bit masks
    q: Floats
    visits: Ints | None = None
    returns: Ints | None = None  # how many the value rests on. None: it is no estimate
    q_returns: Ints | None = None  # the same for each Q
    better: Ints | None = None  # where the value is what `greedy` gives up: the best actions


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
    meaning: str  # one line at 80 columns
    meaning_without_numbers = ""  # if that does not fit cells that are too small for any
    needs_solver = False
    shows_exact_policy = False  # so the route drawn over it is not the learner's
    shows_counts = False  # so its number is the visits
    shows_each_action = True  # where there is room, a cell has a wedge and a number for each
    shows_choice = False  # where the choice of action is the whole story, as at Blackjack, that is the colour

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return None

    def title(self, subject: Subject) -> str:
        return self.name

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        """Called only once the subject has what the view needs."""
        return estimated_cells(subject, observations)

    def amounts(self, cells: Cells) -> Floats:
        """What the colour stands for."""
        return cells.value

    def scale(self, subject: Subject, amounts: Floats) -> Scale:
        return Scale.fit(amounts, fenced=subject.level.values_have_outliers)._replace(warns=True)

    def legend(self, subject: Subject, scale: Scale, palette: Palette, width: int) -> Line:
        return scale.bar(fitted(scale.low, 4), fitted(scale.high, 4), palette, width)


class Values(View):
    name = "values"
    meaning = "In each cell: the return it expects from there, its best action, its visits."
    meaning_without_numbers = "Colour: the return it expects from a cell. z zooms in to the numbers."
    shows_choice = True


class Policy(View):
    name = "policy"
    meaning = "Each cell's colour is the action that the agent now thinks best."
    shows_each_action = False
    shows_choice = True

    def amounts(self, cells: Cells) -> Floats:
        only_action = np.log2(cells.greedy.clip(1)) % len(CATEGORIES)
        return np.where(np.bitwise_count(cells.greedy) == 1, only_action, np.nan)

    def scale(self, subject: Subject, amounts: Floats) -> Scale:
        return Scale(0, len(CATEGORIES) - 1, CATEGORIES)

    def legend(self, subject: Subject, scale: Scale, palette: Palette, width: int) -> Line:
        glyphs = subject.level.glyphs
        pad = " " if 3 * len(glyphs) <= width else ""
        colours = palette.quietened(CATEGORIES).tolist()
        return [
            palette.chip(f"{pad}{glyph} ", colour) for glyph, colour in zip(glyphs, colours, strict=False)
        ]


class Visits(View):
    name = "visits"
    meaning = "How many returns each cell has learned from. Few visits make a rough guess."
    shows_counts = True
    shows_each_action = False

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        return super().cells(subject, observations)._replace(returns=None)  # a count is exact, however small

    def amounts(self, cells: Cells) -> Floats:
        assert cells.visits is not None
        return np.where(cells.visits > 0, np.log10(cells.visits.clip(1)), np.nan)

    def scale(self, subject: Subject, amounts: Floats) -> Scale:
        return Scale.fit(amounts, HEAT)

    def legend(self, subject: Subject, scale: Scale, palette: Palette, width: int) -> Line:
        return scale.bar(tally(round(10**scale.low)), tally(round(10**scale.high)), palette, width)


class Optimal(View):
    name = "optimal"
    meaning = "The right answer: exact values and actions for an agent that never explores."
    needs_solver = True
    shows_exact_policy = True
    shows_choice = True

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
    meaning = "The exact values that this agent's estimates head for, given how it explores."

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
    meaning = "Each estimate less its exact target. Purple is too low, and orange too high."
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

    def scale(self, subject: Subject, amounts: Floats) -> Scale:
        sizes = Scale.fit(np.abs(amounts))
        return Scale(-sizes.high, sizes.high, ERRORS, sizes.clips_high, sizes.clips_high)


class Mistakes(View):
    name = "mistakes"
    meaning = "Where the chosen action is not the optimal one (≠), and the return it loses."
    needs_solver = True
    shows_each_action = False

    def exact_solution(self, evaluation: Evaluation) -> Solution | None:
        return evaluation.optimal

    def title(self, subject: Subject) -> str:
        return "return lost by a mistake"

    def cells(self, subject: Subject, observations: Ints) -> Cells:
        assert subject.exact
        cells = estimated_cells(subject, observations)
        if subject.snapshot:
            greedy = subject.snapshot.greedy(observations)
        else:
            greedy = (subject.graded or subject.exact).greedy[observations]
        costs = mistake_costs(subject.level, subject.exact, observations, greedy, subject.graded)
        if subject.snapshot:
            costs = np.where(cells.greedy > 0, costs, np.nan)
        return Cells(
            value=np.where(costs > 0, costs, np.nan),
            greedy=np.where(np.isnan(costs), 0, to_masks(greedy)),
            q=np.full_like(cells.q, np.nan),
            better=np.where(costs > 0, to_masks(subject.exact.greedy[observations]), 0),
        )

    def scale(self, subject: Subject, amounts: Floats) -> Scale:
        return Scale.fit(amounts, HEAT)._replace(low=0.0, clips_low=False)

    def legend(self, subject: Subject, scale: Scale, palette: Palette, width: int) -> Line:
        if not scale.high:
            return [palette("none in sight", "faint")]
        return super().legend(subject, scale, palette, width)


VIEWS: dict[str, View] = {
    view.name: view for view in (Values(), Policy(), Visits(), Optimal(), Target(), Error(), Mistakes())
}


def estimated_cells(subject: Subject, observations: Ints) -> Cells:
    """The learner's values, where it has learned any or been given them."""
    count, snapshot = len(observations), subject.snapshot
    if not snapshot:
        no_q = np.full((count, len(subject.level.actions)), np.nan)
        return Cells(np.full(count, np.nan), np.zeros(count, np.int64), no_q)
    estimates = snapshot.estimates[observations]
    greedy, visits = snapshot.greedy(observations), estimates["visits"].sum(axis=1)
    q_returns = np.where(
        snapshot.given(observations), FEW_RETURNS, estimates["visits"]
    )  # it is taken on trust
    has_values = q_returns.any(axis=1)
    has_only_a_policy = snapshot.only_prefers(observations)
    return Cells(
        value=np.where(has_values, snapshot.values(observations), np.nan),
        greedy=np.where(has_values | has_only_a_policy, snapshot.policy[observations], 0),
        q=np.where(q_returns > 0, estimates["q"], np.nan),
        visits=visits,
        returns=np.where(has_only_a_policy, FEW_RETURNS, q_returns.sum(axis=1, where=greedy)),
        q_returns=q_returns,
    )
