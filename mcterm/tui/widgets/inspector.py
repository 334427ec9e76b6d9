"""One state's actions: Q, N and π, the exact Q, and how sure the estimate is."""

from math import hypot

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.policies import epsilon_greedy
from mcterm.learning.snapshot import Snapshot
from mcterm.render.narration import action_text
from mcterm.render.palette import Line
from mcterm.render.views import GLYPHS
from mcterm.support.text import fitted, number, tally
from mcterm.tui.widgets.panel import Panel

_STANDARD_ERRORS_APART = 2


class Inspector(Panel):
    def show(self, evaluation: Evaluation, observation: int, hint: bool = False) -> None:
        """A `hint` is of the greedy policy, and gives no exact answer away."""
        snapshot, palette = evaluation.snapshot, self.palette
        level, estimates = snapshot.level, snapshot.estimates[observation]
        legal, greedy = level.model.legal[observation], snapshot.greedy(np.array([observation]))[0]
        chances = epsilon_greedy(greedy, legal, 0.0 if hint else snapshot.epsilon)
        ranked = [int(action) for action in np.argsort(-estimates["q"], kind="stable") if legal[action]]
        close = _too_close(snapshot, observation, ranked)
        wide, named = self.box.width >= 44, level.kind == "blackjack"
        columns = {"Q": 6, "N": 5, "π": 5, "exact": 6, "spread": 7, "±": 5}
        if hint:
            del columns["exact"]
        if not wide:
            del columns["spread"]
        first = 7 if named else 13 if self.box.width >= 13 + sum(columns.values()) else 3
        if first + sum(columns.values()) > self.box.width:
            del columns["±"]
        heads = "".join(head.rjust(width) for head, width in columns.items())
        name = level.state_name(observation)
        lines = [self.heading(name), [palette(" " * first + heads, "faint")]]
        if len(name) < first + 5 and self.box.height < len(ranked) + 4:
            lines = [[palette(name, "accent", True), palette((" " * first + heads)[len(name) :], "faint")]]
        for action in sorted(ranked[: max(self.box.height - len(lines), 1)]):
            estimate, error = estimates[action], snapshot.standard_error(observation, action)
            texts = {
                "Q": fitted(estimate["q"], 5),
                "N": tally(estimate["visits"]),
                "π": "<.01" if 0 < chances[action] < 0.005 else f"{chances[action]:.2f}".removeprefix("0"),
                "exact": fitted(evaluation.target.q[observation, action], 5) if evaluation.target else "",
                "spread": "" if error is None else fitted(estimate["variance"] ** 0.5, 5),
                "±": "" if error is None else fitted(error, 4),
            }
            label = action_text(level, action) if first > 3 else GLYPHS.get(level.actions[action], "?")
            lead = ("≈" if action in close else "▸" if greedy[action] else " ") + label[: first - 1]
            style = "gold" if greedy[action] else "text" if estimate["visits"] else "faint"
            text = lead.ljust(first) + "".join(texts[head].rjust(width) for head, width in columns.items())
            lines.append([palette(text, style, bool(greedy[action]))])
        self.put(lines + self._remarks(snapshot, observation, ranked[0], close, wide))

    def _remarks(
        self, snapshot: Snapshot, observation: int, best: int, close: list[int], wide: bool
    ) -> list[Line]:
        remarks = [[self.palette("≈ too close to call", "explore")]] if close else []
        if (error := snapshot.standard_error(observation, best)) is not None:
            steady = snapshot.settings.policy and snapshot.epsilon == snapshot.settings.epsilon.end
            spread = number(round(snapshot.estimates["variance"][observation, best] ** 0.5, 6), 2)
            text = f"spread {spread}, ± {number(round(error, 6), 2)}{'' if steady else ' approx.'}"
            if wide:
                text = "± standard error" + ("" if steady else ", approximate: π changes")
            remarks.append([self.palette(text, "faint")])
        return remarks


def _too_close(snapshot: Snapshot, observation: int, ranked: list[int]) -> list[int]:
    """The best action and its rivals, if the gap to any of them could be noise."""
    q, (best_error, *errors) = (
        snapshot.estimates["q"][observation],
        [snapshot.standard_error(observation, a) for a in ranked],
    )
    rivals = [
        action
        for action, error in zip(ranked[1:], errors, strict=True)
        if best_error is not None
        and error is not None
        and q[ranked[0]] - q[action] <= _STANDARD_ERRORS_APART * hypot(best_error, error)
    ]
    return [ranked[0], *rivals] if rivals else []
