"""The parts that figures are made of. Importing it needs matplotlib."""

from typing import Any

import numpy as np

from mcterm.analysis.route import Route
from mcterm.render.board.terrain import ROLE_COLOURS
from mcterm.render.board.tiles import shown_states
from mcterm.render.colours import hex_of
from mcterm.render.palette import LIGHT
from mcterm.render.picture import Picture
from mcterm.render.scale import Scale
from mcterm.render.views import arrows
from mcterm.support.arrays import Bools, Ints
from mcterm.support.errors import missing_extra
from mcterm.support.text import fitted, tally
from mcterm.worlds.board import STANDING_ROLES, Board

try:
    from matplotlib import rc_context as rc_context
    from matplotlib.colors import LogNorm, Normalize, to_rgba
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter as EngFormatter
    from matplotlib.ticker import MaxNLocator
except ImportError:
    raise missing_extra("plot", "matplotlib") from None

LINE_COLOUR = "#ff5c39"
MOST_LABELLED_COLUMNS = 16
_MOST_LABELLED_ROWS = 20
_MOST_CELLS_ACROSS_WITH_ARROWS = 45
_MOST_MARKED_EXITS = 60
_COLOUR_BAR_ENDS = {
    (False, False): "neither",
    (True, False): "min",
    (False, True): "max",
    (True, True): "both",
}


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def draw_heatmap(
    axes: Any,
    picture: Picture,
    observations: Ints,
    present: Bools,
    scale: Scale | None = None,
    one_line: bool = False,
) -> None:
    """`observations` fill the places where the two-dimensional `present` is true."""
    cells, counting = picture.cells(observations), picture.view.shows_counts
    assert cells.visits is not None
    grid = np.full(present.shape, np.nan)
    grid[present] = np.where(cells.visits > 0, cells.visits, np.nan) if counting else cells.value
    scale = scale or picture.scale(cells)
    norm = Normalize(scale.low, scale.high)
    if counting:
        norm = LogNorm(10**scale.low, max(10**scale.high, 10**scale.low + 1))
    image = axes.imshow(grid, cmap="inferno" if counting else "viridis", norm=norm, interpolation="nearest")
    ends = _COLOUR_BAR_ENDS[bool(scale.clips_low), bool(scale.clips_high)]
    axes.figure.colorbar(image, ax=axes, shrink=0.8, extend=ends, pad=0.02)
    axes.set_facecolor("#eeeeee")

    rows, columns = present.shape
    has_numbers = columns <= MOST_LABELLED_COLUMNS and rows <= _MOST_LABELLED_ROWS
    if max(rows, columns) > _MOST_CELLS_ACROSS_WITH_ARROWS or (counting and not has_numbers):
        return
    for (y, x), greedy, value in zip(np.argwhere(present), cells.greedy.tolist(), grid[present], strict=True):
        if np.isnan(value):
            continue
        text = arrows(picture.level.glyphs, greedy, 2)
        if counting:
            text = tally(int(value))
        elif has_numbers:
            text += f" {fitted(value, 4)}" if one_line else f"\n{fitted(value, 5)}"
        colour, size = "black" if norm(value) > 0.6 else "white", 7 if has_numbers else 6
        axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=size, in_layout=False)


def draw_map(axes: Any, picture: Picture, title: str) -> None:
    level = picture.level
    assert level.board
    terrain = level.board.terrain
    standing = terrain.cells_with(*STANDING_ROLES)
    observations = level.model.observations[shown_states(picture, np.flatnonzero(standing), {})]
    draw_heatmap(axes, picture, observations, standing.reshape(terrain.tiles.shape))
    fills = [
        to_rgba(
            hex_of(ROLE_COLOURS.get(tile.role, LIGHT.wall)), alpha=0 if tile.role in STANDING_ROLES else 1
        )
        for tile in terrain.legend
    ]
    axes.imshow(np.array(fills, np.float32)[terrain.tiles], interpolation="nearest")
    for role, glyph in (("goal", "★"), ("pit", "✖")):
        exits = np.flatnonzero(terrain.cells_with(role))
        if len(exits) < _MOST_MARKED_EXITS:
            for row, column in zip(*np.divmod(exits, terrain.width), strict=True):
                axes.text(column, row, glyph, ha="center", va="center", color="white")
    axes.set_title(title)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))


def draw_route(axes: Any, board: Board, route: Route) -> None:
    cells = board.cell_of[[state for state, _, _ in route.moves]].tolist()
    if route.ends_in is not None:
        cells.append(route.ends_in)
    rows, columns = np.divmod(cells, board.terrain.width)
    axes.plot(columns, rows, color=LINE_COLOUR, linewidth=1.2, alpha=0.8)
