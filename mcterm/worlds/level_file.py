"""From a level file's text, and the flags that stand in for a header, to a level."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcterm.support import limits
from mcterm.support.errors import SettingError, nearest
from mcterm.support.files import PathLike, as_path, read_text
from mcterm.support.text import printable, quoted
from mcterm.worlds import header, map_formats
from mcterm.worlds.board import ROLES
from mcterm.worlds.kinds import KINDS, USUAL_KIND
from mcterm.worlds.level import Level
from mcterm.worlds.spec import LevelSpec, Origin
from mcterm.worlds.tiles import check_map, placed

_DIVIDER = re.compile(r"^[^\S\n]*-{3,}[^\S\n]*$", re.MULTILINE)
_CHALLENGE_HEADING = re.compile(r"^[^\S\n]*\[ *challenge *\]", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Overrides:
    """The flags that stand in for a header."""

    kind: str | None = None
    tiles: str | Mapping[str, str] | None = None
    start: str | Sequence[int] | None = None
    goal: str | Sequence[int] | None = None

    def given(self) -> list[str]:
        return [name for name, value in vars(self).items() if value is not None]

    def places(self) -> dict[str, tuple[int, ...]]:
        typed = {"start": self.start, "goal": self.goal}
        return {name: _numbers(name, place) for name, place in typed.items() if place is not None}


NO_OVERRIDES = Overrides()


def build(spec: LevelSpec) -> Level:
    """Refuses a level that cannot be played."""
    return KINDS[spec.kind](spec)


def level_from_file(path: PathLike, called: str, overrides: Overrides = NO_OVERRIDES) -> Level:
    """`called` is how messages refer to it."""
    path = as_path(path)
    return level_from_text(read_text(path, limits.LEVEL_FILE_BYTES), called, path.stem, overrides)


def level_from_text(
    text: str, file: str = "level", name: str = "level", overrides: Overrides = NO_OVERRIDES
) -> Level:
    if divider := _DIVIDER.search(text):
        table, origin = header.parse(text[: divider.start()], file)
        table.pop("challenge", None)  # a challenge's file is a level too
        first_line, body = text.count("\n", 0, divider.end()) + 1, text[divider.end() :]
    else:
        table, origin, first_line, body = {}, Origin(file), 1, text
        _refuse_stray_header(text, origin)
    table = {"name": printable(name)} | _overridden(table, overrides)

    kind = KINDS.get(str(table.get("kind")))
    if kind and not kind.has_map:
        return kind(kind.with_body(header.spec_from(table, origin), body, overrides.places()))
    spec, remarks = _read_map(table, origin, body, first_line, bare=not divider)
    for role, place in overrides.places().items():
        spec = placed(spec, role, place)
    level = build(spec)
    if spec.bare:
        level.notes.append(printable(f"Read {file} as {level.describe(remarks)}."))
    return level


def looks_like_a_challenge(text: str) -> bool:
    return bool(_CHALLENGE_HEADING.search(text))


def challenge_section(text: str, file: str) -> dict[str, Any] | None:
    """The header's [challenge], unchecked, if it has one."""
    divider = _DIVIDER.search(text)
    section = header.parse(text[: divider.start()], file)[0].get("challenge") if divider else None
    return section if isinstance(section, dict) else None


def _refuse_stray_header(text: str, origin: Origin) -> None:
    keys = "|".join([*header.all_keys(), "gamma", "epsilon", "alpha"])
    if stray := re.search(
        rf"^ *(({keys}) *=|\[(agent|challenge)\])", text[:4000], re.MULTILINE | re.IGNORECASE
    ):
        line = text.count("\n", 0, stray.start()) + 1
        raise origin.error("this looks like a header. End the header with a line of ---.", line)


def _overridden(table: dict[str, Any], overrides: Overrides) -> dict[str, Any]:
    """The header, with --kind and --tiles written into it."""
    table = dict(table)
    if overrides.kind is not None:
        if overrides.kind not in list(KINDS):
            problem = f"unknown kind {quoted(overrides.kind)}. {nearest(overrides.kind, KINDS)}"
            raise SettingError("kind", problem)
        table["kind"] = overrides.kind
    if overrides.tiles is not None and isinstance(table.setdefault("tiles", {}), dict):
        table["tiles"] |= _tile_roles(overrides.tiles)
    return table


def _read_map(
    table: dict[str, Any], origin: Origin, body: str, first_line: int, bare: bool
) -> tuple[LevelSpec, list[str]]:
    """The spec, and remarks on anything that was assumed about its map."""
    own = set(table["tiles"]) if isinstance(table.get("tiles"), dict) else set()
    standard = {symbol for kind in KINDS.values() for symbol in kind.standard_tiles}
    parsed = map_formats.read(body, first_line, standard | own, origin)
    if not parsed.rows or not parsed.rows[0]:
        raise origin.error("there is no map in it.")

    used = set("".join(parsed.rows))
    respelled = {ord(symbol): symbol.upper() for symbol in used - own if symbol.upper() in standard}
    if " " in used - own and not used & {".", "0"}:
        respelled[ord(" ")] = "."
        parsed.remarks.append("a blank is floor")
    rows = tuple(row.translate(respelled) for row in parsed.rows)
    if bare:
        table = {"kind": parsed.kind or _kind_of_bare_map(set("".join(rows)) - own)} | table
    spec = header.spec_from(table, replace(origin, row_lines=tuple(parsed.lines)))
    spec = replace(spec, rows=rows, bare=bare)
    check_map(spec)
    return spec, parsed.remarks


def _kind_of_bare_map(symbols: set[str]) -> str:
    return next((name for name, kind in KINDS.items() if kind.claims_bare_map(symbols)), USUAL_KIND)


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
    parts = place.strip("() ").split(",") if isinstance(place, str) else place
    try:
        return tuple(int(str(part)) for part in parts)
    except (TypeError, ValueError):
        raise SettingError(
            name, f"expected whole numbers with commas between, not {quoted(place)}."
        ) from None
