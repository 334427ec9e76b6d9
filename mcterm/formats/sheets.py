"""What the columns of a table of text mean: by its header, or else in each way that their number allows."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mcterm.analysis.table import Holds
from mcterm.formats.plain_data import Candidate, dictionary_of
from mcterm.formats.sheet_columns import Sheet, long_sheet, rows_of, sheet_of
from mcterm.formats.sheet_headers import column_names, state_columns
from mcterm.formats.table_names import Key, action_columns, key_parts, names_every_action
from mcterm.support.errors import InputError
from mcterm.support.text import plural
from mcterm.support.text_tables import Row
from mcterm.worlds.layouts import fitting
from mcterm.worlds.level import Level

_VALUE_HEADS = ("v", "v-s", "value", "values", "state-value")


def sheet_candidates(level: Level, text: str) -> list[Candidate]:
    """The likeliest first."""
    sheet = long_sheet(level, text)
    if sheet is None:
        rows = rows_of(text)[0]
        if chart := level.read_chart(rows):
            return [Candidate(chart, names_its_axes=True)]
        sheet = sheet_of(level, _with_arrows_apart(level, rows))
    headers = [(column_names(level, row.cells), row) for row in reversed(sheet.above)]
    if headers:
        heads, row = max(headers, key=lambda header: len({*header[0]} & {*level.actions, "action"}))
        if named := _by_header(level, sheet, heads, row):
            return [named]
    sheet.refuse_words_among_numbers()
    return list(_without_header(level, sheet))


def _with_arrows_apart(level: Level, rows: list[Row]) -> list[Row]:
    """A map of arrows or initials may have nothing between its cells."""
    width = level.board.terrain.width if level.board else 0
    mapped = [row for row in rows if len(row.cells) == 1 and len(row.cells[0]) == width]
    if not level.board or len(mapped) != level.board.terrain.height or len(rows) > len(mapped) + 2:
        return rows
    return [Row(line, list(cells[0])) for line, cells in mapped]


def _by_header(level: Level, sheet: Sheet, heads: list[str], header: Row) -> Candidate | None:
    """None if the header says nothing about which columns hold what."""
    width = len(sheet.columns)
    if len(heads) not in (width, width - 1):
        if set(level.actions) <= set(heads) and len(heads) > width:
            if width == len(level.actions):  # a title, such as "columns: left down right up"
                order = [head for head in heads if head in level.actions]
                return Candidate(_cells(sheet, range(width)), order=order)
            raise InputError(f"line {header.line} has {plural(len(heads), 'cell')}, the others {width}.")
        return None
    heads = [""] * (width - len(heads)) + heads  # R leaves the index column's name out
    if set(level.actions) <= set(heads):
        order = [head for head in heads if head in level.actions]
        columns = [heads.index(name) for name in order]
        values = np.column_stack([sheet.numbers(column) for column in columns])
        return _by_state(level, sheet, heads, columns[0], values)._replace(order=order)
    if some := [head for head in heads[-len(level.actions) :] if head in level.actions]:
        raise InputError(f"line {header.line} names {some[0]} but not all of {', '.join(level.actions)}.")
    if "action" in heads:
        if "probability" in heads and "q" not in heads:
            return _by_pair(level, sheet, heads, "probability")._replace(holds=Holds.POLICY)
        if "q" in heads and not _has_one_line_a_state(level, sheet, heads):
            return _by_pair(level, sheet, heads, "q")._replace(holds=Holds.Q)
        column = heads.index("action")
        first = min(column, heads.index("q")) if "q" in heads else column
        return _by_state(level, sheet, heads, first, sheet.columns[column])._replace(holds=Holds.POLICY)
    if heads[-1] in _VALUE_HEADS:
        values = sheet.numbers(width - 1)
        return _by_state(level, sheet, heads, width - 1, values)._replace(holds=Holds.VALUES)
    return None


def _keys(sheet: Sheet, columns: list[int], rows: Any = slice(None)) -> list[Key]:
    cells = [sheet.columns[column][rows] for column in columns]
    if all(_is_whole(part) for part in cells):
        return list(zip(*(part.astype(int).tolist() for part in cells), strict=True))
    return [key_parts(key) for key in zip(*(part.tolist() for part in cells), strict=True)]


def _is_whole(cells: Any) -> bool:
    return cells.dtype != object and bool(((cells == np.round(cells)) & (np.abs(cells) < 1e9)).all())


def _by_state(level: Level, sheet: Sheet, heads: list[str], values_from: int, values: Any) -> Candidate:
    columns, are_named = state_columns(level, heads, values_from)
    if not columns:
        return Candidate(values)
    return Candidate(dictionary_of(_keys(sheet, columns), values.tolist()), names_its_axes=are_named)


def _runs(level: Level, sheet: Sheet, heads: list[str], value_head: str) -> tuple[list[int], bool, Any]:
    """The state columns, whether they are named, and which lines have another state than the one above."""
    values_from = min(heads.index("action"), heads.index(value_head))
    columns, are_named = state_columns(level, heads, values_from)
    if not columns:
        raise InputError(f"it needs columns named {', '.join(level.state_fields)} to say each line's state.")
    changes = np.any([sheet.columns[each][1:] != sheet.columns[each][:-1] for each in columns], axis=0)
    return columns, are_named, np.append(True, changes)


def _has_one_line_a_state(level: Level, sheet: Sheet, heads: list[str]) -> bool:
    """As a list of each state's best action and its value has."""
    columns, _, begins = _runs(level, sheet, heads, "q")
    return bool(begins.all()) and len(set(_keys(sheet, columns))) == len(begins)


def _by_pair(level: Level, sheet: Sheet, heads: list[str], value_head: str) -> Candidate:
    """One line for each state and action, as `mcterm export` writes."""
    columns, are_named, begins = _runs(level, sheet, heads, value_head)
    rows: dict[Key, int] = {}  # a state's lines usually come together, so only the first of them is looked up
    row_of_run = np.array([rows.setdefault(key, len(rows)) for key in _keys(sheet, columns, begins)])
    actions = sheet.columns[heads.index("action")].tolist()
    words = {
        action: str(key_parts(action)[0]) if type(action) is float else action for action in set(actions)
    }
    column_of, are_names = action_columns(level, [word.strip() for word in words.values()])
    by_cell = {action: column_of[word.strip()] for action, word in words.items()}
    count = len(level.actions)
    places = row_of_run[np.cumsum(begins) - 1] * count + np.array(list(map(by_cell.get, actions)))
    repeats = np.bincount(places)[places] > 1
    if repeats.any():
        raise InputError(f"line {sheet.lines[np.flatnonzero(repeats)[-1]]} repeats a state and action.")

    def table_of(head: str) -> dict[Key, Any]:
        values = np.zeros(len(rows) * count)  # a pair that was never tried may have no line
        values[places] = sheet.numbers(heads.index(head))
        return dict(zip(rows, values.reshape(-1, count).tolist(), strict=True))

    def about_run(head: str) -> Any:
        cell = sheet.columns[heads.index(head)][:1].tolist()[0] if head in heads else None
        return None if cell == "" or (isinstance(cell, float) and np.isnan(cell)) else cell

    doubt = ""
    if value_head == "q" and (missing := len(rows) * count - len(places)):
        doubt = f"It has no line for {plural(missing, 'action')} of its states: Q was taken as 0 there."
    predicts = str(about_run("predicts") or "")
    return Candidate(
        table_of(value_head),
        names_actions=are_names,
        names_its_axes=are_named or "mcterm" in heads,
        doubt=doubt,
        gamma=about_run("gamma"),
        predicts=predicts,
        greedy=table_of("greedy") if predicts and "greedy" in heads else None,
    )


def _cells(sheet: Sheet, columns: range) -> Any:
    """As an array of numbers, or of whatever they are if any holds a word."""
    return np.column_stack([sheet.columns[column] for column in columns])


def _without_header(level: Level, sheet: Sheet) -> Iterator[Candidate]:
    """Its first row and column may be values, or the numbers that pandas gives them; or states may lead."""
    width = len(sheet.columns)
    if width > 1 and sheet.columns[0].dtype == object and names_every_action(level, sheet.columns[0]):
        yield Candidate(dict(zip(sheet.columns[0], _cells(sheet, range(1, width)).tolist(), strict=True)))
        return
    bodies = [sheet]
    if not sheet.has_index and len(sheet.lines) > 1 and _is_numbered(_cells(sheet, range(width))[0], 0):
        bodies.append(sheet._replace(columns=[cells[1:] for cells in sheet.columns], lines=sheet.lines[1:]))
    for body in bodies:
        if not body.has_index and _fits(level, len(body.lines), width):
            yield Candidate(_cells(body, range(width)))
    for body in bodies:
        is_indexed = width > 1 and (_is_numbered(body.columns[0], 0) or _is_numbered(body.columns[0], 1))
        if is_indexed and _fits(level, len(body.lines), width - 1):
            yield Candidate(_cells(body, range(1, width)))
        for first in (0, 1) if is_indexed else (0,):
            yield from _with_leading_states(level, body, first)
    yield Candidate(_cells(sheet, range(1 if sheet.has_index else 0, width)))


def _with_leading_states(level: Level, sheet: Sheet, first: int) -> Iterator[Candidate]:
    width = len(sheet.columns)
    for values_from in (width - len(level.actions), width - 1):
        columns = list(range(first, values_from))
        leading = [sheet.columns[column] for column in columns]
        if 0 < len(columns) <= len(level.state_fields) + 2 and all(map(_may_name_states, leading)):
            values = _cells(sheet, range(values_from, width))
            rows = values[:, 0] if values.shape[1] == 1 else values
            with suppress(InputError):
                yield Candidate(dictionary_of(_keys(sheet, columns), rows.tolist()))


def _may_name_states(cells: Any) -> bool:
    return cells.dtype == object or _is_whole(cells)


def _is_numbered(cells: Any, start: int) -> bool:
    expected = range(start, start + len(cells))
    return all(cell in (number, str(number)) for cell, number in zip(cells.tolist(), expected, strict=True))


def _fits(level: Level, rows: int, width: int) -> bool:
    """Whether so many rows and columns are a whole table, with no column for the states."""
    shapes: list[tuple[int, ...]] = [(rows, width)]
    for states, rest in ((rows, width), (width, rows)):
        if rest in (1, len(level.actions)):
            shapes.append((states,))
    return any(any(fitting(level.table_layouts(shape), shape)) for shape in shapes)
