"""What a table's header calls its columns."""

from itertools import product

from mcterm.formats.table_names import INITIALS, action_name
from mcterm.support.errors import InputError
from mcterm.worlds.level import Level

_SYNONYMS = {
    "row": ("r",),
    "column": ("c", "col"),
    "action": ("best-action", "optimal-action", "greedy-action", "policy", "variable"),
    "q": ("qvalue", "value", "values"),
    "probability": ("prob", "pi"),
    "down": ("v",),
}


def column_names(level: Level, cells: list[str]) -> list[str]:
    """In lower case, and with our own word in place of any other for the same thing."""
    heads = ["v" if cell.lower() == "v" else action_name(cell) for cell in cells]
    if {"x", "y"} <= set(heads) and not {"row", "column"} <= set(heads):
        raise InputError("x and y can each mean the row or the column. Name those columns row and column.")
    count = len(level.actions)
    for initials, start in product(INITIALS, reversed(range(len(heads)))):
        letters = heads[start : start + count]
        if sorted(letters) == sorted(initials) and set(initials.values()) == set(level.actions):
            heads[start : start + count] = [initials[letter] for letter in letters]
    for name, synonyms in _SYNONYMS.items():
        needs = {"q": "action", "down": "up"}.get(name)  # alone, `value` and `v` are a state's value
        found = [word for word in synonyms if word in heads]
        if found and name not in heads and (needs is None or needs in heads):
            heads[heads.index(found[0])] = name
    return heads


def state_columns(level: Level, heads: list[str], values_from: int) -> tuple[list[int], bool]:
    """Those with names for a state's parts, or else the ones before the values; and which of the two."""
    own = [name.replace("_", "-") for name in level.state_fields]
    for names in (own, ["state"], ["row", "column"]):
        if set(names) <= set(heads):
            return [heads.index(name) for name in names], len(names) > 1
    # A head such as "Dealer card" has a word of the part's name.
    words = [set(head.split("-")) for head in heads]
    like = [[column for column, each in enumerate(words) if each & set(name.split("-"))] for name in own]
    if len(own) > 1 and all(len(columns) == 1 for columns in like) and len({*map(tuple, like)}) == len(own):
        return [column for (column,) in like], True
    named = [column for column in range(values_from) if heads[column]]  # an index column has no name
    return named or list(range(values_from)), False
