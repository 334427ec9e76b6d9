"""Q tables in CSV, as scripts and spreadsheets write them."""

import re
from collections import Counter
from functools import lru_cache
from itertools import product
from math import nan, prod
from operator import itemgetter
from typing import Any, NamedTuple

from mcterm.support.errors import InputError
from mcterm.support.text import plural, quoted
from mcterm.support.text_tables import (
    LINES_TO_JUDGE_BY,
    Line,
    Row,
    as_whole_number,
    counts_from_zero,
    filled_lines,
    separator_of,
    split_rows,
)
from mcterm.worlds.level import FOG, Level

_ALIASES = {"stand": "stick", "north": "up", "east": "right", "south": "down", "west": "left"}
_ALIASES |= {"↑": "up", "→": "right", "↓": "down", "←": "left"}
_INITIALS = (
    {"u": "up", "r": "right", "d": "down", "l": "left"},
    {"n": "up", "e": "right", "s": "down", "w": "left"},
    {"s": "stick", "h": "hit"},
)
_OTHER_HEADS = {"r": "row", "c": "column", "col": "column", "value": "q", "qvalue": "q"}
_SPACED_DECIMAL_COMMAS = re.compile(r"\s*\S*[^\s,](\s+\S*[^\s,])+\s*")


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
    first = next((index for index, row in enumerate(rows) if _is_data(row.cells)), None)
    if first is None:
        raise InputError("there are no rows of numbers in it.")
    above, body = rows[max(first - 2, 0) : first], rows[first:]  # units may come between header and body
    if above:
        body = [row for row in body if row.cells != above[-1].cells]  # a header may repeat
    candidates = [_heads(row.cells, level) for row in reversed(above)]
    heads = max(candidates, key=lambda names: len({*names} & {*level.actions, "action"}), default=[])
    if "action" in heads and "q" in heads:
        return _tidy_sheet(body, heads, level)

    width, actions = Counter(len(row.cells) for row in body).most_common(1)[0][0], len(level.actions)
    if set(level.actions) <= set(heads) and len(heads) >= width - 1:
        heads = [""] * (width - len(heads)) + heads  # R leaves the index column's name out
        order = [head for head in heads if head in level.actions]
        columns = [heads.index(name) for name in order]
        return Sheet(_wide(body, len(heads), _state_columns(heads, columns[0], level), columns, level), order)
    some_actions = [head for head in heads[-actions:] if head in level.actions]
    if some_actions and len(heads) >= actions:
        raise InputError(
            f"line {above[-1].line} names {some_actions[0]} but not all of {', '.join(level.actions)}."
        )
    if _is_numbered_header(body, width, level):
        body = body[1:]
    keys = width - actions if width - actions in (1, len(level.state_fields)) else 0
    return Sheet(_wide(body, width, list(range(keys)), list(range(keys, width)), level))


def _rows(text: str) -> list[Row]:
    """Without comments, and without columns that are empty throughout."""
    # NumPy writes its header as a comment on the first line.
    lines = [line for line in filled_lines(text) if line.number == 1 or not line.text.startswith("#")]
    lines[:1] = [Line(line.number, line.text.lstrip("# ")) for line in lines[:1]]
    separator = separator_of(lines)
    sample = lines[-LINES_TO_JUDGE_BY:]
    if separator == "," and all(_SPACED_DECIMAL_COMMAS.fullmatch(line.text) for line in sample):
        separator = None
    rows = split_rows(lines, separator)
    columns = range(max((len(row.cells) for row in rows), default=0))
    used = [column for column in columns if any(len(cells) > column and cells[column] for _, cells in rows)]
    if len(used) == len(columns):
        return rows
    return [Row(line, [cells[column] for column in used if column < len(cells)]) for line, cells in rows]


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
    first, actions = body[0].cells, len(level.actions)
    if len(first) < actions or not counts_from_zero(first[-actions:]):
        return False
    if lead := first[:-actions]:
        return not any(character.isdigit() for character in "".join(lead))
    return len(first) < width or _has_a_row_for_each_state(len(body) - 1, level)


def _has_a_row_for_each_state(rows: int, level: Level) -> bool:
    return any(rows == prod(shape) for shape in level.table_shapes)


def _state_columns(heads: list[str], values_from: int, level: Level) -> list[int]:
    """Those with the level's own names for a state's parts, or else the ones before the values."""
    for names in ([name.replace("_", "-") for name in level.state_fields], ["state"]):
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
    key = " ".join([as_whole_number(cells[column]) for column in columns])
    return FOG if FOG in key.lower() else key


def _wide(body: list[Row], width: int, keys: list[int], columns: list[int], level: Level) -> Any:
    """One line for each state. `keys` are the columns that name it, and `columns` hold its values."""
    values = [_values(row, width, columns) for row in body]
    states = [_key(cells, keys) for _, cells in body]
    if not keys:
        return values
    if len(keys) == 1 and _has_a_row_for_each_state(len(body), level):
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
    first = dict(zip(heads, body[0].cells, strict=True))
    gamma = _values(body[0], len(heads), [heads.index("gamma")])[0] if first.get("gamma") else None
    run = Run(gamma, first.get("predicts", ""))
    if run.predicts and "greedy" in heads:
        return sheet._replace(run=run, greedy=_tidy(body, heads, "greedy", level))
    return sheet._replace(run=run)


def _tidy(body: list[Row], heads: list[str], column: str, level: Level) -> dict[str, dict[str, float]]:
    """One column's numbers, by state and action."""
    action, q = heads.index("action"), [heads.index(column)]
    if not (keys := _state_columns(heads, min(action, heads.index("q")), level)):
        raise InputError(f"it needs columns named {', '.join(level.state_fields)} to say each line's state.")
    table: dict[str, dict[str, float]] = {}
    state_cells, last_state = itemgetter(*keys), None
    for row in body:
        (value,), cells = _values(row, len(heads), q), row.cells
        if (named := state_cells(cells)) != last_state:  # a state's lines usually come together
            entries, last_state = table.setdefault(_key(cells, keys), {}), named
        if cells[action] in entries:
            raise InputError(f"line {row.line} repeats a state and action.")
        entries[cells[action]] = value
    for state, entries in table.items():
        if len(entries) < len(level.actions):
            raise InputError(f"state {state} has {plural(len(entries), 'action')}, not {len(level.actions)}.")
    return table
