"""A board, layer by layer: tiles, terrain, numbers, paths, marks, weather and actors."""

from math import floor

from mcterm.render.board.overlay import Mark, Overlay, Signpost
from mcterm.render.board.paths import DOUBLE, HEAVY, draw_path
from mcterm.render.board.sprites import draw_actor, draw_speed
from mcterm.render.board.terrain import Scenery, TerrainPainter
from mcterm.render.board.tiles import Tiles
from mcterm.render.board.weather import CHANGES_PER_SECOND, draw_weather, has_weather, wind_scale
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import Detail
from mcterm.render.canvas import Canvas
from mcterm.render.colours import Colour
from mcterm.render.palette import BOLD, REVERSE, Line, Palette
from mcterm.render.picture import Picture


class BoardPainter:
    """It draws what stands still once, so that a frame costs only what moves."""

    def __init__(
        self, picture: Picture, window: Window, overlay: Overlay, scenery: Scenery, palette: Palette
    ) -> None:
        assert picture.level.board
        self.picture, self.window, self.overlay, self._scenery = picture, window, overlay, scenery
        self._still = canvas = Canvas(*window.size, palette)
        self._tiles = Tiles(canvas, window, picture, overlay.states)
        self._terrain = TerrainPainter(canvas, window, picture.level.board, scenery)
        self.scale = self._tiles.scale
        self._tiles.paint()
        self._terrain.paint()
        self._tiles.write()
        draw_path(canvas, window, overlay.route, HEAVY if palette.in_colour else DOUBLE)
        self._with_paths: dict[bool, Canvas] = {}  # by whether the strides are over
        self._last: tuple[tuple[float, int | None], list[Line]] | None = None

    def frame(self, progress: float = 1.0, seconds: float | None = None) -> list[Line]:
        """With the actors that far through their strides, and the weather as of so many seconds, if given."""
        window, tick = self.window, None
        if seconds is not None and has_weather(window, self._scenery):
            tick = int(seconds * CHANGES_PER_SECOND)
        if self._last and self._last[0] == (progress, tick):
            return self._last[1]
        canvas = self._backdrop(strides_are_over=progress >= 1).copy()
        if tick is not None:
            draw_weather(canvas, window, self._scenery, tick)
        for actor in self.overlay.actors:
            draw_speed(canvas, window, actor, progress)
        for cell, mark in self.overlay.choices.items():
            self._draw_mark(canvas, cell, mark)
        for actor in self.overlay.actors:  # after the choices, so that nothing hides one
            draw_actor(canvas, window, actor, progress)
        for signpost in self.overlay.signposts:
            self._draw_signpost(canvas, signpost)
        self._terrain.underline(canvas)
        self._last = (progress, tick), canvas.lines() + wind_scale(window, canvas.palette)
        return self._last[1]

    def _backdrop(self, strides_are_over: bool) -> Canvas:
        if strides_are_over not in self._with_paths:
            canvas, overlay = self._still.copy(), self.overlay
            fresh = overlay.fresh_trail if strides_are_over else []
            draw_path(canvas, self.window, [*overlay.trail, *fresh])
            self._terrain.tag(canvas)
            for cell, mark in overlay.marks.items():
                self._draw_mark(canvas, cell, mark)
            if overlay.selected is not None and self.window.shows(overlay.selected):
                self._outline(canvas, overlay.selected, canvas.palette.accent)
            self._with_paths[strides_are_over] = canvas
        return self._with_paths[strides_are_over]

    def _draw_mark(self, canvas: Canvas, cell: int, mark: Mark) -> None:
        zoom, colour = self.window.zoom, canvas.palette.colour(mark.colour)
        if not self.window.shows(cell):
            return
        if not zoom.height:
            self._outline(canvas, cell, colour)
            return
        x, y = self._tiles.arrow_place(cell)
        if mark.label:
            self._outline(canvas, cell, colour)
        if mark.label and zoom.detail >= Detail.NUMBERS:
            label, (left, _) = mark.label.center(min(zoom.tile_width, 9)), self.window.corner(cell)
            start = left + zoom.column_gap + (zoom.tile_width - len(label)) // 2
            canvas.chip(start, self.window.junction(cell)[1], label, colour)
        elif mark.is_chip or mark.label:
            canvas.chip(x, y, mark.glyph, colour)
        else:
            canvas.write(x, y, mark.glyph, colour, BOLD)

    def _draw_signpost(self, canvas: Canvas, signpost: Signpost) -> None:
        """It stays in sight even where it points off the map."""
        window, zoom = self.window, self.window.zoom
        if not window.shows(signpost.cell):
            return
        text = " {} {} ".format(*signpost.text) if zoom.width >= 5 else signpost.text
        down, right = signpost.heading
        x = floor(window.centre(*divmod(signpost.cell, window.terrain.width))[0])
        _, y = window.junction(signpost.cell)
        x += right * max(zoom.width, len(text)) - len(text) // 2
        y += down * max(zoom.height, 1)
        y = min(max(y, 0), canvas.height - 1)
        canvas.chip(x, y, text, canvas.palette.colour(signpost.colour))

    def _outline(self, canvas: Canvas, cell: int, colour: Colour) -> None:
        """In the gaps around a tile. Where there are none, the tile itself is lit."""
        window, zoom = self.window, self.window.zoom
        x, top = window.pixel_corner(*divmod(cell, window.terrain.width))
        if not zoom.column_gap:
            canvas.fill(x, top, zoom.width, zoom.pixel_rows, colour)
            lit = top // 2, slice(x, x + zoom.width)
            canvas.inks[lit], canvas.attributes[lit] = canvas.palette.ground, REVERSE
            return
        rows = zoom.pixel_rows + zoom.row_gap
        for edge, bracket in ((x, "["), (x + zoom.width, "]")):
            canvas.fill(edge, top, 1, rows, colour)
            if not canvas.palette.in_colour:
                canvas.scatter(
                    (slice(top // 2 + zoom.row_gap, top // 2 + zoom.height), edge), bracket, 0, REVERSE
                )
        for edge in (top, top + zoom.pixel_rows):
            canvas.fill(x, edge, zoom.width, zoom.row_gap, colour)
