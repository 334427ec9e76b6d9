"""Two agents with different settings, learning the same level in step."""

from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType
from textual.geometry import Region

from mcterm.learning.agent import Agent
from mcterm.learning.resolution import differences
from mcterm.learning.rivals import notes_of
from mcterm.learning.settings import assignments
from mcterm.live.session import Session
from mcterm.render.palette import Line
from mcterm.support.text import fitted, printable, wrapped
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, key
from mcterm.tui.screens.live import LEARNING_KEYS, PACE_KEYS, LiveScreen
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel
from mcterm.tui.widgets.dials import Dials
from mcterm.tui.widgets.panel import Panel, clipped
from mcterm.tui.worlds import world_view

_INKS = ("accent", "gold")
_DIALS_WIDTH = 21


class DuelScreen(LiveScreen):
    ABOUT = "Both agents have had the same number of episodes. Settings and saving apply to the one marked ▸."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("tab", "other_side", "tab", "Choose the other agent", "A/B"),
        key("escape,o", "app.back", "esc", "Leave", "back"),
        *PACE_KEYS,
        *LEARNING_KEYS,
        *ZOOM_KEYS,
        *HELP_AND_QUIT,
    ]

    def __init__(
        self, agents: list[Agent], episodes: int | None = None, until_stable: int | None = None
    ) -> None:
        """With `until_stable`, it is the first agent's best actions that must hold."""
        self._opening_notes = notes_of(agents)
        self.worlds = [world_view(agent.level) for agent in agents]
        self.heads, self.scores = (Dials(), Dials()), (Panel(), Panel())
        self.curves = CurvePanel(), CurvePanel()
        boards = [world.duel_panel for world in self.worlds]
        pairs: dict[str, Sequence[Panel]] = {
            "head": self.heads,
            "board": boards,
            "score": self.scores,
            "curve": self.curves,
        }
        panels = {f"{name}{side}": pair[side] for name, pair in pairs.items() for side in range(2)}
        super().__init__(Session(agents, episodes, until_stable), **panels)

    def on_mount(self) -> None:
        for note in self._opening_notes:
            self.say(note, "accent", 6, queued=True)

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height, dials=False)
        level, notes = self.session.snapshots[0].level, places["notes"]
        places["notes"] = Region(0, notes.bottom - 1, width, 1)
        body = body.grow((0, 0, notes.height - 1, 0))
        half_width = (width - 1) // 2
        score_lines = 1 + max(map(len, self._remarks(half_width)))
        room = body.height - 1 - score_lines
        world_lines = self.worlds[0].duel_height(level, half_width, room, room - body.height // 3)
        halves = layout.across(body, ("left", half_width), ("right", half_width))
        for side, half in enumerate(halves.values()):
            board, curve = f"board{side}", f"curve{side}"
            places |= layout.down(
                half, (f"head{side}", 1), (board, world_lines), (f"score{side}", score_lines), (curve, 0)
            )
            if places[curve].height < 4:
                places[curve] = self.worlds[side].spare_corner(places[board]) or places[curve]
        return places

    def draw(self) -> None:
        self.show_title("side by side")
        evaluations = [self.evaluation(side) for side in range(2)]
        runs = [
            (found, worker.points)
            for found, worker in zip(evaluations, self.session.evaluation_workers, strict=True)
        ]
        half, legends = self.notes.box.width // 2, [self.palette(" ")]
        for side, evaluation in enumerate(evaluations):
            snapshot = evaluation.snapshot
            marker = "▸" if side == self.side else ""
            name = f"{marker}{'AB'[side]} {snapshot.settings.title}"
            name = clipped(name, self.heads[side].box.width - _DIALS_WIDTH)
            self.heads[side].show([self.palette(name, _INKS[side], True)], snapshot)
            legend = self.worlds[side].draw_duel(self.scene(side, evaluation))
            legends += Segment.adjust_line_length(legend, half, self.palette.style())
            greedy = fitted(evaluation.greedy.value, 6) if evaluation.greedy else "…"
            earned = fitted(snapshot.history.recent().episode_return, 6) if snapshot.episodes else "…"
            score = [self.palette(f" earning {earned} · greedy policy {greedy}", _INKS[side])]
            self.scores[side].put([score, *self._remarks(self.scores[side].box.width)[side]])
            self.curves[side].show(CURVES[(self.curve + side) % len(CURVES)], runs)
        self.notes.put(self.message() or [legends])

    def _remarks(self, width: int) -> list[list[Line]]:
        """For each agent: every setting in which it differs from the other, and the coach's complaint."""
        remarks = []
        for side, own in enumerate(differences([snapshot.settings for snapshot in self.session.snapshots])):
            lines = [[self.palette(" " + line)] for line in wrapped(printable(assignments(own)), width - 1)]
            finding = self.finding(side)
            if finding and finding.is_complaint:
                complaint = wrapped(f"▲ {finding.message}", width - 1)
                lines += [[self.palette(" " + line, "explore")] for line in complaint]
            remarks.append(lines)
        return remarks

    def action_other_side(self) -> None:
        self.side = 1 - self.side
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        for world in self.worlds:
            world.zoom(steps)
        self.redraw()
