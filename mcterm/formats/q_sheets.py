"""Q tables in CSV, as scripts and spreadsheets write them."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import product
from math import nan
from operator import itemgetter
from typing import Any, NamedTuple

from mcterm.support.errors import InputError
from mcterm.support.text import plural, quoted
from mcterm.worlds.level import FOG, Level

_ALIASES = {"stand": "stick", "north": "up", "east": "right", "south": "down", "west": "left"}
_ALIASES |= {"↑": "up", "→": "right", "↓": "down", "←": "left"}
_INITIALS = (
    {"u": "up", "r": "right", "d": "down", "l": "left"},
    {"n": "up", "e": "right", "s": "down", "w": "left"},
    {"s": "stick", "h": "hit"},
)
_OTHER_HEADS = {"r": "row", "c": "column", "col": "column", "value": "q", "qvalue": "q"}
Row = tuple[int, list[str]]


class Keyed(NamedTuple):
    """A table that names the state of each of its rows."""

    states: list[Any]
    values: list[Any]


class Run(NamedTuple):
    """What an export says of the run that it came from."""

    gamma: Any = None
    predicts: str = ""  # the name of its fixed policy


class Sheet(NamedTuple):
    """A file's content, before it is lined up with a level."""

    q: Any
    order: Any = None  # its actions, if it names its columns
    run: Run = Run()
    greedy: Any = None  # laid out like `q`: 1 for the actions of the run's policy


@lru_cache(1024)
def action_name(text: str) -> str:
    """From `Up`, `Q(up)`, `action_up` or `up (0)`."""
    name = re.sub(r"[\s_()\[\]]+", "-", re.sub(r"(?<=\w)\s*\(\d+\)$", "", text.strip().lower()))
    name = re.sub(r"^(q|action)-(?=.)", "", name).removesuffix("-")
    return _ALIASES.get(name, name)


def _heads(cells: list[str], level: Level) -> list[str]:
    heads = [action_name(cell) for cell in cells]
    if {"x", "y"} <= set(heads) and not {"row", "column"} <= set(heads):
        raise InputError("x and y can each mean the row or the column. Name those columns row and column.")
    count = len(level.actions)
    for initials, start in product(_INITIALS, reversed(range(len(heads)))):
        letters = heads[start : start + count]
        if sorted(letters) == sorted(initials) and set(initials.values()) == set(level.actions):
            heads[start : start + count] = [initials[letter] for letter in letters]
    others = {other: name for other, name in _OTHER_HEADS.items() if name not in heads}
    return [others.get(head, head) for head in heads]


def read_sheet(text: str, level: Level) -> Sheet:
    rows = _rows(text)
    first = next((index for index, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if first is None:
        raise InputError("there are no rows of numbers in it.")
    above = [_heads(cells, level) for _, cells in rows[max(first - 2, 0) : first]]  # units may come between
    heads = max(reversed(above), key=lambda names: len({*names} & {*level.actions, "action"}), default=[])
    body = [row for row in rows[first:] if not first or row[1] != rows[first - 1][1]]  # a header may repeat
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    if "action" in heads and "q" in heads:
        return _tidy_sheet(body, heads, level)
    actions = len(level.actions)
    if set(level.actions) <= set(heads) and len(heads) >= width - 1:
        heads = [""] * (width - len(heads)) + heads  # R leaves the index column's name out
        order = [head for head in heads if head in level.actions]
        columns = [heads.index(name) for name in order]
        return Sheet(_wide(body, len(heads), _state_columns(heads, columns[0], level), columns, level), order)
    if strange := [head for head in heads[-actions:] if head in level.actions and len(heads) >= actions]:
        raise InputError(
            f"line {rows[first - 1][0]} names {strange[0]} but not all of {', '.join(level.actions)}."
        )
    numbering = [str(action) for action in range(actions)]
    if body[0][1][-actions:] == numbering and _is_numbered_header(body, width, level):
        body = body[1:]
    if width - actions not in (0, 1, len(level.fields)):
        return Sheet(_wide(body, width, [], list(range(width)), level))
    keys, values = list(range(width - actions)), list(range(width - actions, width))
    return Sheet(_wide(body, width, keys, values, level))


def _rows(text: str) -> list[Row]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;"\x1a')]
    lines = [(number, line) for number, line in lines if not line.startswith(("#", "sep=")) or number == 1]
    lines = [(number, line.lstrip("# ")) for number, line in lines]  # NumPy writes its header as a comment
    sample = [re.sub(r'"[^"]*"', "x", line) for _, line in lines[-50:]]
    separator = next(
        (mark for mark in ";\t|," if 2 * sum(mark in line for line in sample) > len(sample)), None
    )
    if separator == "," and all(re.fullmatch(r"\s*\S*[^\s,](\s+\S*[^\s,])+\s*", line) for line in sample):
        separator = None  # decimal commas between spaces
    try:
        split = (
            csv.reader((line for _, line in lines), delimiter=separator, skipinitialspace=True)
            if separator
            else (line.split() for _, line in lines)
        )
        table = [list(map(str.strip, cells)) for cells in split]
        rows = list(zip([number for number, _ in lines], table, strict=True))
    except (csv.Error, ValueError):
        raise InputError("its quotation marks do not pair up.") from None
    columns = range(max(map(len, table), default=0))
    used = [column for column in columns if any(len(cells) > column and cells[column] for cells in table)]
    if len(used) == len(columns):
        return rows
    return [(number, [cells[column] for column in used if column < len(cells)]) for number, cells in rows]


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        if cell.lower() in ("", "null", "none", "na"):
            return nan
        # A lone comma is a decimal mark here: had it set cells apart, this would not be one cell.
        return float(cell.replace("−", "-").replace(",", "."))


def _is_data(cells: list[str]) -> bool:
    numbers = sum(bool(re.fullmatch(r"[-+−]?([\d.,]+(e[-+]?\d+)?|inf|nan)", cell.lower())) for cell in cells)
    return numbers >= 2 and 2 * numbers >= sum(map(bool, cells)) - 1


def _is_numbered_header(body: list[Row], width: int, level: Level) -> bool:
    """Whether a first row that reads 0, 1, 2, … is pandas's header and not a state's values."""
    lead = body[0][1][: -len(level.actions)]
    if lead:
        return not any(character.isdigit() for character in "".join(lead))
    return len(body[0][1]) < width or len(body) - 1 in (
        level.number_count,
        len(level.model.legal),
        32 * 11 * 2,
    )


def _state_columns(heads: list[str], values_from: int, level: Level) -> list[int]:
    """Those with the level's own names for a state's parts, or else the ones before the values."""
    for names in ([name.replace("_", "-") for name in level.fields], ["state"]):
        if set(names) <= set(heads):
            return [heads.index(name) for name in names]
    named = [column for column in range(values_from) if heads[column]]  # an index column has no name
    return named or list(range(values_from))


def _values(row: Row, width: int, columns: list[int]) -> list[float]:
    line, cells = row
    if len(cells) != width:
        raise InputError(f"line {line} has {plural(len(cells), 'cell')}, the others {width}.")
    values = []
    for column in columns:
        try:
            values.append(_number(cells[column]))
        except ValueError:
            raise InputError(f"line {line}: {quoted(cells[column])} is not a number.") from None
    return values


def _key(cells: list[str], columns: list[int]) -> str:
    key = " ".join([_whole(cells[column]) for column in columns])
    return FOG if FOG in key.lower() else key


@lru_cache(4096)
def _whole(cell: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0*(e\+00)?$", r"\1", cell)


def _wide(body: list[Row], width: int, keys: list[int], columns: list[int], level: Level) -> Any:
    values = [_values(row, width, columns) for row in body]
    states = [_key(cells, keys) for _, cells in body]
    counts = (level.number_count, len(level.model.legal), 32 * 11 * 2)
    if not keys:
        return values
    if len(keys) == 1 and len(body) in counts:
        try:
            index = [_number(cells[keys[0]]) for _, cells in body]
        except ValueError:
            index = []
        if index in (list(range(len(body))), list(range(1, len(body) + 1))):
            return values  # only the rows' own numbers
        if any(not place.is_integer() for place in index):
            return [_values(row, width, list(range(width))) for row in body]  # no index: one column too many
    return Keyed(states, values)


def _tidy_sheet(body: list[Row], heads: list[str], level: Level) -> Sheet:
    """One line for each state and action, as `mcterm export` writes."""
    sheet = Sheet(_tidy(body, heads, "q", level))
    first = dict(zip(heads, body[0][1], strict=True))
    gamma = _values(body[0], len(heads), [heads.index("gamma")])[0] if first.get("gamma") else None
    run = Run(gamma, first.get("predicts", ""))
    if run.predicts and "greedy" in heads:
        return sheet._replace(run=run, greedy=_tidy(body, heads, "greedy", level))
    return sheet._replace(run=run)


def _tidy(body: list[Row], heads: list[str], column: str, level: Level) -> dict[str, dict[str, float]]:
    """One column's numbers, by state and action."""
    action, q = heads.index("action"), [heads.index(column)]
    if not (keys := _state_columns(heads, min(action, heads.index("q")), level)):
        raise InputError(f"it needs columns named {', '.join(level.fields)} to say each line's state.")
    table: dict[str, dict[str, float]] = {}
    state_cells, last_state = itemgetter(*keys), None
    for row in body:
        (value,), cells = _values(row, len(heads), q), row[1]
        if (named := state_cells(cells)) != last_state:  # a state's lines usually come together
            entries, last_state = table.setdefault(_key(cells, keys), {}), named
        if cells[action] in entries:
            raise InputError(f"line {row[0]} repeats a state and action.")
        entries[cells[action]] = value
    for state, entries in table.items():
        if len(entries) < len(level.actions):
            raise InputError(f"state {state} has {plural(len(entries), 'action')}, not {len(level.actions)}.")
    return table
