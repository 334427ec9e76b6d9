"""The ways people write maps down, each turned into plain rows of one character a cell."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from mcterm.support import limits
from mcterm.support.text import plural, quoted
from mcterm.worlds.spec import Origin

Line = tuple[int, str]
_TITLE_LINES = 20
_LONGEST_LINE = 32 * limits.MAP_SIDE  # np.savetxt spends 25 characters on a cell
_DIGIT_AS_FLOAT = re.compile(r"(\d)([.,]0*)?([eE]\+?0+)?")
_WRAPPING = re.compile(r"\s*(```\w*|sep=.)\s*")  # Markdown's fence, and Excel's hint
_COMMENT = re.compile(r"""(\[[^\[\]\n]*\]|"[^"\n]*"|'[^'\n]*')|#[^\n]*""")  # group 1 may hold walls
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
    if re.match(r"""\s*(#[^\n]*\n\s*)?(\w+\s*[=:]\s*)?([\w.]+\()?[\[("']""", text) and not {*"[(\"'"} & {
        *known
    }:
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
    filler = re.escape("".join(mark for mark in ',;"\x1a' if mark not in known))
    lines: list[Line] = []
    for number, found in _matches(rf"^[^\n]*?[^\s{filler}][^\n]*", text, first_line):
        if "`" in known or not _WRAPPING.fullmatch(found[0]):
            lines.append((number, found[0].replace("\xa0", " ")))
        if len(lines) > limits.MAP_SIDE + _TITLE_LINES or len(found[0]) > _LONGEST_LINE:
            raise _too_large(origin, number)
    return lines


def _with_open_rows(rows: list[Line], text: str, first_line: int) -> list[Line]:
    """Where a blank is floor, a line with a whole row of blank cells is part of the map."""
    if not rows or (width := len(rows[0][1])) < 2:
        return rows
    spaces, empty_cells = f" {{{width},}}+", f'(?:[ "]*+[,;\t]){{{width - 1},}}+[ "]*+'
    blanks = _matches(f"^(?:({spaces})|{empty_cells})$", text, first_line)
    only_spaces = {number: bool(found[1]) for number, found in islice(blanks, limits.MAP_SIDE)}
    # Spreadsheets pad a table with empty rows, and nothing lies beyond an unbroken wall.
    top, bottom = rows[0][0], rows[-1][0]
    while only_spaces.get(top - 1) and len(set(rows[0][1])) > 1:
        top -= 1
    while only_spaces.get(bottom + 1) and len(set(rows[-1][1])) > 1:
        bottom += 1
    return sorted(rows + [(number, " " * width) for number in only_spaces if top <= number <= bottom])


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
        rows.append((number, _joined(cells, number, origin) if nested else found[1]))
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
        return [(number, text.translate(table)) for number, text in lines[4:]], (int(found[1]), int(found[2]))
    titles = 0
    while titles < min(len(lines) - 1, _TITLE_LINES) and _is_title(lines[titles], lines[titles + 1], known):
        titles += 1
    if titles:
        parsed.remarks.append(f"{quoted(lines[0][1].strip(' ,;'))} is a title")
        lines = lines[titles:]
    if len(lines) > 1:
        first, second = lines[0][1].strip().lower(), lines[1][1].strip()
        found = re.fullmatch(r"(dim:?\s*)?(\d{1,9})\s*[,;x\s]\s*(\d{1,9})", first)
        if found and (found[1] or not re.fullmatch(r"\S\s*[,;\s]\s*\S", second)):
            parsed.kind = "racetrack" if found[1] else None
            return lines[1:], (int(found[2]), int(found[3]))
    return lines, None


def _is_title(line: Line, following: Line, known: Collection[str]) -> bool:
    """Words, mostly of letters that are no tile. A row with a typing slip in it must not pass."""
    text = line[1].strip()
    letters = [character for character in text if character.isalnum()]
    strange = {
        character for character in letters if character not in known and character.upper() not in known
    }
    if text.lower().startswith("dim") and re.search(r"\d\D+\d", text):
        return False
    for separator in ",;\t":
        cells = [cell.strip() for cell in text.split(separator)]
        if len(cells) == following[1].count(separator) + 1 > 1 and any(len(cell) == 1 for cell in cells):
            return False  # a spreadsheet's row with a word in one of its cells
    set_apart = following[0] > line[0] + 1 or len(text) != len(following[1].strip()) or " " in text
    mostly_strange = 2 * sum(character in strange for character in letters) >= len(
        re.sub(r"[\s,;:]", "", text)
    )
    return bool(re.search(r"[^\W\d_]{2}", text)) and len(strange) >= 2 and mostly_strange and set_apart


def _cells(lines: list[Line], known: Collection[str], parsed: ParsedMap, origin: Origin) -> list[Line]:
    for separator, name in ((";", "semicolons"), (",", "commas"), ("\t", "tabs")):
        # A tab at the end of a line is padding, unless what is left is a single cell.
        inside = (text.strip() if separator == "\t" and text.strip()[1:] else text for _, text in lines)
        if separator not in known and 2 * sum(separator in text for text in inside) > len(lines):
            parsed.remarks.append(f"cells set apart by {name}")
            return _spreadsheet(lines, separator, known, parsed, origin)
    words = [text.split() for _, text in lines]
    if all(_DIGIT_AS_FLOAT.fullmatch(word) for row in words for word in row):
        words = [[word[0] for word in row] for row in words]
    single = all(len(word) == 1 for row in words for word in row)
    if " " not in known and single and any(len(row) > 1 for row in words):
        has_floor = any(word in ".Ff" or word.isdigit() for row in words for word in row)
        if has_floor or len({len(row) for row in words}) == 1:
            parsed.remarks.append("cells set apart by spaces")
            return [(number, "".join(row)) for (number, _), row in zip(lines, words, strict=True)]
    indent = min((len(text) - len(text.lstrip()) for _, text in lines), default=0)
    rows = [(number, text[indent:]) for number, text in lines]
    if " " not in known and any("." in text or "F" in text.upper() for _, text in rows):
        return [(number, text.strip()) for number, text in rows]
    # Spaces may be floor here, so those at the end of a row count as far as the map's width.
    width = max((len(text.rstrip()) for _, text in rows), default=0)
    spacious = any(" " in text.rstrip() for _, text in rows)
    return [(number, text[:width] if spacious else text.rstrip()) for number, text in rows]


def _spreadsheet(
    lines: list[Line], separator: str, known: Collection[str], parsed: ParsedMap, origin: Origin
) -> list[Line]:
    table = [
        [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
        for _, text in lines
    ]
    if _has_column_numbers(table, known):
        parsed.remarks.append("the first line numbers the columns")
        lines, table = lines[1:], [row[not table[0][0] :] for row in table[1:]]
    filled = [[index for index, cell in enumerate(row) if cell] or [0] for row in table]
    left, right = min(row[0] for row in filled), max(row[-1] for row in filled)
    table = [row[left : right + 1] for row in table]
    return [
        (number, _joined([cell or " " for cell in row], number, origin))
        for (number, _), row in zip(lines, table, strict=True)
    ]


def _has_column_numbers(table: list[list[str]], known: Collection[str]) -> bool:
    """Whether it opens with pandas's header: 0, 1, 2, …, after an empty cell if it has an index too."""
    numbers = table[0][not table[0][0] :]
    if len(table) < 2 or len(numbers) < 3 or numbers != [str(column) for column in range(len(numbers))]:
        return False
    if not table[0][0]:
        return [row[0] for row in table[1:]] == [str(row) for row in range(len(table) - 1)]
    # A true row of that spelling holds the map's one start or goal.
    return not set(numbers) <= set(known) or any(numbers[-1] in row for row in table[1:])


def _joined(cells: list[str], line: int, origin: Origin) -> str:
    cells = [cell[0] if len(cell) > 1 and _DIGIT_AS_FLOAT.fullmatch(cell) else cell for cell in cells]
    for cell in cells:
        if len(cell) != 1:
            raise origin.error(f"a cell is one character, not {quoted(cell)}.", line)
    return "".join(cells)


def _rectangle(parsed: ParsedMap, rows: list[Line], origin: Origin) -> ParsedMap:
    if len(rows) > limits.MAP_SIDE or any(len(row) > limits.MAP_SIDE for _, row in rows):
        raise _too_large(origin)
    widths = Counter(len(row) for _, row in rows)
    for number, row in rows:
        if len(row) != (usual := widths.most_common(1)[0][0]):
            raise origin.error(f"line {number} has {plural(len(row), 'cell')}, the others {usual}.")
    parsed.lines = [number for number, _ in rows]
    parsed.rows = [row for _, row in rows]
    return parsed
