"""Tables as Python prints them: arrays, lists and dictionaries, whole or an entry to a line.

The text is only split into brackets, words and numbers. Nothing in it is run.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mcterm.formats.plain_data import ELIDED, TOO_DEEP, dictionary_of
from mcterm.formats.table_names import key_parts
from mcterm.support import limits
from mcterm.support.errors import InputError

_BRACKET_OF_DATA = re.compile(r"""[\[{]\s*(?:[-−+.\d\[({'"]|nan|inf|np\.|array|True|False|None)""")
_WORD = r"""[^\s,;|:=()\[\]{}'"]+\(?|[:=()\[\]{}\n]"""
# Outside all brackets a quotation mark is CSV's, or an apostrophe in a title.
_TOKEN_OUTSIDE, _TOKEN_INSIDE = re.compile(_WORD), re.compile(r"""'[^'\n]{0,200}'|"[^"\n]{0,200}"|""" + _WORD)
_DEFAULT_FACTORY = re.compile(r"<(?:function|class|bound|built-in)\b(?:[^<>\n]|<[^<>\n]{0,80}>){0,200}>")
_ENUM_MEMBER = re.compile(r"<[\w.]{1,80}: (\d+)>")
_CONSTANTS = {"true": True, "false": False, "np.true_": True, "np.false_": False, "none": None, "null": None}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Printed(NamedTuple):
    data: Any
    title: list[str]  # the words above it, which may name its columns


@dataclass
class _Bracket:
    opener: str  # with the name before it, as in `array(`
    items: list[Any] = field(default_factory=list)
    keywords: list[Any] = field(default_factory=list)  # the values after each `name=`
    awaits_keyword: bool = False
    has_colons: bool = False

    def add(self, value: Any) -> None:
        (self.keywords if self.awaits_keyword else self.items).append(value)
        self.awaits_keyword = False

    def closed(self) -> Any:
        if self.opener == "{" and (self.has_colons or not self.items):
            if len(self.items) % 2:
                raise InputError("a dictionary in it has a key with no value.")
            return dictionary_of([_as_key(key) for key in self.items[::2]], self.items[1::2])
        if self.opener in ("[", "{"):
            return self.items
        is_call = self.opener != "("
        if is_call and self.items and (len(self.items) == 1 or isinstance(self.items[-1], list | dict)):
            return self.items[-1]  # as of array([…], dtype=…), np.int64(3) or defaultdict(None, {…})
        return tuple(self.items or self.keywords)


def looks_printed(text: str) -> bool:
    return ("[" in text or "{" in text) and _BRACKET_OF_DATA.search(text) is not None


def read_printed(text: str) -> Printed:
    """One value; rows, or a dictionary, if each line has an entry; or several values by their titles."""
    labels: list[list[Any]] = []
    titles: list[list[str]] = []
    values: list[Any] = []
    above: list[str] = []
    for line in _lines(_ENUM_MEMBER.sub(r"\1", _DEFAULT_FACTORY.sub("None", text))):
        places = [place for place, item in enumerate(line) if _is_data(item)]
        if places:
            labels.append(line[: places[-1]])
            titles.append(above or _words(labels[-1]))
            values.append(line[places[-1]])
        above = [] if places else _words(line)
    if not values:
        raise InputError("there are no rows of numbers in it.")
    if len(values) > 1 and all(any(_is_part_of_key(item) for item in label) for label in labels):
        return Printed(dictionary_of(_keys(labels), values), titles[0])
    if len(values) > 1 and not any(titles[1:]):
        return Printed(values, titles[0])
    names = [" ".join(_words(label) or title) for label, title in zip(labels, titles, strict=True)]
    if len(set(names)) < len(names):
        names = [f"{name} {place}" for place, name in enumerate(names, 1)]
    if names == [""]:
        return Printed(values[0], [])
    return Printed(dict(zip(names, values, strict=True)), titles[0])


def _is_data(item: Any) -> bool:
    if isinstance(item, tuple):
        return any(map(_is_data, item))
    return isinstance(item, list | dict)


def _words(line: list[Any]) -> list[str]:
    return [item for item in line if isinstance(item, str)]


def _is_part_of_key(item: Any) -> bool:
    return not isinstance(item, str) or bool(re.fullmatch(r"fog|[a-z]{1,5}_?\d+|True|False", item, re.I))


def _keys(labels: list[list[Any]]) -> list[Any]:
    keys = [[item for item in label if _is_part_of_key(item)] for label in labels]
    has_index = all(len(key) > 1 and key[0] == place for place, key in enumerate(keys))  # as pandas adds
    return [key_parts(key[1:] if has_index else key) for key in keys]


def _as_key(key: Any) -> Any:
    return key_parts(key) if isinstance(key, list | tuple | dict) else key


def _lines(text: str) -> list[list[Any]]:
    """The values on each line that has any. A line goes on until its brackets are closed."""
    lines: list[list[Any]] = [[]]
    brackets: list[_Bracket] = []
    position = 0
    while found := (_TOKEN_INSIDE if brackets else _TOKEN_OUTSIDE).search(text, position):
        token, position = found[0], found.end()
        if token[-1] in _CLOSERS:
            brackets.append(_Bracket(token))
            if len(brackets) > limits.TABLE_NESTING:
                raise InputError(TOO_DEEP)
        elif not brackets:
            if token == "\n":
                lines.append([])
            elif token not in ":=)]}":
                lines[-1].append(_scalar(token))
        elif token in ")]}":
            bracket = brackets.pop()
            if token != _CLOSERS[bracket.opener[-1]]:
                line = text.count("\n", 0, position) + 1
                raise InputError(f"line {line}: its brackets do not pair up.")
            (brackets[-1].add if brackets else lines[-1].append)(bracket.closed())
        else:
            _take(brackets[-1], token)
    if brackets:
        raise InputError("its brackets are never closed. Is the end of it missing?")
    return [line for line in lines if line]


def _take(bracket: _Bracket, token: str) -> None:
    if token in ("...", "…"):
        raise InputError(ELIDED)
    if token == ":":
        bracket.has_colons = True
    elif token == "=":
        del bracket.items[-1:]  # the keyword
        bracket.awaits_keyword = True
    elif token != "\n":
        bracket.add(token[1:-1] if token[0] in "'\"" else _scalar(token))


def _scalar(word: str) -> Any:
    try:
        value = float(word.replace("−", "-"))
    except ValueError:
        return _CONSTANTS.get(word.lower(), word)
    return int(value) if word.isdecimal() and len(word) < 10 else value
