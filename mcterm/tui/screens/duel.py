"""Two agents with different settings, learning the same level in step."""

from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType
from textual.geometry import Region

from mcterm.analysis.appraisal import Appraisal
from mcterm.learning.agent import Agent
from mcterm.live.session import Session
from mcterm.live.trail import chart_marks
from mcterm.reports.cell import Zoom
from mcterm.reports.chart import chart_size, draw_charts, side_by_side
from mcterm.reports.palette import Line
from mcterm.support.text import fitted
from mcterm.tui import layout
from mcterm.tui.screens.live import LEARNING_KEYS, PACE_KEYS, LiveScreen
from mcterm.tui.screens.stage import HELP_AND_QUIT, ZOOM_KEYS, key
from mcterm.tui.widgets.board_view import BoardView
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel
from mcterm.tui.widgets.dials import Dials
from mcterm.tui.widgets.panel import Panel

_INKS = ("accent", "gold")
_SHOWN_ELSEWHERE = ("method", "epsilon", "gamma", "alpha", "episodes", "sampling")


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

    def __init__(self, first: Agent, second: Agent) -> None:
        self.heads, self.boards = (Dials(), Dials()), (BoardView(), BoardView())
        self.scores, self.curves = (Panel(), Panel()), (CurvePanel(), CurvePanel())
        pairs = {"head": self.heads, "board": self.boards, "score": self.scores, "curve": self.curves}
        panels = {f"{name}{side}": pair[side] for name, pair in pairs.items() for side in range(2)}
        super().__init__(Session([first, second]), **panels)

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height, dials=False)
        level, notes = self.session.snapshots[0].level, places["notes"]
        places["notes"] = Region(0, notes.bottom - 1, width, 1)
        body = body.grow((0, 0, notes.height - 1, 0))
        high = body.height - 2 - (body.height // 3 if level.board or height >= 30 else 0)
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
            parts = [(f"head{side}", 1), (f"board{side}", high), (f"score{side}", 1), (f"curve{side}", 0)]
            places |= layout.down(half, *parts)
            if not level.board and places[f"curve{side}"].height < 4:  # the room under the shorter chart
                board = places[f"board{side}"]
                wide, soft_high = chart_size(True, _chart_zoom(board))
                places[f"curve{side}"] = board.shrink((soft_high, 1, 0, wide + 1))
        return places

    def draw(self) -> None:
        self.show_title("side by side")
        appraisals = [self.appraisal(side) for side in range(2)]
        runs = [
            (found, examiner.points)
            for found, examiner in zip(appraisals, self.session.examiners, strict=True)
        ]
        half, legends = self.notes.box.width // 2, [self.palette(" ")]
        for side, appraisal in enumerate(appraisals):
            snapshot = appraisal.snapshot
            own = snapshot.settings.unlike(appraisals[1 - side].snapshot.settings)
            differences = [f", {n} {v}" for n, v in own.items() if n not in _SHOWN_ELSEWHERE]
            name = f"{'▸' * (side == self.side)}{'AB'[side]} {snapshot.settings.title}{''.join(differences)}"
            self.heads[side].show([self.palette(name, _INKS[side], True)], snapshot)
            legends += Segment.adjust_line_length(
                self._draw_world(appraisal, side), half, self.palette.style()
            )
            greedy = fitted(appraisal.greedy.value, 6) if appraisal.greedy else "…"
            earned = fitted(snapshot.history.recent().earned, 6)
            self.scores[side].put(
                [[self.palette(f" earning {earned} · greedy policy {greedy}", _INKS[side])]]
            )
            self.curves[side].show(CURVES[(self.curve + side) % len(CURVES)], runs)
        self.notes.put(self.message() or [legends])

    def _draw_world(self, appraisal: Appraisal, side: int) -> Line:
        picture, board, replay = self.picture(appraisal), self.boards[side], self.replay(side)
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
