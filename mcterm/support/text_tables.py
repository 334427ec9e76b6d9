"""Tables of text, as spreadsheets, pandas and NumPy write them. Maps and Q tables are both read here."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mcterm.support.errors import InputError

SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas"}  # a comma may be a decimal mark
_PADDING = ',;"\x1a'  # what an empty row of a spreadsheet consists of
_WRAPPING = re.compile(r"\s*(```\w*|sep=.)\s*")  # Markdown's fence, and Excel's hint
_WHOLE_NUMBER = re.compile(r"(-?\d+)([.,]0*)?([eE]\+?0+)?")
LINES_TO_JUDGE_BY = 50


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    cells: list[str]


def filled_lines(text: str, first_line: int = 1, meaningful: Collection[str] = ()) -> Iterator[Line]:
    """The lines that hold anything. `meaningful` characters count as content, whatever they usually are."""
    padding = " \t" + "".join(mark for mark in _PADDING if mark not in meaningful)
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), first_line):
        content = line.strip(padding).strip()
        is_wrapping = content.startswith(("```", "sep=")) and _WRAPPING.fullmatch(line)
        if content and (not is_wrapping or "`" in meaningful):
            yield Line(number, line)


def separator_of(lines: Sequence[Line], meaningful: Collection[str] = ()) -> str | None:
    """The mark that sets cells apart in most of the last lines, which are clear of any title."""
    sample = [re.sub(r'"[^"]*"', "x", line.text) for line in lines[-LINES_TO_JUDGE_BY:]]
    # A tab is padding after a comma, and at the end of a line unless what is left is a single cell.
    sample = [re.sub(r",\t+", ",", text.strip()) if len(text.strip()) > 1 else text for text in sample]
    for mark in SEPARATORS:
        if mark not in meaningful and 2 * sum(mark in text for text in sample) > len(sample):
            return mark
    return None


def split_rows(lines: Sequence[Line], separator: str | None) -> list[Row]:
    """With no separator, cells are set apart by white space."""
    texts = (line.text for line in lines)
    table: Iterable[list[str]] = map(str.split, texts)
    if separator:
        table = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    try:
        return [
            Row(line.number, list(map(str.strip, cells))) for line, cells in zip(lines, table, strict=True)
        ]
    except (csv.Error, ValueError):
        raise InputError("its quotation marks do not pair up.") from None


@lru_cache(4096)
def as_whole_number(cell: str) -> str:
    """`3` for `3.0`, `3,0` or `3.0e+00`. Any other cell is returned as it is."""
    found = _WHOLE_NUMBER.fullmatch(cell)
    return found[1] if found else cell


def counts_from_zero(cells: Sequence[str]) -> bool:
    """Whether they read 0, 1, 2, …, as the header and the index that pandas adds do."""
    return list(cells) == [str(index) for index in range(len(cells))]
