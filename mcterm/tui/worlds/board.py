"""A map that zooms, scrolls and follows a cell."""

import numpy as np
from textual import events

from mcterm.analysis.route import greedy_route
from mcterm.game.match import Match
from mcterm.game.review import Mistake
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.live.tween import Tween
from mcterm.render.board.description import describe_cell
from mcterm.render.board.episode import add_episode
from mcterm.render.board.overlay import Mark, Overlay
from mcterm.render.board.painter import BoardPainter
from mcterm.render.board.tiles import shown_states
from mcterm.render.board.weather import lines_below
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import ARROWS_ONLY, Detail, Zoom, readable_zoom, stepped
from mcterm.render.drawings import board_drawing_of
from mcterm.render.drawings.board import LOOP
from mcterm.render.palette import Line
from mcterm.render.picture import Picture
from mcterm.render.race import mistake_overlay, race_overlay
from mcterm.render.race_report import RaceReport
from mcterm.render.views import View
from mcterm.tui.stage import Fit
from mcterm.tui.worlds.base import Scene, WorldView
from mcterm.worlds.board import Terrain
from mcterm.worlds.level import Level

_LONGEST_ROUTE = 400
_WHEEL_CELLS = 3


class BoardView(WorldView):
    match_actions = frozenset({"move", "give_up", "zoom"})
    match_report = RaceReport

    def __init__(self) -> None:
        super().__init__()
        self.painter: BoardPainter | None = None
        self.margins = 0, 0
        self.marks: dict[int, Mark] = {}  # by cell: drawn over every scene
        self._chosen_zoom: Zoom | None = None
        self._corner = [0, 0]  # the first row and column in sight
        self._following = True
        self._speed_turns = 0
        self._seconds = 0.0

    def select(self, place: int | None) -> None:
        super().select(place)
        self._speed_turns = 0

    def move_selection(self, level: Level, way: str) -> None:
        assert level.board
        self.select(level.board.terrain.neighbour(self.place, way))

    def follow(self) -> None:
        self._following = True

    def next_speed(self) -> None:
        self.hold_place()
        self._speed_turns += 1

    def zoom(self, inwards: bool) -> None:
        if self.painter:
            zoom = stepped(self.painter.window.zoom, inwards)
            self._chosen_zoom = zoom if zoom.height or self.palette.in_colour else ARROWS_ONLY
            self._following = True

    def fit(self, level: Level, width: int, height: int) -> Fit:
        assert level.board
        shape, below = level.board.terrain.tiles.shape, lines_below(level.board.terrain)
        zoom = readable_zoom(shape, width, height - below, self.palette.in_colour)
        wide, high = zoom.size(*shape)
        high += below
        if wide > width or high > height:  # it scrolls, so it can use all the room that there is
            return Fit(min(wide, width), min(high, height), (-1, zoom.detail))
        return Fit(wide, high, (zoom.detail, zoom.row_gap))

    def show(self, scene: Scene) -> None:
        picture, level, overlay = scene.picture, scene.picture.level, Overlay()
        drawing = board_drawing_of(level)
        if self.selected is not None and self.selected >= drawing.board.terrain.tiles.size:
            self.select(None)  # the map has been made smaller
        overlay.selected = self.selected
        if picture.exact and picture.view.shows_exact_policy:
            drawing.add_route(overlay, greedy_route(level.model, picture.exact.masks, _LONGEST_ROUTE))
        elif picture.snapshot:
            drawing.add_route(overlay, greedy_route(level.model, picture.snapshot.policy, _LONGEST_ROUTE))
        if picture.graded and scene.shows_loops:
            looping = drawing.board.cell_of[picture.graded.loop[:_LONGEST_ROUTE]]
            overlay.marks |= dict.fromkeys(looping.tolist(), LOOP)
        self._followed, self._tween = int(drawing.board.cell_of[level.model.starts[0]]), Tween()
        if scene.replay:
            self._followed, self._tween = add_episode(overlay, scene.replay, drawing), scene.replay.tween
        overlay.marks |= self.marks
        if self.selected is not None and self._speed_turns and (speeds := _states_of(level, self.selected)):
            overlay.states[self.selected] = speeds[self._speed_turns % len(speeds)]
        self._paint(picture, overlay)

    def show_round(self, match: Match, hint: Snapshot | None, tween: Tween) -> list[Line]:
        overlay, self._followed = race_overlay(match.round)
        self._tween = tween
        self._paint(Picture(match.level, hint), overlay)
        return RaceReport(match).last_moves(self.palette)

    def show_mistake(self, mistake: Mistake) -> None:
        overlay, self._followed = mistake_overlay(mistake)
        self._tween = Tween()
        self._paint(Picture(mistake.round.level), overlay)

    def show_frame(self, seconds: float) -> None:
        self._seconds = seconds
        if self.painter and self.room:
            left, top = self.margins
            lines = self.painter.frame(self._tween.progress, seconds)
            spare = self.room.width - left - self.painter.window.size[0]
            indent, rest = self.palette(" " * left), self.palette(" " * spare)
            self.put([*[[]] * top, *([indent, *line, rest] for line in lines)], are_full_width=spare >= 0)

    def meaning_of(self, view: View) -> str:
        has_numbers = self.painter is None or self.painter.window.zoom.detail >= Detail.NUMBERS
        return view.meaning if has_numbers else view.meaning_without_numbers or view.meaning

    def legend(self, width: int) -> Line:
        return self.painter.picture.legend(self.painter.scale, self.palette, width) if self.painter else []

    def state_at_place(self, level: Level, replay: Replay | None) -> int | None:
        if self.selected is None:
            return replay.state if replay else self.usual_state(level)
        return self._state_shown_at(self.selected)

    def explain(self, x: int, y: int) -> str:
        cell = self._cell_at(x, y)
        if cell is None or self.painter is None:
            return ""
        return describe_cell(self.painter.picture, cell, self._state_shown_at(cell))

    def _state_shown_at(self, cell: int) -> int | None:
        if self.painter is None:
            return None
        state = int(shown_states(self.painter.picture, np.array([cell]), self.painter.overlay.states)[0])
        return state if state >= 0 else None

    def _paint(self, picture: Picture, overlay: Overlay) -> None:
        if not self.room:
            return
        drawing = board_drawing_of(picture.level)
        window = self._window_on(drawing.board.terrain)
        wide, high = window.size[0], window.size[1] + lines_below(window.terrain)
        self.margins = max(self.room.width - wide, 0) // 2, max(self.room.height - high, 0) // 2
        self.painter = BoardPainter(picture, window, overlay, drawing.scenery, self.palette)
        self.show_frame(self._seconds)

    def _window_on(self, terrain: Terrain) -> Window:
        """It moves only when its place comes near an edge."""
        width, height, shape = self.room.width, self.room.height - lines_below(terrain), terrain.tiles.shape
        zoom = self._chosen_zoom or readable_zoom(shape, width, height, self.palette.in_colour)
        fits = 2 * height // zoom.pixel_rows, (width - zoom.column_gap) // zoom.width
        spans = []
        for axis, place in enumerate(divmod(self.place, terrain.width)):
            span, first = min(max(fits[axis], 1) * zoom.stride, shape[axis]), self._corner[axis]
            if self._following:
                first = min(max(first, place + span // 4 + 1 - span), place - span // 4)
            self._corner[axis] = first = min(max(first, 0), shape[axis] - span)
            spans.append(range(first, first + span))
        return Window(terrain, zoom, *spans)

    def _cell_at(self, x: int, y: int) -> int | None:
        return self.painter.window.cell_at(x - self.margins[0], y - self.margins[1]) if self.painter else None

    def _press(self, event: events.MouseEvent, is_a_drag: bool) -> None:
        if (cell := self._cell_at(event.x, event.y)) is not None:
            self._following = False  # or the map would slide from under the pointer
            self.post_message(self.Pressed(self, cell, is_a_drag))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._press(event, is_a_drag=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._press(event, is_a_drag=True)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(int(event.shift or event.ctrl), 1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(int(event.shift or event.ctrl), -1)

    def on_mouse_scroll_right(self) -> None:
        self._wheel(1, 1)

    def on_mouse_scroll_left(self) -> None:
        self._wheel(1, -1)

    def _wheel(self, axis: int, way: int) -> None:
        if self.painter:
            zoom, self._following = self.painter.window.zoom, False
            self._corner[axis] += way * zoom.stride * (_WHEEL_CELLS if zoom.height < 2 else 1)
            self.changed()


def _states_of(level: Level, cell: int) -> list[int]:
    assert level.board
    return [
        state for state in level.board.states_at[cell].tolist() if state >= 0 and level.model.reachable[state]
    ]
