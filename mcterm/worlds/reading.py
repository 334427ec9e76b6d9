"""From a level file's text, and the flags that stand in for a header, to a plan."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.text import number, quoted, shell_word
from mcterm.worlds import header, notation
from mcterm.worlds.board import ROLES, SYMBOLS, Tile, standard_tiles
from mcterm.worlds.plan import KINDS, Origin, Plan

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


def read_plan(text: str, file: str, name: str, overrides: Overrides) -> tuple[Plan, list[str]]:
    """The plan, and remarks on anything that was assumed about its map."""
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
        return _blackjack(header.plan_from(table, origin), body, overrides), []

    own = table["tiles"] if isinstance(table.get("tiles"), dict) else {}
    sketch = notation.read(body, first_line, {*standard_tiles("lake"), *own}, origin)
    if not sketch.rows or not sketch.rows[0]:
        raise origin.error("there is no map in it.")
    origin = replace(origin, row_lines=tuple(sketch.lines))
    used = set("".join(sketch.rows))
    usual = {ord(s): s.upper() for s in used if s not in own and s.upper() in standard_tiles("lake")}
    if " " in used and " " not in own and not (used & {".", "0"}):
        usual[ord(" ")] = "."
        sketch.remarks.append("a blank is floor")
    rows = tuple(row.translate(usual) for row in sketch.rows)
    if not divider:
        table.setdefault("kind", sketch.kind or _kind_of(set("".join(rows)) - set(own)))
    plan = replace(header.plan_from(table, origin), rows=rows, bare=not divider)
    check_symbols(plan)
    for role, place in (("start", overrides.start), ("goal", overrides.goal)):
        if place is not None:
            plan = _placed(plan, role, _numbers(role, place))
    return plan, sketch.remarks


def _blackjack(plan: Plan, body: str, overrides: Overrides) -> Plan:
    if body.strip():
        raise plan.origin.error("a Blackjack level has no map: leave it empty below the ---.")
    if overrides.goal is not None:
        raise SettingError("goal", "Blackjack has no goal to place.")
    return plan if overrides.start is None else replace(plan, start=_numbers("start", overrides.start))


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


def check_symbols(plan: Plan) -> None:
    unknown = sorted(set("".join(plan.rows)) - set(plan.legend))
    if not unknown:
        return
    row, column = next((r, c) for r, text in enumerate(plan.rows) for c, s in enumerate(text) if s in unknown)
    symbol = plan.rows[row][column]
    guesses = {s: _LOOKALIKES.get(s.upper(), "wall") for s in unknown[:8]}
    problem = f"unknown tile {symbol!r} in column {column + 1}."
    if symbol == "F":
        advice = (
            "F is a lake's floor or a racetrack's finish: say which with --kind lake or --kind racetrack."
        )
    elif plan.bare:
        example = ",".join(f"{'space' if s == ' ' else s}={role}" for s, role in guesses.items())
        reason = "Digits mean different things in different maps. " if symbol.isdigit() else ""
        advice = f"{reason}Say what each tile is, for example: --tiles {shell_word(example)}"
    else:
        role = guesses.get(symbol, "wall")
        usual = symbol_for(plan, Tile(role))[0]
        advice = f'Did you mean {usual} ({role})? Or add "{symbol}" = "{role}" to [tiles].'
    raise plan.origin.row_error(row, f"{problem} {advice}")


def symbol_for(plan: Plan, tile: Tile) -> tuple[str, Plan]:
    """A character for the tile, and the plan with it added to the legend if it is new."""
    for symbol, known in plan.legend.items():
        if known == tile:
            return symbol, plan
    spare = [SYMBOLS[tile.role], *"$%&*+@123456789abdeijklmnopqrtuvwyzABDEIJKLMNOPQRTUVWYZ"]
    for symbol in spare:
        if symbol not in plan.legend:
            return symbol, replace(plan, tiles=plan.tiles | {symbol: tile})
    raise InputError("This level has no room for another kind of tile.")


def painted(plan: Plan, row: int, column: int, tile: Tile) -> Plan:
    symbol, plan = symbol_for(plan, tile)
    line = plan.rows[row][:column] + symbol + plan.rows[row][column + 1 :]
    return replace(plan, rows=(*plan.rows[:row], line, *plan.rows[row + 1 :]))


def _placed(plan: Plan, role: str, place: tuple[int, ...]) -> Plan:
    """The plan with its one start, or its one goal, at `place`."""
    height, width = len(plan.rows), len(plan.rows[0])
    if len(place) != 2 or not (0 <= place[0] < height and 0 <= place[1] < width):
        raise SettingError(role, f"expected ROW,COLUMN from 0,0 to {height - 1},{width - 1}.")
    under = plan.legend[plan.rows[place[0]][place[1]]].role
    if under != role and under in ("wall", "start", "goal"):
        raise SettingError(role, f"{place[0]},{place[1]} is a {under}.")
    old = [
        symbol for symbol, tile in plan.legend.items() if tile.role == role and symbol in "".join(plan.rows)
    ]
    tile = plan.legend[old[0]] if old else Tile(role)
    floor, plan = symbol_for(plan, Tile("floor"))
    cleared = tuple(row.translate({ord(symbol): floor for symbol in old}) for row in plan.rows)
    return painted(replace(plan, rows=cleared), place[0], place[1], tile)


def describe(plan: Plan, remarks: Sequence[str]) -> str:
    """One line on how a map with no header was read."""
    rules = [f"{number(plan.step_reward)} a step"]
    if plan.slip_chance:
        rules.append(f"{'acceleration fails' if plan.kind == 'racetrack' else 'slip'} {plan.slip_chance:.2g}")
    used = set("".join(plan.rows))
    rules += [
        f"{symbol} is a {tile.role} ({number(plan.reward_for(tile))})"
        for symbol, tile in plan.legend.items()
        if symbol in used and plan.reward_for(tile) != plan.step_reward
    ]
    how = f" ({'; '.join(remarks)})" if remarks else ""
    size = f"{len(plan.rows)}×{len(plan.rows[0])}"
    return f"Read {plan.origin.file} as a {size} {plan.kind}{how}: {', '.join(rules)}."
