"""Showing a level that is a map of cells. A place is a cell."""

import numpy as np
from textual.geometry import Region

from mcterm.analysis.route import greedy_route
from mcterm.game.rounds import Round
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board import ZOOMS, Overlay, draw_board, fitting_zoom, shown_states
from mcterm.render.cell import Mark, Zoom
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import RED, Line
from mcterm.render.picture import Picture
from mcterm.render.race import last_moves, race_overlay
from mcterm.render.trail import add_replay
from mcterm.tui import layout
from mcterm.tui.widgets.board_view import BoardView
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.base import Clicked, Scene, WorldView
from mcterm.worlds.level import Level

_LONGEST_ROUTE = 400
_LARGEST_PREVIEW = Zoom(9, 3)


class BoardWorld(WorldView):
    match_actions = frozenset({"move", "give_up", "review", "zoom"})

    def __init__(self, clicked: Clicked | None) -> None:
        super().__init__(clicked)
        self.board = BoardView(self._click if clicked else None)
        self._speed_turns = 0

    def select(self, place: int | None) -> None:
        super().select(place)
        self._speed_turns = 0

    def move_selection(self, level: Level, way: str) -> None:
        assert level.board
        self.select(level.board.terrain.neighbour(self.focus, way))

    def follow(self) -> None:
        self.board.follow()

    def next_speed(self) -> None:
        self.selected = self.focus
        self._speed_turns += 1

    def zoom(self, steps: int) -> None:
        self.board.zoom_by(steps)

    def watch_panels(self) -> dict[str, Panel]:
        return {"board": self.board}

    def place_watch(self, level: Level, body: Region, details: bool) -> layout.Places:
        return layout.watching_board(level, body, details)

    def draw_watch(self, scene: Scene) -> tuple[Line, int | None]:
        picture, model, palette = scene.picture, scene.picture.level.model, self.board.palette
        overlay, self._focus = _overlay(scene)
        state = scene.replay.state if scene.replay else int(model.starts[0])
        if self.selected is not None:
            overlay.selected = self.selected
            state = self._selected_state(picture, overlay, self.selected)
        legend = picture.legend(self.board.show(picture, overlay, self.focus), palette)
        legend.append(palette("  " + self.board.window_text, "faint"))
        return legend, int(model.observations[state]) if state >= 0 else None

    def _selected_state(self, picture: Picture, overlay: Overlay, cell: int) -> int:
        """−1 if no agent can stand there."""
        level = picture.level
        assert level.board
        state = int(shown_states(picture, np.array([cell]), overlay.states)[0])
        speeds = [
            each for each in level.board.states_at[cell].tolist() if each >= 0 and level.model.reachable[each]
        ]
        if self._speed_turns and speeds:
            state = overlay.states[cell] = speeds[self._speed_turns % len(speeds)]
        return state

    @property
    def duel_panel(self) -> Panel:
        return self.board

    def duel_height(self, level: Level, width: int, room: int, room_above_curve: int) -> int:
        assert level.board
        _, height = layout.board_zoom(level, width, room_above_curve).size(*level.board.terrain.tiles.shape)
        return min(height, room_above_curve)

    def draw_duel(self, scene: Scene) -> Line:
        scale = self.board.show(scene.picture, *_overlay(scene))
        return scene.picture.legend(scale, self.board.palette)

    @property
    def match_panel(self) -> Panel:
        return self.board

    def split_for_match(self, level: Level, body: Region, screen_height: int) -> tuple[Region, Region]:
        return layout.split_for_board(level, body, 7 if screen_height < 30 else 12, 36)

    def draw_match(self, played: Round, hint: Snapshot | None) -> list[Line]:
        self.board.show(Picture(played.level, hint), *race_overlay(played))
        return last_moves(played, self.board.palette)

    @classmethod
    def preview_height(cls, level: Level) -> int:
        assert level.board
        return _LARGEST_PREVIEW.size(*level.board.terrain.tiles.shape)[1]

    @classmethod
    def draw_preview(cls, panel: Panel, level: Level, snapshot: Snapshot | None) -> None:
        zoom = min(fitting_zoom(level, *panel.box.size), _LARGEST_PREVIEW, key=ZOOMS.index)
        lines, _ = draw_board(Picture(level, snapshot), zoom, panel.palette, Overlay())
        panel.put(lines)


def _overlay(scene: Scene) -> tuple[Overlay, int]:
    """The greedy route and the episode, and the cell to keep in sight."""
    picture, level, overlay = scene.picture, scene.picture.level, Overlay()
    assert level.board and picture.snapshot
    policy = picture.snapshot.policy
    if picture.exact and picture.view.shows_exact_policy:
        policy = picture.exact.masks
    drawing_of(level).add_route(overlay, greedy_route(level.model, policy, _LONGEST_ROUTE))
    if picture.graded and scene.shows_loops:
        looping = level.board.cell_of[picture.graded.loop[:_LONGEST_ROUTE]]
        overlay.marks |= dict.fromkeys(looping.tolist(), Mark("↻", RED, "band"))
    if scene.replay:
        return overlay, add_replay(overlay, scene.replay)
    return overlay, int(level.board.cell_of[level.model.starts[0]])
