"""The ways people write maps down, each turned into plain rows of one character a cell."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from mcterm.support import limits, text_tables
from mcterm.support.errors import InputError
from mcterm.support.text import plural, quoted
from mcterm.support.text_tables import Line, Row, as_whole_number, counts_from_zero
from mcterm.worlds.spec import Origin

_TITLE_LINES = 20
_LONGEST_LINE = 32 * limits.MAP_SIDE  # np.savetxt spends 25 characters on a cell
_COMMENT = re.compile(r"""(\[[^\[\]\n]*\]|"[^"\n]*"|'[^'\n]*')|#[^\n]*""")  # group 1 may hold walls
_PYTHON_OPENING = re.compile(r"""\s*(#[^\n]*\n\s*)?(\w+\s*[=:]\s*)?([\w.]+\()?[\[("']""")
_MOVING_AI = {"@": "#", "O": "#", "T": "#", "W": "#", "G": ".", "S": "."}


@dataclass
class ParsedMap:
    rows: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # what was assumed, for the user to check
    kind: str | None = None  # where the notation itself says


def read(text: str, first_line: int, known: Collection[str], origin: Origin) -> ParsedMap:
    """`known` holds every character that may be a tile."""
    parsed = ParsedMap()
    if _PYTHON_OPENING.match(text) and not any(bracket in known for bracket in "[(\"'"):
        listed = _python_rows(text, first_line, origin)
        if listed:
            parsed.remarks.append("a Python list")
            return _rectangle(parsed, listed, origin)
    lines = _filled_lines(text, first_line, known, origin)
    lines, size = _without_preamble(lines, known, parsed)
    rows = _cells(lines, known, parsed, origin)
    if " " in known or any(" " in row for _, row in rows):
        rows = _with_open_rows(rows, text, first_line)
    _rectangle(parsed, rows, origin)
    found = (len(parsed.rows), len(parsed.rows[0]) if parsed.rows else 0)
    if size and size != found and size[::-1] != found:
        raise origin.error("it says it is {}×{}, but the map is {}×{}.".format(*size, *found))
    return parsed


def _too_large(origin: Origin, line: int | None = None) -> Exception:
    return origin.error(f"the map is larger than the limit of {limits.MAP_SIDE:,}×{limits.MAP_SIDE:,}.", line)


def _matches(pattern: str, text: str, first_line: int) -> Iterator[tuple[int, re.Match[str]]]:
    """Each with the number of the line that it begins on."""
    number, position = first_line, 0
    for found in re.finditer(pattern, text, re.MULTILINE):
        number += text.count("\n", position, found.start())
        position = found.start()
        yield number, found


def _filled_lines(text: str, first_line: int, known: Collection[str], origin: Origin) -> list[Line]:
    lines: list[Line] = []
    for line in text_tables.filled_lines(text, first_line, meaningful=known):
        lines.append(line)
        if len(lines) > limits.MAP_SIDE + _TITLE_LINES or len(line.text) > _LONGEST_LINE:
            raise _too_large(origin, line.number)
    return lines


def _with_open_rows(rows: list[Line], text: str, first_line: int) -> list[Line]:
    """Where a blank is floor, a line with a whole row of blank cells is part of the map."""
    if not rows or (width := len(rows[0].text)) < 2:
        return rows
    spaces, empty_cells = f" {{{width},}}+", f'(?:[ "]*+[,;\t]){{{width - 1},}}+[ "]*+'
    blanks = _matches(f"^(?:({spaces})|{empty_cells})$", text, first_line)
    only_spaces = {number: bool(found[1]) for number, found in islice(blanks, limits.MAP_SIDE)}
    # Spreadsheets pad a table with empty rows, and nothing lies beyond an unbroken wall.
    top, bottom = rows[0].number, rows[-1].number
    while only_spaces.get(top - 1) and len(set(rows[0].text)) > 1:
        top -= 1
    while only_spaces.get(bottom + 1) and len(set(rows[-1].text)) > 1:
        bottom += 1
    return sorted(rows + [Line(number, " " * width) for number in only_spaces if top <= number <= bottom])


def _python_rows(text: str, first_line: int, origin: Origin) -> list[Line]:
    """Rows given as quoted strings, or as inner lists of cells. Nothing is evaluated."""
    if "[" not in text and "(" not in text and re.search(r"""(["']).?\1""", text):
        return []  # a spreadsheet that quotes its cells
    text = _COMMENT.sub(r"\1", text)
    nested = re.search(r"[\[(]\s*\[", text)
    rows: list[Line] = []
    for number, found in _matches(
        r"\[([^\[\]]*)\]" if nested else r"""["']([^"'\n]*)["']""", text, first_line
    ):
        if len(rows) == limits.MAP_SIDE or len(found[1]) > _LONGEST_LINE:
            raise _too_large(origin, number)
        cells = [a or b for a, b in re.findall(r"""["']([^"']+)["']|([^\s,]+)""", found[1])]
        rows.append(Line(number, _joined(cells, number, origin) if nested else found[1]))
    return rows


def _without_preamble(
    lines: list[Line], known: Collection[str], parsed: ParsedMap
) -> tuple[list[Line], tuple[int, int] | None]:
    """Drop a title and a stated size from the top."""
    top = "\n".join(text.strip().lower() for _, text in lines[:4])
    if found := re.fullmatch(
        r"type \w+\n(?:height|width)\s+(\d{1,9})\n(?:height|width)\s+(\d{1,9})\nmap", top
    ):
        parsed.remarks.append(
            "MovingAI notation, with four moves, not eight, and places as row,column, not x,y"
        )
        table = {ord(symbol): tile for symbol, tile in _MOVING_AI.items()}
        return [Line(number, text.translate(table)) for number, text in lines[4:]], (
            int(found[1]),
            int(found[2]),
        )
    titles = 0
    while titles < min(len(lines) - 1, _TITLE_LINES) and _is_title(lines[titles], lines[titles + 1], known):
        titles += 1
    if titles:
        parsed.remarks.append(f"{quoted(lines[0].text.strip(' ,;'))} is a title")
        lines = lines[titles:]
    if len(lines) > 1:
        first, second = lines[0].text.strip().lower(), lines[1].text.strip()
        found = re.fullmatch(r"(dim:?\s*)?(\d{1,9})\s*[,;x\s]\s*(\d{1,9})", first)
        if found and (found[1] or not re.fullmatch(r"\S\s*[,;\s]\s*\S", second)):
            parsed.kind = "racetrack" if found[1] else None
            return lines[1:], (int(found[2]), int(found[3]))
    return lines, None


def _is_title(line: Line, following: Line, known: Collection[str]) -> bool:
    """Words, mostly of letters that are no tile. A row with a typing slip in it must not pass."""
    text = line.text.strip()
    letters = [character for character in text if character.isalnum()]
    strange = {
        character for character in letters if character not in known and character.upper() not in known
    }
    if text.lower().startswith("dim") and re.search(r"\d\D+\d", text):
        return False
    for separator in ",;\t":
        cells = [cell.strip() for cell in text.split(separator)]
        if len(cells) == following.text.count(separator) + 1 > 1 and any(len(cell) == 1 for cell in cells):
            return False  # a spreadsheet's row with a word in one of its cells
    set_apart = following.number > line.number + 1 or len(text) != len(following.text.strip()) or " " in text
    mostly_strange = 2 * sum(character in strange for character in letters) >= len(
        re.sub(r"[\s,;:]", "", text)
    )
    return bool(re.search(r"[^\W\d_]{2}", text)) and len(strange) >= 2 and mostly_strange and set_apart


def _cells(lines: list[Line], known: Collection[str], parsed: ParsedMap, origin: Origin) -> list[Line]:
    if separator := text_tables.separator_of(lines, meaningful={*known, "|"}):  # a bar is drawn as a wall
        parsed.remarks.append(f"cells set apart by {text_tables.SEPARATORS[separator]}")
        return _spreadsheet(lines, separator, known, parsed, origin)
    words = [row.cells for row in text_tables.split_rows(lines, None)]
    digits = [[as_whole_number(word) for word in row] for row in words]
    if all(len(word) == 1 and word.isdigit() for row in digits for word in row):
        words = digits
    single = all(len(word) == 1 for row in words for word in row)
    if " " not in known and single and any(len(row) > 1 for row in words):
        has_floor = any(word in ".Ff" or word.isdigit() for row in words for word in row)
        if has_floor or len({len(row) for row in words}) == 1:
            parsed.remarks.append("cells set apart by spaces")
            return [Line(number, "".join(row)) for (number, _), row in zip(lines, words, strict=True)]
    indent = min((len(text) - len(text.lstrip()) for _, text in lines), default=0)
    rows = [Line(number, text[indent:]) for number, text in lines]
    if " " not in known and any("." in text or "F" in text.upper() for _, text in rows):
        return [Line(number, text.strip()) for number, text in rows]
    # Spaces may be floor here, so those at the end of a row count as far as the map's width.
    width = max((len(text.rstrip()) for _, text in rows), default=0)
    spacious = any(" " in text.rstrip() for _, text in rows)
    return [Line(number, text[:width] if spacious else text.rstrip()) for number, text in rows]


def _spreadsheet(
    lines: list[Line], separator: str, known: Collection[str], parsed: ParsedMap, origin: Origin
) -> list[Line]:
    try:
        rows = text_tables.split_rows(lines, separator)
    except InputError as error:
        raise origin.error(str(error)) from None
    if (unnumbered := _without_pandas_numbers(rows, known)) is not None:
        parsed.remarks.append("the first line numbers the columns")
        rows = unnumbered
    filled = [[index for index, cell in enumerate(row.cells) if cell] or [0] for row in rows]
    left, right = min(indexes[0] for indexes in filled), max(indexes[-1] for indexes in filled)
    return [
        Line(row.line, _joined([cell or " " for cell in row.cells[left : right + 1]], row.line, origin))
        for row in rows
    ]


def _without_pandas_numbers(rows: list[Row], known: Collection[str]) -> list[Row] | None:
    """None unless it opens with pandas's header: 0, 1, 2, …, after an empty cell if it has an index too."""
    header, body = rows[0].cells, rows[1:]
    has_index = not header[0]
    numbers = header[1:] if has_index else header
    if not body or len(numbers) < 3 or not counts_from_zero(numbers):
        return None
    if has_index:
        numbered = counts_from_zero([row.cells[0] for row in body])
        return [Row(row.line, row.cells[1:]) for row in body] if numbered else None
    # A true row of that spelling holds the map's one start or goal.
    is_header = not set(numbers) <= set(known) or any(numbers[-1] in row.cells for row in body)
    return body if is_header else None


def _joined(cells: list[str], line: int, origin: Origin) -> str:
    for cell in cells:
        if len(as_whole_number(cell)) != 1:
            raise origin.error(f"a cell is one character, not {quoted(cell)}.", line)
    return "".join(map(as_whole_number, cells))


def _rectangle(parsed: ParsedMap, rows: list[Line], origin: Origin) -> ParsedMap:
    if len(rows) > limits.MAP_SIDE or any(len(row) > limits.MAP_SIDE for _, row in rows):
        raise _too_large(origin)
    widths = Counter(len(row) for _, row in rows)
    for number, row in rows:
        usual = widths.most_common(1)[0][0]
        if len(row) != usual:
            raise origin.error(f"line {number} has {plural(len(row), 'cell')}, the others {usual}.")
    parsed.lines = [number for number, _ in rows]
    parsed.rows = [row for _, row in rows]
    return parsed
