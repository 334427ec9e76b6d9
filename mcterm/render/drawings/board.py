"""A level drawn as a map of cells."""

from typing import Any, ClassVar

import numpy as np

from mcterm.analysis.route import Route, greedy_route
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board import SOLID_ARROWS, Overlay, draw_board, fitting_zoom
from mcterm.render.cell import Detail, Mark, Zoom
from mcterm.render.drawings.base import Drawing, Phrase
from mcterm.render.palette import GOLD, PRINTED, RED, Line, Scale
from mcterm.render.picture import Picture
from mcterm.render.views import VIEWS
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event

_LONGEST_PRINTED_ROUTE = 100_000
_EVENTS: dict[int, Phrase] = {
    Event.BUMPED: ("bumps the wall", "faint"),
    Event.FELL: ("falls off the cliff", "bad"),
    Event.CRASHED: ("crashes", "bad"),
    Event.ARRIVED: ("arrives", "good"),
    Event.PIT: ("ends in a pit", "bad"),
}


class BoardDrawing(Drawing):
    world_view = "board"
    how_to_play = "Earn more than the agent on the way to a ★. It moves when you do, with the same luck."
    slip_phrase: ClassVar[str] = "slips"
    arrows_show_the_route: ClassVar[bool] = True

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        assert level.board
        self.board = level.board

    def printed(self, picture: Picture, width: int, in_colour: bool) -> tuple[list[Line], Scale]:
        height = 3 * self.board.terrain.height
        if in_colour:
            zoom = fitting_zoom(self.level, width, height)
        else:  # a cell smaller than this is only a colour
            zoom = fitting_zoom(self.level, width, height, least=Zoom(2, 1))
        if zoom.detail >= Detail.VISITS_BESIDE:
            has_visits = picture.snapshot and not picture.view.shows_exact_policy
            zoom = Zoom(min(zoom.width, 8), 3 if has_visits else 2)
        overlay, solution = Overlay(), picture.graded or picture.exact
        if picture.view.has_route and solution:
            self.add_route(overlay, greedy_route(self.level.model, solution.masks, _LONGEST_PRINTED_ROUTE))
        elif picture.view.has_route and picture.snapshot:
            self.add_route(overlay, self._route_of(picture.snapshot))
        return draw_board(picture, zoom, PRINTED, overlay)

    def figure(self, snapshot: Snapshot) -> tuple[Any, Any]:
        from mcterm.render import heatmap

        terrain = self.board.terrain
        aspect = np.clip(terrain.height / terrain.width, 0.25, 1.3)
        if aspect < 0.5:  # so wide that the two maps go one above the other
            figure = heatmap.new_figure(9, 15 * aspect + 4)
            axes = figure.subplot_mosaic("a;b;e", height_ratios=[7 * aspect, 7 * aspect, 2.4])
        else:
            figure = heatmap.new_figure(12, 4.8 * aspect + 3.6)
            axes = figure.subplot_mosaic("ab;ee", height_ratios=[4.8 * aspect, 2.4])
        heatmap.draw_map(axes["a"], Picture(self.level, snapshot), "values and greedy actions")
        heatmap.draw_map(axes["b"], Picture(self.level, snapshot, view=VIEWS["visits"]), "visits")
        if not self.arrows_show_the_route or terrain.width > heatmap.MOST_LABELLED_COLUMNS:
            heatmap.draw_route(axes["a"], self.board, self._route_of(snapshot))
        return figure, axes["e"]

    def happenings(self, event: int, slipped: bool) -> list[Phrase]:
        phrases = [(self.slip_phrase, "accent")] if slipped else []
        if event in _EVENTS:
            phrases.append(_EVENTS[event])
        return phrases

    def add_route(self, overlay: Overlay, route: Route) -> None:
        for index, (state, action) in enumerate(route.moves):
            cell = int(self.board.cell_of[state])
            overlay.states[cell] = state
            if route.loop_from is not None and index >= route.loop_from:
                overlay.marks[cell] = Mark("↻", RED, "band")
            else:
                self.add_route_move(overlay, cell, state, action)

    def add_route_move(self, overlay: Overlay, cell: int, state: int, action: int) -> None:
        glyph = SOLID_ARROWS.get(self.level.actions[action], self.level.glyphs[action])
        overlay.marks[cell] = Mark(glyph, GOLD, "arrow", glyph)

    def _route_of(self, snapshot: Snapshot) -> Route:
        return greedy_route(self.level.model, snapshot.policy, _LONGEST_PRINTED_ROUTE)
