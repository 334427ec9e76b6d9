"""The part of a map that is in sight, and where its cells lie on a canvas."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from mcterm.render.board.zoom import Zoom
from mcterm.support.arrays import Bools, Ints
from mcterm.worlds.board import Terrain


@dataclass(frozen=True, eq=False)
class Window:
    terrain: Terrain
    zoom: Zoom
    rows: range
    columns: range

    @classmethod
    def whole(cls, terrain: Terrain, zoom: Zoom) -> Self:
        return cls(terrain, zoom, range(terrain.height), range(terrain.width))

    @property
    def size(self) -> tuple[int, int]:
        return self.zoom.size(len(self.rows), len(self.columns))

    @cached_property
    def cells(self) -> Ints:
        """Those that are drawn, [row, column]."""
        rows, columns = (np.array(span[:: self.zoom.stride]) for span in (self.rows, self.columns))
        cells: Ints = np.add.outer(rows * self.terrain.width, columns)
        return cells

    @cached_property
    def tiles(self) -> Ints:
        """Their indexes into the terrain's legend."""
        tiles: Ints = self.terrain.tiles.ravel()[self.cells]
        return tiles

    def having(self, *roles: str) -> Bools:
        matching: Bools = np.array([tile.role in roles for tile in self.terrain.legend])[self.tiles]
        return matching

    def shows(self, cell: int) -> bool:
        row, column = divmod(cell, self.terrain.width)
        return row in self.rows and column in self.columns

    def corner(self, cell: Any) -> tuple[Any, Any]:
        """The column and the line at which a cell, or each of an array of them, begins."""
        x, top = self.pixel_corner(*divmod(cell, self.terrain.width))
        return x, top // 2

    def pixel_corner(self, row: Any, column: Any) -> tuple[Any, Any]:
        zoom = self.zoom
        across, down = (column - self.columns.start) // zoom.stride, (row - self.rows.start) // zoom.stride
        return across * zoom.width, down * zoom.pixel_rows

    def junction(self, cell: int) -> tuple[int, int]:
        """The character at which paths through a cell meet."""
        (x, y), (across, down) = self.corner(cell), self.zoom.lane
        return x + across, y + down

    def is_on_tile(self, cell: int, x: int, y: int) -> bool:
        """Whether a character lies wholly on a cell's tile, and not in its gaps."""
        (left, top), zoom = self.corner(cell), self.zoom
        return bool(zoom.column_gap <= x - left < zoom.width and zoom.row_gap <= y - top < zoom.height)

    def centre(self, row: float, column: float) -> tuple[float, float]:
        """The middle of the tile at a place that may lie between cells, in pixels across and down."""
        zoom = self.zoom
        across, down = (column - self.columns.start) / zoom.stride, (row - self.rows.start) / zoom.stride
        x = across * zoom.width + (zoom.width + zoom.column_gap) / 2
        return x, down * zoom.pixel_rows + (zoom.pixel_rows + zoom.row_gap) / 2

    def cell_at(self, x: int, y: int) -> int | None:
        """The cell under a character."""
        row, column = 2 * y // self.zoom.pixel_rows, x // self.zoom.width
        if 0 <= row < self.cells.shape[0] and 0 <= column < self.cells.shape[1]:
            return int(self.cells[row, column])
        return None

    # Whole-window pixel work

    @cached_property
    def pixel_grid(self) -> tuple[Ints, Ints]:
        """Each pixel's row and column, counted from the map's own corner, so that textures scroll with it."""
        (rows, columns), zoom = self.cells.shape, self.zoom
        down = np.arange(rows * zoom.pixel_rows) + self.rows.start * zoom.pixel_rows
        across = np.arange(columns * zoom.width) + self.columns.start * zoom.width
        return down[:, None], across[None, :]

    def spread(self, by_cell: Any) -> Any:
        """From [row, column] to pixels."""
        return by_cell.repeat(self.zoom.pixel_rows, axis=0).repeat(self.zoom.width, axis=1)

    @cached_property
    def gaps(self) -> tuple[Bools, Bools]:
        """The pixels between rows of tiles, and between columns."""
        (down, across), zoom = self.pixel_grid, self.zoom
        return down % zoom.pixel_rows < zoom.row_gap, across % zoom.width < zoom.column_gap

    def separate(self, chosen: Bools) -> Bools:
        """The pixels of the chosen cells' tiles."""
        between_rows, between_columns = self.gaps
        pixels: Bools = self.spread(chosen) & ~between_rows & ~between_columns
        return pixels

    def joined(self, chosen: Bools) -> Bools:
        """The same, with the gaps between them filled, so that they make one wall or one cliff."""
        between_rows, between_columns = self.gaps
        padded = np.zeros((chosen.shape[0] + 1, chosen.shape[1] + 1), bool)
        padded[1:, 1:] = chosen
        above, left, diagonal = (
            self.spread(part) for part in (padded[:-1, 1:], padded[1:, :-1], padded[:-1, :-1])
        )
        pixels: Bools = self.spread(chosen) & (above | ~between_rows) & (left | ~between_columns)
        pixels &= diagonal | ~(between_rows & between_columns)
        return pixels
