"""A level drawn as a map of cells."""

from typing import Any, ClassVar

import numpy as np

from mcterm.analysis.route import Route, greedy_route
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board.overlay import Actor, Link, Mark, Overlay, Signpost, Stride
from mcterm.render.board.painter import BoardPainter
from mcterm.render.board.terrain import Scenery, swatch
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import ARROWS_ONLY, ZOOMS, fitting_zoom
from mcterm.render.colours import VALUES
from mcterm.render.drawings.base import Drawing, Phrase
from mcterm.render.palette import Line, Palette
from mcterm.render.picture import Picture
from mcterm.render.scale import DANGER, Scale
from mcterm.render.views import TIE, VIEWS
from mcterm.worlds.board import DIRECTIONS
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Event

LOOP = Mark("↻", "bad", is_chip=True)
_SOLID_ARROWS = dict(zip(DIRECTIONS, "▲▶▼◀◥◢◣◤", strict=True))
_PRINTED_LINES_A_ROW, _PRINTED_COLUMNS_A_CELL = 3, 8
_LONGEST_PRINTED_ROUTE = 100_000
_ROLE_MEANINGS = {
    "start": "where an episode starts",
    "goal": "a goal, which ends the episode",
    "pit": "a pit or a hole, which ends it badly",
    "cliff": "a cliff: a heavy cost, and back to the start",
    "fog": "fog: these cells all look the same to the agent",
}
_EVENTS: dict[int, Phrase] = {
    Event.BUMPED: ("hit a wall", "faint"),
    Event.FELL: ("fell off the cliff", "bad"),
    Event.CRASHED: ("crashed", "bad"),
    Event.ARRIVED: ("reached the goal", "reward"),
    Event.PIT: ("fell in", "bad"),
}


class BoardDrawing(Drawing):
    world_view = "board"
    how_to_play = "Earn more than the agent on the way to a ★. It moves when you do."
    slip_phrase: ClassVar[str] = "slipped"
    slip_label: ClassVar[str] = "of moves slip"
    slip_rule: ClassVar[str] = "{:.0%} of moves slip sideways. You both have the same luck."
    arrows_show_the_route: ClassVar[bool] = True

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        assert level.board
        self.board = level.board

    @property
    def scenery(self) -> Scenery:
        return Scenery(is_icy=self.level.model.is_random)

    @property
    def slip_chance(self) -> float:
        """That a move does not have the outcome that it aims at."""
        model = self.level.model
        chances = model.chance[model.starts[0], 0]
        return 1 - float(chances[model.aimed] if model.slips else chances.max())

    def printed(self, picture: Picture, width: int, palette: Palette) -> tuple[list[Line], Line]:
        terrain = self.board.terrain
        room = min(width, _PRINTED_COLUMNS_A_CELL * terrain.width + 1), _PRINTED_LINES_A_ROW * terrain.height
        zoom = fitting_zoom(terrain.tiles.shape, *room, least=ZOOMS[0] if palette.in_colour else ARROWS_ONLY)
        overlay, solution = Overlay(), picture.graded or picture.exact
        if picture.exact and picture.view.shows_exact_policy:
            solution = picture.exact
        if solution:
            self.add_route(overlay, greedy_route(self.level.model, solution.masks, _LONGEST_PRINTED_ROUTE))
        elif picture.snapshot:
            self.add_route(overlay, self._route_of(picture.snapshot))
        painter = BoardPainter(picture, Window.whole(terrain, zoom), overlay, self.scenery, palette)
        return painter.frame(), picture.legend(painter.scale, palette, 30)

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

    def picture_key(self, palette: Palette) -> list[tuple[Line, str]]:
        tile, terrain, is_icy = palette.quietened(int(VALUES[24])), self.board.terrain, self.scenery.is_icy
        rows = [
            ([palette.chip(" −7.0", tile)], "the value: the total reward that it expects from here"),
            ([palette.chip("→3.4k", tile)], "its best action here, and the visits learned from"),
            (
                Scale(0, 1).bar("low", "high", palette, 12),
                "the value as a colour. Faint: too few visits to trust",
            ),
            ([palette.chip("−120", palette.quietened(DANGER))], "far below the scale: a danger"),
            (
                [palette.chip("•_•" if palette.in_colour else " @ ", palette.agent), palette("━━━", "agent")],
                "the agent, and the path of this episode",
            ),
            ([palette("━━━", "explore")], "a move that was random, to explore"),
            ([palette("▶━━▶", "good")], "its route, if it took its best action every time"),
            (
                [palette.chip("G=−7", palette.reward)],
                "the backward pass: the return G that a move learns from",
            ),
            (
                [palette.chip("↑", palette.good), palette(" "), palette.chip("↻", palette.bad)],
                "a best action that has just changed; a route that loops",
            ),
            ([palette(f"· {TIE}")], "never visited; several actions tie for best"),
            ([palette("◤▲◥", "faint")], "large tiles: a wedge for each action's Q, and × visits"),
        ]
        if is_icy:
            rows.append(([palette("━━━", "slip")], "a slip: on ice, a move may go sideways"))
        if any(terrain.wind):
            rows.append(([palette("^2", "slip")], "wind, which blows it so many cells along that column"))
        for role, meaning in _ROLE_MEANINGS.items():
            if terrain.cells_with(role).any():
                rows.append(([swatch("hole" if is_icy and role == "pit" else role, palette)], meaning))
        return rows

    def state_title(self, observation: int) -> str:
        return (
            self.level.state_name(observation)
            if len(self.level.state_fields) == 1
            else f"cell {self.level.state_name(observation)}"
        )

    def deed(self, action: int) -> str:
        return f"headed {self.level.action_label(action)}"

    def happenings(self, event: int, slipped: bool) -> list[Phrase]:
        phrases = [(self.slip_phrase, "slip")] if slipped else []
        if event in _EVENTS:
            phrases.append(_EVENTS[event])
        return phrases

    def speed(self, state: int) -> tuple[int, int] | None:
        """In cells down and right, for an agent that has one."""
        return None

    def speed_phrase(self, state: int) -> str:
        return ""

    def heading(self, action: int) -> tuple[int, int]:
        return DIRECTIONS.get(self.level.actions[action], (0, 0))

    def link(self, state: int, action: int, target: int, colour: str, fade: float = 0.0) -> Link:
        """The line that a move leaves behind."""
        is_diagonal = all(self.heading(action))
        return Link(int(self.board.cell_of[state]), target, colour, fade, is_straight=is_diagonal)

    def stride(self, state: int, action: int, target: int, event: int, slipped: bool) -> Stride:
        return Stride(int(self.board.cell_of[state]), target, self.heading(action), event, slipped)

    def signpost(self, state: int, action: int, text: str, colour: str) -> Signpost:
        """It stands the way that the move is aimed, wherever wind or a wall would leave it."""
        return Signpost(int(self.board.cell_of[state]), self.heading(action), text, colour)

    def actor(self, colour: str, glyph: str, state: int, stride: Stride | None) -> Actor:
        """`state` is END once its stride has ended the episode."""
        cell = stride.target if stride and state == END else int(self.board.cell_of[state])
        return Actor(colour, glyph, cell, stride, self.speed(state))

    def add_route(self, overlay: Overlay, route: Route) -> None:
        for index, outcome in enumerate(route.moves):
            state, action, _ = outcome
            link = self.link(state, action, int(self.level.model.where[outcome]), "good")
            overlay.route.append(link)
            overlay.states[link.source] = state
            is_in_a_loop = route.loop_from is not None and index >= route.loop_from
            overlay.marks[link.source] = LOOP if is_in_a_loop else self.route_mark(action)

    def route_mark(self, action: int) -> Mark:
        return Mark(_SOLID_ARROWS[self.level.actions[action]], "good")

    def add_choices(self, overlay: Overlay, state: int) -> None:
        """Mark where each of a player's moves would land, if that is not obvious."""

    def _route_of(self, snapshot: Snapshot) -> Route:
        return greedy_route(self.level.model, snapshot.policy, _LONGEST_PRINTED_ROUTE)
