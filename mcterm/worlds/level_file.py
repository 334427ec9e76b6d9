"""From a level file's text, and the flags that stand in for a header, to a spec."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.text import number, quoted, shell_word
from mcterm.worlds import header, map_formats
from mcterm.worlds.board import ROLES, SYMBOLS, Tile, standard_tiles
from mcterm.worlds.spec import KINDS, LevelSpec, Origin

_LOOKALIKES = {"0": "floor", "1": "wall", "2": "start", "3": "goal", " ": "floor", "_": "floor", "-": "floor"}
_LOOKALIKES |= {"O": "floor", "A": "start", "P": "start", "E": "goal", "T": "goal", "$": "goal", "L": "pit"}


@dataclass(frozen=True)
class Overrides:
    kind: str | None = None
    tiles: str | Mapping[str, str] | None = None
    start: str | Sequence[int] | None = None
    goal: str | Sequence[int] | None = None

    def given(self) -> list[str]:
        return [name for name, value in vars(self).items() if value is not None]


def read_spec(text: str, file: str, name: str, overrides: Overrides) -> tuple[LevelSpec, list[str]]:
    """The spec, and remarks on anything that was assumed about its map."""
    divider = re.search(r"^[^\S\n]*-{3,}[^\S\n]*$", text, re.MULTILINE)
    if divider:
        table, origin = header.parse(text[: divider.start()], file)
        first_line, body = text.count("\n", 0, divider.end()) + 1, text[divider.end() :]
    else:
        table, origin, first_line, body = {}, Origin(file), 1, text
        keys = "|".join([*header.RULES, "gamma", "epsilon", "alpha"])
        if stray := re.search(rf"^ *(({keys}) *=|\[agent\])", text[:4000], re.MULTILINE | re.IGNORECASE):
            line = text.count("\n", 0, stray.start()) + 1
            raise origin.error("this looks like a header. End the header with a line of ---.", line)
    if overrides.kind is not None:
        if overrides.kind not in KINDS:
            raise SettingError(
                "kind", f"unknown kind {quoted(overrides.kind)}. {nearest(overrides.kind, KINDS)}"
            )
        table["kind"] = overrides.kind
    if overrides.tiles is not None and isinstance(table.setdefault("tiles", {}), dict):
        table["tiles"] |= _tile_roles(overrides.tiles)
    table = {"name": name} | table
    if table.get("kind") == "blackjack":
        return _blackjack(header.spec_from(table, origin), body, overrides), []

    own = table["tiles"] if isinstance(table.get("tiles"), dict) else {}
    parsed = map_formats.read(body, first_line, {*standard_tiles("lake"), *own}, origin)
    if not parsed.rows or not parsed.rows[0]:
        raise origin.error("there is no map in it.")
    origin = replace(origin, row_lines=tuple(parsed.lines))
    used = set("".join(parsed.rows))
    usual = {ord(s): s.upper() for s in used if s not in own and s.upper() in standard_tiles("lake")}
    if " " in used and " " not in own and not (used & {".", "0"}):
        usual[ord(" ")] = "."
        parsed.remarks.append("a blank is floor")
    rows = tuple(row.translate(usual) for row in parsed.rows)
    if not divider:
        table.setdefault("kind", parsed.kind or _kind_of(set("".join(rows)) - set(own)))
    spec = replace(header.spec_from(table, origin), rows=rows, bare=not divider)
    check_symbols(spec)
    for role, place in (("start", overrides.start), ("goal", overrides.goal)):
        if place is not None:
            spec = _placed(spec, role, _numbers(role, place))
    return spec, parsed.remarks


def _blackjack(spec: LevelSpec, body: str, overrides: Overrides) -> LevelSpec:
    if body.strip():
        raise spec.origin.error("a Blackjack level has no map: leave it empty below the ---.")
    if overrides.goal is not None:
        raise SettingError("goal", "Blackjack has no goal to place.")
    return spec if overrides.start is None else replace(spec, start=_numbers("start", overrides.start))


def _kind_of(used: set[str]) -> str:
    if used <= set("SFHG") and used & set("FH"):
        return "lake"
    return "racetrack" if "F" in used and "G" not in used else "grid"


def _tile_roles(tiles: Any) -> dict[str, str]:
    if isinstance(tiles, str) and re.fullmatch(r"(\s*(space|.)\s*=\s*\w+\s*(,|$))+", tiles):
        tiles = dict(re.findall(r"(space|\S|^ )\s*=\s*(\w+)\s*,?", tiles))
    if not isinstance(tiles, Mapping):
        raise SettingError("tiles", f"expected pairs such as 0=floor,1=wall, not {quoted(tiles)}.")
    roles = {" " if symbol == "space" else str(symbol): str(role).lower() for symbol, role in tiles.items()}
    for role in roles.values():
        if role not in ROLES:
            raise SettingError("tiles", f"unknown role {quoted(role)}. {nearest(role, ROLES)}")
    return roles


def _numbers(name: str, place: Any) -> tuple[int, ...]:
    try:
        return tuple(
            int(str(part)) for part in (place.strip("() ").split(",") if isinstance(place, str) else place)
        )
    except (TypeError, ValueError):
        raise SettingError(
            name, f"expected whole numbers with commas between, not {quoted(place)}."
        ) from None


def check_symbols(spec: LevelSpec) -> None:
    unknown = sorted(set("".join(spec.rows)) - set(spec.legend))
    if not unknown:
        return
    row, column = next((r, c) for r, text in enumerate(spec.rows) for c, s in enumerate(text) if s in unknown)
    symbol = spec.rows[row][column]
    guesses = {s: _LOOKALIKES.get(s.upper(), "wall") for s in unknown[:8]}
    problem = f"unknown tile {symbol!r} in column {column + 1}."
    if symbol == "F":
        advice = (
            "F is a lake's floor or a racetrack's finish: say which with --kind lake or --kind racetrack."
        )
    elif spec.bare:
        example = ",".join(f"{'space' if s == ' ' else s}={role}" for s, role in guesses.items())
        reason = "Digits mean different things in different maps. " if symbol.isdigit() else ""
        advice = f"{reason}Say what each tile is, for example: --tiles {shell_word(example)}"
    else:
        role = guesses.get(symbol, "wall")
        usual = symbol_for(spec, Tile(role))[0]
        advice = f'Did you mean {usual} ({role})? Or add "{symbol}" = "{role}" to [tiles].'
    raise spec.origin.row_error(row, f"{problem} {advice}")


def symbol_for(spec: LevelSpec, tile: Tile) -> tuple[str, LevelSpec]:
    """A character for the tile, and the spec with it added to the legend if it is new."""
    for symbol, known in spec.legend.items():
        if known == tile:
            return symbol, spec
    spare = [SYMBOLS[tile.role], *"$%&*+@123456789abdeijklmnopqrtuvwyzABDEIJKLMNOPQRTUVWYZ"]
    for symbol in spare:
        if symbol not in spec.legend:
            return symbol, replace(spec, tiles=spec.tiles | {symbol: tile})
    raise InputError("This level has no room for another kind of tile.")


def painted(spec: LevelSpec, row: int, column: int, tile: Tile) -> LevelSpec:
    symbol, spec = symbol_for(spec, tile)
    line = spec.rows[row][:column] + symbol + spec.rows[row][column + 1 :]
    return replace(spec, rows=(*spec.rows[:row], line, *spec.rows[row + 1 :]))


def _placed(spec: LevelSpec, role: str, place: tuple[int, ...]) -> LevelSpec:
    """The spec with its one start, or its one goal, at `place`."""
    height, width = len(spec.rows), len(spec.rows[0])
    if len(place) != 2 or not (0 <= place[0] < height and 0 <= place[1] < width):
        raise SettingError(role, f"expected ROW,COLUMN from 0,0 to {height - 1},{width - 1}.")
    under = spec.legend[spec.rows[place[0]][place[1]]].role
    if under != role and under in ("wall", "start", "goal"):
        raise SettingError(role, f"{place[0]},{place[1]} is a {under}.")
    old = [
        symbol for symbol, tile in spec.legend.items() if tile.role == role and symbol in "".join(spec.rows)
    ]
    tile = spec.legend[old[0]] if old else Tile(role)
    floor, spec = symbol_for(spec, Tile("floor"))
    cleared = tuple(row.translate({ord(symbol): floor for symbol in old}) for row in spec.rows)
    return painted(replace(spec, rows=cleared), place[0], place[1], tile)


def describe(spec: LevelSpec, remarks: Sequence[str]) -> str:
    """One line on how a map with no header was read."""
    rules = [f"{number(spec.step_reward)} a step"]
    if spec.slip_chance:
        rules.append(f"{'acceleration fails' if spec.kind == 'racetrack' else 'slip'} {spec.slip_chance:.2g}")
    used = set("".join(spec.rows))
    rules += [
        f"{symbol} is a {tile.role} ({number(spec.reward_for(tile))})"
        for symbol, tile in spec.legend.items()
        if symbol in used and spec.reward_for(tile) != spec.step_reward
    ]
    how = f" ({'; '.join(remarks)})" if remarks else ""
    size = f"{len(spec.rows)}×{len(spec.rows[0])}"
    return f"Read {spec.origin.file} as a {size} {spec.kind}{how}: {', '.join(rules)}."
