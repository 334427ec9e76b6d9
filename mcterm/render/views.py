"""What each view shows of each observation: its colour, its number and its arrows."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from mcterm.analysis.evaluation import aimed_values, value_errors
from mcterm.analysis.grade import mistake_costs
from mcterm.analysis.solution import Solution
from mcterm.learning.snapshot import Snapshot
from mcterm.render.palette import CATEGORIES, ERRORS, HEAT, VALUES, Line, Palette, Scale, chip, paint
from mcterm.support.arrays import Floats, Ints, members, to_masks
from mcterm.support.text import fitted, tally
from mcterm.worlds.level import Level

MEANINGS = {
    "values": "the estimated return from each state.",
    "policy": "the greedy action, as a colour.",
    "visits": "how many returns each state has learned from.",
    "optimal": "the exact values of the best policy.",
    "target": "the exact values that Q is heading for, exploring included.",
    "error": "the estimate less its exact target.",
    "mistakes": "what each greedy action gives up; ≠ where another is better.",
}
VIEWS = tuple(MEANINGS)
GLYPHS = {"up": "↑", "right": "→", "down": "↓", "left": "←", "up-right": "↗", "down-right": "↘"}
GLYPHS |= {"down-left": "↙", "up-left": "↖", "coast": "○", "stick": "S", "hit": "h"}  # S and H look too alike


@cache
def arrows(actions: tuple[str, ...], mask: int, room: int) -> str:
    """The glyphs of a set of actions, or + for a tie with too many to show."""
    glyphs = "".join(GLYPHS.get(actions[action], "?") for action in members(mask))
    return glyphs if len(glyphs) <= min(room, len(actions) - 1) else "+"


class Cells(NamedTuple):
    """One entry for each observation asked about. NaN stands for nothing to show."""

    value: Floats
    shade: Ints
    mask: Ints
    q: Floats
    visits: Ints | None
    better: Ints | None  # in the mistakes view, the best actions
    scale: Scale


@dataclass(frozen=True, eq=False)
class Picture:
    """A view of a learner, of a solution, or of the bare level if it has neither."""

    level: Level
    view: str = "values"
    snapshot: Snapshot | None = None
    exact: Solution | None = None  # what the exact views show or measure against
    graded: Solution | None = None  # the values of the policy whose mistakes are shown

    @property
    def ready(self) -> bool:
        return bool(self.snapshot if self.view in VIEWS[:3] else self.exact)

    @property
    def title(self) -> str:
        if self.view == "optimal":
            return "optimal with sight" if self.level.has_fog else "optimal"
        if self.view == "target" and self.exact:
            if not self.snapshot or self.snapshot.settings.policy:
                return "exact"
            return f"best at ε {self.exact.epsilon:.2g}" if self.exact.epsilon else "optimal"
        return self.view

    def cells(self, observations: Ints) -> Cells:
        snapshot, exact, better = self.snapshot, self.exact, None
        value = np.full(len(observations), np.nan)
        q, mask, visits = (
            np.full((len(observations), len(self.level.actions)), np.nan),
            np.zeros(len(observations), np.int64),
            None,
        )
        if snapshot and self.view not in ("optimal", "target"):
            estimates = snapshot.estimates[observations]
            visits = estimates["visits"].sum(axis=1)
            q = np.where(estimates["visits"] > 0, estimates["q"], np.nan)
            mask = np.where(visits > 0, snapshot.policy[observations], 0)
            value = np.where(visits > 0, snapshot.values(observations), np.nan)
        if not self.ready:
            return Cells(
                value * np.nan, np.full(len(observations), -1), mask, q, visits, None, Scale(0, 0, VALUES)
            )
        if exact and self.view in ("optimal", "target"):
            value = (
                aimed_values(snapshot, exact, observations)
                if snapshot and self.view == "target"
                else exact.v[observations]
            )
            q, mask = exact.q[observations], to_masks(exact.greedy[observations])
        elif exact and snapshot and self.view == "error":
            with np.errstate(invalid="ignore"):
                value = np.where(np.isnan(value), np.nan, value_errors(snapshot, exact, observations))
                q = q - exact.q[observations]
        elif exact and self.view == "mistakes":
            greedy = (
                snapshot.greedy(observations)
                if snapshot
                else self.graded.greedy[observations]
                if self.graded
                else exact.greedy[observations]
            )
            value = mistake_costs(self.level, exact, observations, greedy, self.graded)
            value = value if visits is None else np.where(visits > 0, value, np.nan)
            mask = np.where(np.isnan(value), 0, to_masks(greedy))
            better, q = np.where(value > 0, to_masks(exact.greedy[observations]), 0), q * np.nan
        shade, scale = self._shading(value, mask, visits)
        return Cells(value, shade, mask, q, visits, better, scale)

    def _shading(self, value: Floats, mask: Ints, visits: Ints | None) -> tuple[Ints, Scale]:
        if self.view == "policy":
            alone = (mask > 0) & (mask & (mask - 1) == 0)
            return np.where(alone, np.log2(mask.clip(1)).astype(np.int64), -1), Scale(0, 0, CATEGORIES)
        if self.view == "visits" and visits is not None:
            value = np.where(visits > 0, np.log10(visits.clip(1)), np.nan)
            scale = Scale.fit(value, HEAT)
        elif self.view == "mistakes":
            value = np.where(value > 0, value, np.nan)
            scale = Scale.fit(value, HEAT)._replace(low=0.0, clips_low=False)
        elif self.view == "error":
            sizes = Scale.fit(np.abs(value), ERRORS)
            scale = Scale(-sizes.high, sizes.high, ERRORS, sizes.clips_high, sizes.clips_high)
        else:
            scale = Scale.fit(value, VALUES, fenced=self.level.kind != "blackjack")  # no hand is an outlier
        return scale.shades(value), scale

    def legend(self, scale: Scale, palette: Palette, bar: int = 10) -> Line:
        line = [palette(self.title + " ", "accent", bold=True)]
        if not self.ready:
            return [*line, palette("no exact values yet", "faint")]
        if self.view == "policy":
            return line + [
                Segment(
                    f" {name if self.level.kind == 'blackjack' else GLYPHS.get(name, name)} ", chip(colour)
                )
                for name, colour in zip(self.level.actions, CATEGORIES, strict=False)
            ]
        if self.view == "mistakes" and not scale.high:
            return [*line, palette("none in sight", "faint")]
        low, high = (tally(round(10**end)) if self.view == "visits" else fitted(end, 5) for end in scale[:2])
        swatches = [scale.colours[round(place)] for place in np.linspace(0, len(scale.colours) - 1, bar)]
        return [
            *line,
            palette(f"{'≤' * bool(scale.clips_low)}{low} ", "faint"),
            *(Segment("▆", paint(colour, palette.ground)) for colour in swatches),
            palette(f" {'≥' * bool(scale.clips_high)}{high}", "faint"),
        ]
