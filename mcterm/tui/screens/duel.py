"""Two agents with different settings, learning the same level in step."""

from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType
from textual.geometry import Region

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.agent import Agent
from mcterm.learning.resolution import differences
from mcterm.learning.settings import assignments
from mcterm.live.session import Session
from mcterm.render.cell import Zoom
from mcterm.render.chart import chart_size, draw_charts, side_by_side
from mcterm.render.palette import Line
from mcterm.render.trail import chart_marks
from mcterm.support.text import fitted, printable, wrapped
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, key
from mcterm.tui.screens.live import LEARNING_KEYS, PACE_KEYS, LiveScreen
from mcterm.tui.widgets.board_view import BoardView
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel
from mcterm.tui.widgets.dials import Dials
from mcterm.tui.widgets.panel import Panel, clipped

_INKS = ("accent", "gold")
_DIALS_WIDTH = 21


def _chart_zoom(room: Region) -> Zoom:
    zoom = layout.chart_zoom(*room.size)
    return zoom if 2 * chart_size(False, zoom)[0] < room.width else Zoom(1, 1)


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
        self._opening_notes = list(dict.fromkeys(note for agent in agents for note in agent.notes))
        self.heads, self.boards = (Dials(), Dials()), (BoardView(), BoardView())
        self.scores, self.curves = (Panel(), Panel()), (CurvePanel(), CurvePanel())
        pairs = {"head": self.heads, "board": self.boards, "score": self.scores, "curve": self.curves}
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
        score_lines = 1 + max(map(len, self._remarks((width - 1) // 2)))
        high = body.height - 1 - score_lines - (body.height // 3 if level.board or height >= 30 else 0)
        if level.board:
            high = min(
                high,
                layout.board_zoom(level, (width - 1) // 2, high).size(*level.board.terrain.tiles.shape)[1],
            )
        else:
            high = min(high, 19)
        for side, half in enumerate(
            layout.across(body, ("left", (width - 1) // 2), ("right", (width - 1) // 2)).values()
        ):
            parts = [
                (f"head{side}", 1),
                (f"board{side}", high),
                (f"score{side}", score_lines),
                (f"curve{side}", 0),
            ]
            places |= layout.down(half, *parts)
            if not level.board and places[f"curve{side}"].height < 4:  # the room under the shorter chart
                board = places[f"board{side}"]
                wide, soft_high = chart_size(True, _chart_zoom(board))
                places[f"curve{side}"] = board.shrink((soft_high, 1, 0, wide + 1))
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
            legend = self._draw_world(evaluation, side)
            legends += Segment.adjust_line_length(legend, half, self.palette.style())
            greedy = fitted(evaluation.greedy.value, 6) if evaluation.greedy else "…"
            earned = fitted(snapshot.history.recent().earned, 6) if snapshot.episodes else "…"
            score = [self.palette(f" earning {earned} · greedy policy {greedy}", _INKS[side])]
            self.scores[side].put([score, *self._remarks(self.scores[side].box.width)[side]])
            self.curves[side].show(CURVES[(self.curve + side) % len(CURVES)], runs)
        self.notes.put(self.message() or [legends])

    def _remarks(self, width: int) -> list[list[Line]]:
        """For each agent: every setting in which it differs from the other, and the coach's complaint."""
        snapshots, remarks = self.session.snapshots, []
        unequal = differences([snapshot.settings for snapshot in snapshots])
        for snapshot, own, worker in zip(snapshots, unequal, self.session.evaluation_workers, strict=True):
            lines = [[self.palette(" " + line)] for line in wrapped(printable(assignments(own)), width - 1)]
            finding = worker.finding(snapshot)
            if finding and finding.is_complaint:
                complaint = wrapped(f"▲ {finding.message}", width - 1)
                lines += [[self.palette(" " + line, "explore")] for line in complaint]
            remarks.append(lines)
        return remarks

    def _draw_world(self, evaluation: Evaluation, side: int) -> Line:
        picture, board, replay = self.picture(evaluation), self.boards[side], self.replay(side)
        if picture.level.board:
            return picture.legend(board.show(picture, *self.overlay(picture, side)), self.palette)
        zoom = _chart_zoom(board.box)
        hard, soft, scale = draw_charts(picture, zoom, self.palette, chart_marks(replay) if replay else {})
        board.put(side_by_side(hard, soft, self.palette))
        return picture.legend(scale, self.palette)

    def action_other_side(self) -> None:
        self.side = 1 - self.side
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        for board in self.boards:
            board.zoom_by(steps)
        self.redraw()
