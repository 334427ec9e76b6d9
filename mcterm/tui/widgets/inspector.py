"""One state's actions: Q, N and π, the exact Q, and how sure the estimate is."""

from math import hypot

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.policies import epsilon_greedy
from mcterm.learning.snapshot import Snapshot
from mcterm.render.palette import Line
from mcterm.support.text import fitted, number, tally
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level

_STANDARD_ERRORS_APART = 2
_WIDE = 44
# The widths of the first column: for an arrow, a word, and an arrow with its name.
_GLYPH_WIDTH, _WORD_WIDTH, _LABEL_WIDTH = 3, 7, 13


class Inspector(Panel):
    def show(self, evaluation: Evaluation, observation: int, hint: bool = False) -> None:
        """A `hint` is of the greedy policy, and gives no exact answer away."""
        snapshot, level = evaluation.snapshot, evaluation.snapshot.level
        estimates, legal = snapshot.estimates[observation], level.model.legal[observation]
        greedy = snapshot.greedy(np.array([observation]))[0]
        chances = epsilon_greedy(greedy, legal, 0.0 if hint else snapshot.epsilon)
        ranked = [int(action) for action in np.argsort(-estimates["q"], kind="stable") if legal[action]]
        close = _too_close(snapshot, observation, ranked)
        first, columns = self._columns(level, hint)
        lines = self._heads(level.state_name(observation), first, columns, len(ranked))
        for action in sorted(ranked[: max(self.box.height - len(lines), 1)]):
            marker, style = " ", "text" if estimates["visits"][action] else "faint"
            if greedy[action]:
                marker, style = "▸", "gold"
            if action in close:
                marker = "≈"
            label = level.glyphs[action] if first == _GLYPH_WIDTH else level.action_label(action)
            texts = _figures(evaluation, observation, action, chances[action])
            text = (marker + label[: first - 1]).ljust(first)
            text += "".join(texts[head].rjust(width) for head, width in columns.items())
            lines.append([self.palette(text, style, bold=bool(greedy[action]))])
        if close:
            lines.append([self.palette("≈ too close to call", "explore")])
        self.put([*lines, [self.palette(self._error_remark(snapshot, observation, ranked[0]), "faint")]])

    def _columns(self, level: Level, hint: bool) -> tuple[int, dict[str, int]]:
        """The width of the actions' column, and of each other one that fits."""
        columns = {"Q": 6, "N": 5, "π": 5, "exact": 6, "spread": 7, "±": 5}
        if hint:
            del columns["exact"]
        if self.box.width < _WIDE:
            del columns["spread"]
        first = _WORD_WIDTH
        if level.actions_are_arrows:
            first = _LABEL_WIDTH if _LABEL_WIDTH + sum(columns.values()) <= self.box.width else _GLYPH_WIDTH
        if first + sum(columns.values()) > self.box.width:
            del columns["±"]
        return first, columns

    def _heads(self, name: str, first: int, columns: dict[str, int], actions: int) -> list[Line]:
        """Where lines are scarce, a short name shares one with the columns' heads."""
        heads = " " * first + "".join(head.rjust(width) for head, width in columns.items())
        if len(name) < first + 5 and self.box.height < actions + 4:
            return [[self.palette(name, "accent", True), self.palette(heads[len(name) :], "faint")]]
        return [self.heading(name), [self.palette(heads, "faint")]]

    def _error_remark(self, snapshot: Snapshot, observation: int, best: int) -> str:
        error = snapshot.standard_error(observation, best)
        if error is None:
            return ""
        steady = snapshot.settings.policy and snapshot.epsilon == snapshot.settings.epsilon.end
        if self.box.width >= _WIDE:
            return "± standard error" if steady else "± standard error, approximate: π changes"
        spread = number(round(snapshot.estimates["variance"][observation, best] ** 0.5, 6), 2)
        return f"spread {spread}, ± {number(round(error, 6), 2)}{'' if steady else ' approx.'}"


def _figures(evaluation: Evaluation, observation: int, action: int, chance: float) -> dict[str, str]:
    """By the head of the column."""
    estimate = evaluation.snapshot.estimates[observation, action]
    error = evaluation.snapshot.standard_error(observation, action)
    return {
        "Q": fitted(estimate["q"], 5),
        "N": tally(estimate["visits"]),
        "π": "<.01" if 0 < chance < 0.005 else f"{chance:.2f}".removeprefix("0"),
        "exact": fitted(evaluation.target.q[observation, action], 5) if evaluation.target else "",
        "spread": "" if error is None else fitted(estimate["variance"] ** 0.5, 5),
        "±": "" if error is None else fitted(error, 4),
    }


def _too_close(snapshot: Snapshot, observation: int, ranked: list[int]) -> list[int]:
    """The best action and its rivals, if the gap to any of them could be noise."""
    q, best, rivals = snapshot.estimates["q"][observation], ranked[0], []
    best_error = snapshot.standard_error(observation, best)
    for action in ranked[1:]:
        error = snapshot.standard_error(observation, action)
        if best_error is None or error is None:
            continue
        if q[best] - q[action] <= _STANDARD_ERRORS_APART * hypot(best_error, error):
            rivals.append(action)
    return [best, *rivals] if rivals else []
