"""A level file's TOML header: reading it with helpful errors, and writing it back."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from mcterm.support import limits
from mcterm.support.errors import InputError, nearest
from mcterm.support.text import printable, quoted
from mcterm.worlds.board import ENDING_ROLES, ROLES, Tile, standard_tiles
from mcterm.worlds.spec import KINDS, LevelSpec, Origin

Rule = tuple[Callable[[Any], bool], str]


def _between(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _whole_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(n) is int and abs(n) <= limits.MAP_SIDE for n in value)


def _one_of(*choices: str) -> Rule:
    return (lambda value: value in choices), "one of " + ", ".join(f'"{choice}"' for choice in choices)


_TEXT: Rule = (lambda value: isinstance(value, str), "text in double quotes")
_TRUTH: Rule = (lambda value: isinstance(value, bool), "true or false")
_SECTION: Rule = (lambda value: isinstance(value, dict), "a section, with its name in [brackets]")
REWARD: Rule = (_between(-limits.REWARD, limits.REWARD), f"a finite number within ±{limits.REWARD:g}")
RULES: dict[str, Rule] = {
    "name": _TEXT,
    "about": _TEXT,
    "kind": _one_of(*KINDS),
    "step": REWARD,
    "slip": (_between(0, 1), "a chance from 0 to 1"),
    "moves": (lambda value: type(value) is int and value in (4, 8), "4 or 8"),
    "wind": (_whole_numbers, "a list of whole numbers, one for each column"),
    "reverse": _TRUTH,
    "natural": _one_of("wins", "plain", "pays"),
    "dealer_hits_soft_17": _TRUTH,
    "start": (_whole_numbers, "[sum, dealer card, usable ace]"),
    "tiles": _SECTION,
    "agent": _SECTION,
}
_TILE_RULES: dict[str, Rule] = {"role": _one_of(*ROLES), "reward": REWARD, "ends": _TRUTH}
_GRID_KEYS = ("step", "slip", "moves", "wind", "tiles")
_KIND_KEYS = {
    "grid": _GRID_KEYS,
    "lake": _GRID_KEYS,
    "racetrack": ("step", "slip", "reverse", "tiles"),
    "blackjack": ("natural", "dealer_hits_soft_17", "start"),
}
_AGENT_KEYS = ("gamma", "epsilon", "alpha", "episodes", "max_steps", "method", "visits", "seed", "initial_q")


def parse(text: str, file: str) -> tuple[dict[str, Any], Origin]:
    """The header's keys, in lower case, and the line each is on."""
    origin = Origin(file)
    if len(text) > limits.HEADER_CHARACTERS:
        raise origin.error(f"the header is longer than the limit of {limits.HEADER_CHARACTERS:,} characters.")
    text = text.replace("\xa0", " ")  # what a space becomes when it is copied from a web page
    lines = text.split("\n")
    try:
        table = tomllib.loads(text + "\n")
    except (ValueError, RecursionError) as error:
        found = re.search(r" \(at line (\d+).*", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        cause = str(error).removesuffix(found[0]) if found else str(error)
        advice = _respell(lines[number - 1]) or f"the header is not valid TOML ({cause[:80]})."
        raise origin.error(advice, number) from None
    section = ""
    for number, line in enumerate(lines, 1):
        if found := re.match(r"\s*\[([^\]]*)\]", line):
            section = _normal(found[1])
            origin.key_lines.setdefault(section, number)
        elif found := re.match(r"""\s*["']?(.[\w.-]*)["']?\s*=""", line):
            origin.key_lines.setdefault(f"{section}.{_normal(found[1])}".removeprefix("."), number)
    return _lowered(table, origin), origin


def _normal(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _lowered(table: dict[str, Any], origin: Origin, path: str = "") -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed if path == "tiles." else _normal(typed)
        if key in lowered:
            raise origin.key_error(path + key, f"{key} is given twice.")
        if isinstance(value, dict) and path.count(".") < 2:
            value = _lowered(value, origin, f"{path}{key}.")
        elif isinstance(value, str) and (key in ("kind", "natural", "role") or path == "tiles."):
            value = value.lower()
        lowered[key] = value
    return lowered


def _respell(line: str) -> str | None:
    """The TOML for a line typed the way people type settings, if that can be guessed."""
    found = re.fullmatch(r"\s*([^\s:=]+)\s*[:=]\s*([^#]*?)\s*(#.*)?", line[:200])
    if not found:
        return None
    key, value = found[1], found[2].replace("−", "-")
    key = key if re.fullmatch(r'[\w-]+|".*"', key, re.ASCII) else f'"{key}"'
    if re.fullmatch(r"-?\d*[.,]?\d+", value):
        value = re.sub(r"^(-?)\.", r"\g<1>0.", value.replace(",", "."))
    elif fraction := re.fullmatch(r"(-?\d{1,9}) */ *([1-9]\d{0,8})", value):
        value = repr(int(fraction[1]) / int(fraction[2]))
    elif value.lower() in ("true", "false"):
        value = value.lower()
    elif not value.startswith(("[", "{")):
        value = '"{}"'.format(value.strip("\"'“”‘’"))
    fixed = f"{key} = {value}"
    if fixed == line.strip():
        return None
    return f"write this as {fixed}" + (" (under [agent])" if _normal(key) in _AGENT_KEYS else "")


def check(name: str, value: Any, rule: Rule) -> None:
    if not rule[0](value):
        raise InputError(f"{name} must be {rule[1]}, not {quoted(value)}.")


def spec_from(table: dict[str, Any], origin: Origin) -> LevelSpec:
    """A spec, still without its map, from a header's keys."""
    key = ""
    try:
        for key, value in table.items():
            if key in _AGENT_KEYS:
                raise InputError(f"{key} is a learning setting: put it under a line that says [agent].")
            if key not in RULES:
                raise InputError(f"unknown header key {quoted(key)}. {nearest(key, [*RULES, *_AGENT_KEYS])}")
            check(key, value, RULES[key])
        kind = table.get("kind", "grid")
        for key in table:
            if key not in ("name", "about", "kind", "agent", *_KIND_KEYS[kind]):
                raise InputError(f"{key} does not apply to a {kind} level.")
        tiles = {}
        for symbol, meaning in table.get("tiles", {}).items():
            key = f"tiles.{_normal(symbol)}"
            tiles[symbol] = _tile(symbol, meaning, kind)
    except InputError as error:
        raise origin.key_error(key, str(error)) from None
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
    values |= {k: printable(" ".join(table[k].split()))[:300] for k in ("name", "about") if k in table}
    values |= {"tiles": tiles, "origin": origin}
    return LevelSpec(**values)


def _tile(symbol: str, meaning: Any, kind: str) -> Tile:
    if len(symbol) != 1 or not symbol.isprintable():
        raise InputError(f"a tile is one printable character, not {quoted(symbol)}.")
    parts = meaning if isinstance(meaning, dict) else {"role": meaning}
    for part, value in parts.items():
        if part not in _TILE_RULES:
            raise InputError(f"unknown tile key {quoted(part)}. {nearest(part, _TILE_RULES)}")
        check(f"the {part} of tile {symbol!r}", value, _TILE_RULES[part])
    role = parts.get("role", standard_tiles(kind).get(symbol, Tile("floor")).role)
    reward, ends = parts.get("reward"), parts.get("ends")
    if ends is not None and ends != (role in ENDING_ROLES):
        if "role" in parts:
            raise InputError(f"a {role} tile cannot have ends = {str(ends).lower()}.")
        role = "floor" if not ends else "pit" if (reward or 0) < 0 else "goal"
    if kind == "racetrack" and role not in ("floor", "wall", "start", "goal"):
        raise InputError(f"a racetrack has no {role} tiles.")
    if kind != "racetrack" and role == "wall" and reward is not None:
        raise InputError("a wall has no reward: bumping it pays step.")
    return Tile(role, None if reward is None else float(reward))


def table_of(spec: LevelSpec) -> dict[str, Any]:
    """The header that `spec_from` turns back into this spec."""
    usual = LevelSpec(name="")
    table = {
        field.name: list(value) if isinstance(value, tuple) else value
        for field in fields(spec)
        if field.name in RULES and (value := getattr(spec, field.name)) != getattr(usual, field.name)
    }
    if spec.tiles:
        table["tiles"] = {
            symbol: tile.role if tile.reward is None else {"role": tile.role, "reward": tile.reward}
            for symbol, tile in spec.tiles.items()
        }
    return {"name": spec.name, "kind": spec.kind} | table


def level_text(spec: LevelSpec) -> str:
    import tomli_w

    return tomli_w.dumps(table_of(spec)) + "---\n" + "".join(row + "\n" for row in spec.rows)
