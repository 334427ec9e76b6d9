"""Checking and changing the tiles of a map that has yet to be built."""

from collections.abc import Iterable
from dataclasses import replace

from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError
from mcterm.support.text import shell_word
from mcterm.worlds.board import SYMBOLS, Tile
from mcterm.worlds.spec import LevelSpec

_LOOKALIKES = {"0": "floor", "1": "wall", "2": "start", "3": "goal", " ": "floor", "_": "floor", "-": "floor"}
_LOOKALIKES |= {"O": "floor", "A": "start", "P": "start", "E": "goal", "T": "goal", "$": "goal", "L": "pit"}
_SPARE_SYMBOLS = "$%&*+@123456789abdeijklmnopqrtuvwyzABDEIJKLMNOPQRTUVWYZ"


def check_map(spec: LevelSpec) -> None:
    """Refuse a map that is not a rectangle of known tiles. It may come from a damaged save."""
    rows = spec.rows
    if not rows or not rows[0] or len({len(row) for row in rows}) > 1:
        raise spec.origin.error("its map is missing or ragged.")
    if max(len(rows), len(rows[0])) > limits.MAP_SIDE:
        raise spec.origin.error("its map is too large.")
    unknown = sorted(spec.symbols_used - spec.legend.keys())
    for row, text in enumerate(rows if unknown else ()):
        for column, symbol in enumerate(text):
            if symbol in unknown:
                advice = _advice_on(symbol, unknown, spec)
                raise spec.origin.row_error(row, f"unknown tile {symbol!r} in column {column + 1}. {advice}")


def _advice_on(symbol: str, unknown: list[str], spec: LevelSpec) -> str:
    if symbol == "F":
        return "F is a lake's floor or a racetrack's finish: say which with --kind lake or --kind racetrack."
    guesses = {each: _LOOKALIKES.get(each.upper(), "wall") for each in unknown[:8]}
    if spec.bare:
        example = ",".join(f"{'space' if each == ' ' else each}={role}" for each, role in guesses.items())
        reason = "Digits mean different things in different maps. " if symbol.isdigit() else ""
        return f"{reason}Say what each tile is, for example: --tiles {shell_word(example)}"
    role = guesses.get(symbol, "wall")
    usual, _ = _symbol_for(spec, Tile(role))
    return f'Did you mean {usual} ({role})? Or add "{symbol}" = "{role}" to [tiles].'


def _symbol_for(spec: LevelSpec, tile: Tile) -> tuple[str, LevelSpec]:
    """A character for the tile, and the spec with it added to the legend if it is new."""
    for symbol, known in spec.legend.items():
        if known == tile:
            return symbol, spec
    for symbol in SYMBOLS[tile.role] + _SPARE_SYMBOLS:
        if symbol not in spec.legend:
            return symbol, replace(spec, tiles=spec.tiles | {symbol: tile})
    raise InputError("This level has no room for another kind of tile.")


def painted(spec: LevelSpec, row: int, column: int, tile: Tile) -> LevelSpec:
    symbol, spec = _symbol_for(spec, tile)
    line = spec.rows[row][:column] + symbol + spec.rows[row][column + 1 :]
    return replace(spec, rows=(*spec.rows[:row], line, *spec.rows[row + 1 :]))


def resized(spec: LevelSpec, height: int, width: int) -> LevelSpec:
    """Cropped, or padded with floor, at the bottom and the right."""
    floor, spec = _symbol_for(spec, Tile("floor"))
    rows = [*spec.rows, *[""] * height][:height]
    return replace(spec, rows=tuple(row[:width].ljust(width, floor) for row in rows))


def placed(spec: LevelSpec, role: str, place: tuple[int, ...]) -> LevelSpec:
    """The spec with its one start, or its one goal, at `place`."""
    height, width = len(spec.rows), len(spec.rows[0])
    if len(place) != 2 or not (0 <= place[0] < height and 0 <= place[1] < width):
        raise SettingError(role, f"expected ROW,COLUMN from 0,0 to {height - 1},{width - 1}.")
    row, column = place
    under = spec.legend[spec.rows[row][column]].role
    if under != role and under in ("wall", "start", "goal"):
        raise SettingError(role, f"{row},{column} is a {under}.")
    used = spec.symbols_used
    old = [symbol for symbol, tile in spec.legend.items() if tile.role == role and symbol in used]
    tile = spec.legend[old[0]] if old else Tile(role)
    floor, spec = _symbol_for(spec, Tile("floor"))
    cleared = tuple(text.translate({ord(symbol): floor for symbol in old}) for text in spec.rows)
    return painted(replace(spec, rows=cleared), row, column, tile)


def with_cells(spec: LevelSpec, symbols: Iterable[str]) -> LevelSpec:
    """A map of the same shape with these characters, in reading order."""
    text, width = "".join(symbols), len(spec.rows[0])
    return replace(spec, rows=tuple(text[first : first + width] for first in range(0, len(text), width)))
