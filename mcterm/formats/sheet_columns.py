"""Splitting a table of text into its header and its columns."""

import io
import re
from collections import Counter
from math import nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcterm.formats.plain_data import ELIDED
from mcterm.formats.table_names import action_names
from mcterm.support.arrays import Floats
from mcterm.support.errors import InputError
from mcterm.support.text import plural, quoted
from mcterm.support.text_tables import (
    LINES_TO_JUDGE_BY,
    Line,
    Row,
    counts_from_zero,
    filled_lines,
    separator_of,
    split_rows,
)
from mcterm.worlds.level import FOG, Level

_NUMBER = re.compile(r"[-+−]?([\d.,]*\d[.,]?(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
_NOTHING = ("", "null", "none", "na")
_SPACED_DECIMAL_COMMAS = re.compile(r"\s*\S*[^\s,](\s+\S*[^\s,])+\s*")
_TUPLE = re.compile(r"\((?:[^()\n]|\([^()\n]{0,80}\)){1,120}\)")
_RULED_LINE = re.compile(r"(?=.*(?:---|===))[-=+|: ]+\s*")
_LABELLED = re.compile(r"""([^\t;"]{1,80})(?:[:=]|->|=>) +(?=\S)""")
_CHARACTERS_OF_A_SAMPLE = 2**18  # the rest of a longer file is left to NumPy's reader


class Sheet(NamedTuple):
    above: list[Row]  # the last lines before the body, any of which may be its header
    columns: list[NDArray[Any]]  # of floats if every cell is a number or empty, and otherwise of text
    lines: list[int] | range  # each row's place in the file
    has_index: bool = False  # a first column that a numbered header leaves unnamed

    def numbers(self, column: int) -> Floats:
        cells = self.columns[column]
        if cells.dtype != object:
            return cells
        numbers = []
        for line, cell in zip(self.lines, cells, strict=True):
            try:
                numbers.append(cell_number(cell))
            except ValueError:
                raise InputError(f"line {line}: {quoted(cell)} is not a number.") from None
        return np.array(numbers)

    def refuse_words_among_numbers(self) -> None:
        """One character may stay, as the mark of a wall or a hole on a map."""
        for column, cells in enumerate(self.columns):
            if cells.dtype != object or FOG in cells:
                continue
            words = [cell for cell in cells if cell.lower() not in _NOTHING and not _NUMBER.fullmatch(cell)]
            if 2 * len(words) < len(cells) and words and all(len(word) > 1 for word in words):
                self.numbers(column)


def rows_of(text: str) -> tuple[list[Row], str | None]:
    """Without comments, and without columns that are empty throughout. Also what set the cells apart."""
    lines = list(filled_lines(_TUPLE.sub(_as_one_cell, text)))
    if re.search(r"\d", text):  # in a map of arrows, # is a wall
        # NumPy writes its header as a comment on the first line.
        lines = [line for line in lines if line.number == 1 or not line.text.startswith("#")]
        lines[:1] = [Line(line.number, line.text.lstrip("# ")) for line in lines[:1]]
    lines = [line for line in lines if not _RULED_LINE.fullmatch(line.text)]
    sample = lines[-LINES_TO_JUDGE_BY:]
    if 2 * sum(bool(_LABELLED.match(line.text)) for line in sample) > len(sample):
        return [row for row in map(_labelled_row, lines) if row.cells], ":"
    separator = separator_of(lines)
    if separator == "," and all(_SPACED_DECIMAL_COMMAS.fullmatch(line.text[:1000]) for line in sample):
        separator = None
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    if any(len(cells) == width and all(cells) for _, cells in rows):
        return rows, separator
    used = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    if len(used) < width:
        rows = [Row(line, [cells[column] for column in used if column < len(cells)]) for line, cells in rows]
    return rows, separator


def _labelled_row(line: Line) -> Row:
    """From what a loop prints, such as `State 3, action 1: 0.25`. The label is one cell."""
    found = _LABELLED.match(line.text)
    label, rest = ([found[1]], line.text[found.end() :]) if found else ([], line.text)
    return Row(line.number, label + re.findall(r"[^\s,;|]+", rest))


def _as_one_cell(found: re.Match[str]) -> str:
    """Keeps a state such as (4, 1, 0) whole, whatever sets the cells apart."""
    return re.sub(r",\s*", "/", found[0])


def sheet_of(level: Level, rows: list[Row]) -> Sheet:
    first = _first_row_of_data(level, rows)
    above, body = rows[max(first - 2, 0) : first], rows[first:]  # units may come between header and body
    if above:
        body = [row for row in body if row.cells != above[-1].cells]  # a header may repeat
    if not body:
        raise InputError("there are no rows of numbers in it.")
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    has_index = len(body) > 1 and _is_header_beside_an_index(level, body[0].cells, width)
    if has_index:
        body = body[1:]
    for line, cells in body:
        if "..." in cells or "…" in cells:
            raise InputError(ELIDED)
        if len(cells) != width:
            raise InputError(f"line {line} has {plural(len(cells), 'cell')}, the others {width}.")
    columns = [_as_column(cells) for cells in zip(*(row.cells for row in body), strict=True)]
    return Sheet(above, columns, [row.line for row in body], has_index)


def long_sheet(level: Level, text: str) -> Sheet | None:
    """The same as `sheet_of`, several times faster. None unless the text is long and its lines regular."""
    if len(text) <= _CHARACTERS_OF_A_SAMPLE:
        return None
    try:
        rows, separator = rows_of(text[: text.rfind("\n", 0, _CHARACTERS_OF_A_SAMPLE) + 1])
        sample = sheet_of(level, rows)
        # NumPy takes no empty cell for a number.
        cells = zip(rows[-1].cells, sample.columns, strict=True)
        kinds = [column.dtype if cell else object for cell, column in cells]
        skipped = sample.lines[0] - 1
        table = np.loadtxt(
            io.BytesIO(text.encode()),
            np.dtype([("", kind) for kind in kinds]),
            comments=None,
            delimiter=separator,
            skiprows=skipped,
            encoding="utf-8",
            quotechar='"',
        )
    except ValueError:
        return None
    if skipped + len(table) != text.count("\n", 0, -1) + 1:  # so that each row's line is known
        return None
    columns = [table[name] for name in table.dtype.names or ()]
    return sample._replace(columns=columns, lines=range(skipped + 1, skipped + 1 + len(table)))


def _first_row_of_data(level: Level, rows: list[Row]) -> int:
    """Judged by the last rows, which are clear of any title."""
    sample = [row.cells for row in rows[-LINES_TO_JUDGE_BY:]]
    tally = Counter(place for cells in sample for place, cell in enumerate(cells) if _NUMBER.fullmatch(cell))
    numeric = [place for place, count in tally.items() if 2 * count >= min(len(sample), max(tally.values()))]

    def is_data(cells: list[str]) -> bool:
        numbers, filled = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells), sum(map(bool, cells))
        if not numeric:
            return bool(action_names(level, cells)) or (filled > 1 and all(len(cell) < 2 for cell in cells))
        if numbers >= 2 and 2 * numbers >= filled:
            return True
        expected = [cells[place] for place in numeric if place < len(cells)]
        is_whole = len(expected) == len(numeric)
        return is_whole and numbers > 0 and all(not cell or _NUMBER.fullmatch(cell) for cell in expected)

    return next((place for place, row in enumerate(rows) if is_data(row.cells)), len(rows))


def _is_header_beside_an_index(level: Level, cells: list[str], width: int) -> bool:
    """Whether a first row is pandas's 0, 1, 2, …, with an empty corner or a word over the index."""
    if len(cells) != width:
        return len(cells) == width - 1 and counts_from_zero(cells)
    names = [cell for cell in cells if not re.search(r"\d", cell)]
    numbered = cells[len(names) :]
    return bool(names and numbered) and counts_from_zero(numbered) and not action_names(level, names)


def _as_column(cells: Any) -> NDArray[Any]:
    try:
        return np.array(list(map(float, cells)))
    except ValueError:
        pass
    try:
        return np.array(list(map(cell_number, cells)))
    except ValueError:
        return np.array(cells, object)


def cell_number(cell: str) -> float:
    if cell.lower() in _NOTHING:
        return nan
    # A lone comma is a decimal mark here: had it set cells apart, this would not be one cell.
    return float(cell.replace("−", "-").replace(",", "."))
