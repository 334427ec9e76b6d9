"""One state's actions: each one's Q as a bar and a number, beside its exact value and its count."""

from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from textual import events
from textual.message import Message

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.policies import epsilon_greedy
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import paragraph
from mcterm.render.views import FEW_RETURNS
from mcterm.support.arrays import Floats
from mcterm.support.text import fitted, tally
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level

# Each column's width, and the panel's from which it appears.
_COLUMNS = {"Q": (6, 0), "exact": (6, 24), "seen": (5, 0), "chance": (7, 44)}
_WIDTH_FOR_NAMES = 34


class Inspector(Panel):
    ABOUT = (
        "Each action's estimated return from this cell. The longest bar is the best. Click one to see why."
    )

    @dataclass
    class Chosen(Message):
        action: int

    def __init__(self) -> None:
        super().__init__(id="inspector", classes="framed")
        self._actions: list[int] = []

    @staticmethod
    def room_for(level: Level) -> Room:
        return Room(23, min(len(level.actions), 4) + 3, most_height=len(level.actions) + 3)

    def show(
        self, evaluation: Evaluation, observation: int, chosen: int | None = None, hint: bool = False
    ) -> None:
        """A `hint` is of the greedy policy, and gives no exact answer away."""
        snapshot, level, palette = evaluation.snapshot, evaluation.snapshot.level, self.palette
        estimates, legal = snapshot.estimates[observation], level.model.legal[observation]
        greedy = snapshot.greedy(np.array([observation]))[0]
        chances = epsilon_greedy(greedy, legal, 0.0 if hint else snapshot.epsilon)
        ranked = [int(action) for action in np.argsort(-estimates["q"], kind="stable") if legal[action]]
        ranked.sort(key=lambda action: action != chosen)
        self._actions = sorted(ranked[: max(self.room.height - 1, 1)])

        columns = {head: width for head, (width, least) in _COLUMNS.items() if self.room.width >= least}
        if hint:
            columns.pop("exact", None)
        name_of = level.action_label if self.room.width >= _WIDTH_FOR_NAMES else level.short_action_label
        name_width = max(len(name_of(action)) for action in range(len(level.actions)))
        bar_width = self.room.width - name_width - 1 - sum(columns.values())
        given = snapshot.given(np.array([observation]))[0]
        only_prefers = bool(snapshot.only_prefers(np.array([observation]))[0])
        shares = _bar_shares(estimates["q"][self._actions])
        heads = "".join(head.rjust(width) for head, width in columns.items())
        lines = [[palette(heads.rjust(self.room.width), "faint")]]
        for action, share in zip(self._actions, shares, strict=True):
            seen = estimates["visits"][action]
            returns = FEW_RETURNS if given[action] else seen
            figures = {
                "Q": "" if only_prefers else fitted(estimates["q"][action], 5),
                "exact": fitted(evaluation.target.q[observation, action], 5) if evaluation.target else "",
                "seen": tally(seen),
                "chance": "<1%" if 0 < chances[action] < 0.005 else f"{chances[action]:.0%}",
            }
            is_best = bool(greedy[action]) and (returns > 0 or only_prefers)
            inks = {"Q": "text" if returns >= FEW_RETURNS else "faint", "exact": "exact"}
            name = name_of(action).ljust(name_width)
            lines.append(
                [
                    palette.chip(name, palette.accent)
                    if action == chosen
                    else palette(name, "good" if is_best else "text"),
                    palette(" "),
                    self._bar(share if returns else 0.0, bar_width, is_best),
                    *(
                        palette(figures[head].rjust(width), inks.get(head, "faint"), is_best and head == "Q")
                        for head, width in columns.items()
                    ),
                ]
            )
        self.entitle(drawing_of(level).state_title(observation))
        self.put(lines)

    def describe(self, title: str, text: str) -> None:
        """In place of the actions."""
        self._actions = []
        self.entitle(title)
        self.put(paragraph(text, self.room.width, self.palette, "faint"))

    def _bar(self, share: float, width: int, is_best: bool) -> Segment:
        length = max(round(share * width), 1) if share else 0
        return self.palette(("▆" * min(length, width)).ljust(width), "good" if is_best else "rule")

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and 0 < place.y <= len(self._actions):
            self.post_message(self.Chosen(self._actions[place.y - 1]))


def _bar_shares(q: Floats) -> list[float]:
    """The best fills the width. Near values look near, and one disaster does not level all the others."""
    gaps = np.sort(q.max() - q)
    telling_gap = 1.5 * gaps[-2] if len(q) > 2 else 1.1 * gaps[-1]
    span = max(telling_gap, 0.4 * abs(q.max())) or gaps[-1] or 1.0
    return list((1 - (q.max() - q) / span).clip(0.01))
