"""A level file's TOML header: reading it with helpful errors, and writing it back."""

import re
import tomllib
from typing import Any

from mcterm.support import limits
from mcterm.support.errors import InputError, nearest
from mcterm.support.text import printable, quoted
from mcterm.worlds.board import ENDING_ROLES, ROLES, Tile
from mcterm.worlds.header_fields import REWARD, SECTION, TEXT, TRUTH, Field, one_of
from mcterm.worlds.kinds import KINDS, USUAL_KIND
from mcterm.worlds.level import Level
from mcterm.worlds.spec import LevelSpec, Origin

_COMMON_FIELDS = {"name": TEXT, "about": TEXT, "kind": TEXT, "agent": SECTION}
_TILE_FIELDS = {"role": one_of(*ROLES), "reward": REWARD, "ends": TRUTH}
_AGENT_KEYS = ("gamma", "epsilon", "alpha", "episodes", "max_steps", "method", "visits", "seed", "initial_q")


def all_keys() -> list[str]:
    """Those of every kind of level."""
    return list(
        dict.fromkeys([*_COMMON_FIELDS, *(key for kind in KINDS.values() for key in kind.header_fields)])
    )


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
        elif isinstance(value, str) and (key in ("kind", "role") or path == "tiles."):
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
    where = " (under [agent])" if _normal(key) in _AGENT_KEYS else ""
    return f"write this as {fixed}{where}"


def spec_from(table: dict[str, Any], origin: Origin, kind: type[Level] | None = None) -> LevelSpec:
    """A spec, still without its map, from a header's keys. It is of the kind that they name, unless given."""
    key = "kind"
    try:
        if kind is None:
            kind = KINDS[one_of(*KINDS).checked(key, table.get(key, USUAL_KIND))]
        values = {}
        for key, value in table.items():
            values[key] = _field(key, kind).checked(key, value)
        tiles = {}
        for symbol, meaning in table.get("tiles", {}).items():
            key = f"tiles.{_normal(symbol)}"
            tiles[symbol] = _tile(symbol, meaning, kind)
    except InputError as error:
        raise origin.key_error(key, str(error)) from None
    return LevelSpec(
        name=_one_line(table.get("name", "level")),
        kind=kind.kind,
        about=_one_line(table.get("about", "")),
        rules={key: value for key, value in values.items() if key in kind.header_fields and key != "tiles"},
        agent=table.get("agent", {}),
        standard_tiles=kind.standard_tiles,
        tiles=tiles,
        origin=origin,
    )


def _field(key: str, kind: type[Level]) -> Field:
    if field := _COMMON_FIELDS.get(key) or kind.header_fields.get(key):
        return field
    if key in _AGENT_KEYS:
        raise InputError(f"{key} is a learning setting: put it under a line that says [agent].")
    if key in all_keys():
        raise InputError(f"{key} does not apply to a {kind.kind} level.")
    raise InputError(f"unknown header key {quoted(key)}. {nearest(key, [*all_keys(), *_AGENT_KEYS])}")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))[:300]


def _tile(symbol: str, meaning: Any, kind: type[Level]) -> Tile:
    if len(symbol) != 1 or not symbol.isprintable():
        raise InputError(f"a tile is one printable character, not {quoted(symbol)}.")
    parts = meaning if isinstance(meaning, dict) else {"role": meaning}
    for part, value in parts.items():
        if part not in _TILE_FIELDS:
            raise InputError(f"unknown tile key {quoted(part)}. {nearest(part, _TILE_FIELDS)}")
        _TILE_FIELDS[part].checked(f"the {part} of tile {symbol!r}", value)
    role = parts.get("role", kind.standard_tiles.get(symbol, Tile("floor")).role)
    reward, ends = parts.get("reward"), parts.get("ends")
    if ends is not None and ends != (role in ENDING_ROLES):
        if "role" in parts:
            raise InputError(f"a {role} tile cannot have ends = {str(ends).lower()}.")
        role = _role_that(ends, reward or 0)
    if role not in kind.roles:
        raise InputError(f"a {kind.kind} has no {role} tiles.")
    if role == "wall" and reward is not None and not kind.walls_can_pay:
        raise InputError("a wall has no reward: bumping it pays step.")
    return Tile(role, None if reward is None else float(reward))


def _role_that(ends: bool, reward: float) -> str:
    if not ends:
        return "floor"
    return "pit" if reward < 0 else "goal"


def table_of(spec: LevelSpec) -> dict[str, Any]:
    """The header that `spec_from` turns back into this spec."""
    tiles = {
        symbol: tile.role if tile.reward is None else {"role": tile.role, "reward": tile.reward}
        for symbol, tile in spec.tiles.items()
    }
    rules = {key: list(value) if isinstance(value, tuple) else value for key, value in spec.rules.items()}
    optional = {"about": spec.about, "tiles": tiles, "agent": spec.agent}
    return (
        {"name": spec.name, "kind": spec.kind}
        | {key: value for key, value in optional.items() if value}
        | rules
    )


def level_text(spec: LevelSpec) -> str:
    import tomli_w

    return tomli_w.dumps(table_of(spec)) + "---\n" + "".join(row + "\n" for row in spec.rows)
