"""Whether a table's entries are Q values, a policy or state values, and which of them are filled in."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcterm.analysis.table import Holds
from mcterm.formats.sheet_columns import cell_number
from mcterm.formats.table_names import action_names
from mcterm.learning.policies import are_probabilities
from mcterm.support.arrays import Bools, Floats, row_max
from mcterm.support.errors import InputError
from mcterm.support.text import quoted
from mcterm.worlds.level import Level

_NO_ACTION = ("", "-", ".", "·", "?", "none", "nan", "-1", "-1.0")


class Meaning(NamedTuple):
    holds: Holds
    title: str
    numbers: Floats  # [entry, action], a policy's as weights; one column for state values
    filled: Bools  # the entries that hold more than what a table starts with
    given: Bools  # those that are not marked as missing
    zero_is_action: bool = False  # so an entry that is not filled may still be meant
    names_actions: bool = False  # so its columns are in the level's order
    unknown_words: dict[int, str] | None = None  # by entry; harmless where no agent acts, as H in a hole
    doubt: str = ""


def meaning_of(level: Level, cells: NDArray[Any], holds: Holds | None) -> Meaning:
    """`holds` is what the user or the file says, if either does."""
    if cells.ndim == 2:
        return _for_each_action(_numbers(cells), holds)
    if holds is Holds.Q:
        raise InputError(f"Q needs {len(level.actions)} numbers for each state, and it has one.")
    if cells.dtype == object:
        words = ["" if cell is None else str(cell).strip() for cell in cells.tolist()]
        if holds is not Holds.VALUES and _name_actions(level, words):
            return _policy_in_words(level, words)
        cells = _numbers(cells, marks_allowed=True)
    count, given = len(level.actions), ~np.isnan(cells)
    used = set(np.unique(cells[given]).tolist())
    are_actions = used <= set(range(-1, count))
    if holds is Holds.VALUES or (holds is None and not are_actions and not used <= set(range(count + 1))):
        values = np.nan_to_num(cells)
        return Meaning(Holds.VALUES, "state values", values[:, None], values != 0, given)
    if not are_actions:
        wrong = next(value for value in sorted(used) if value not in range(-1, count))
        raise InputError(
            f"it has the action {wrong:g}, and actions count from 0 to {count - 1}. "
            "If these are state values, add --holds values."
        )
    given &= cells != -1
    doubt = ""
    if used <= {0}:
        doubt = "Every entry in it is 0, which was taken as an action: it may never have been filled in."
    elif holds is None and count > 2 and (used <= {0, 1} or used <= {-1, 0}):
        doubt = "Its entries were taken as actions. If they are state values, add --holds values."
    weights = (cells[:, None] == np.arange(count)).astype(float)
    zero_is_blank = bool(given.all())  # or else it has a mark of its own for a blank
    filled = cells != 0 if zero_is_blank else given
    return Meaning(
        Holds.POLICY, "a policy of action numbers", weights, filled, given, zero_is_blank, doubt=doubt
    )


def _for_each_action(numbers: Floats, holds: Holds | None) -> Meaning:
    if holds is Holds.VALUES:
        raise InputError("state values are one number for each state, and it has one for each action.")
    known = np.nan_to_num(numbers, posinf=np.finfo(float).max)
    filled, has_any = row_max(known) != -row_max(-known), np.asarray(known.any(axis=1))
    if holds is not Holds.Q and are_probabilities(known):
        # A Q that is nearly all zeros may have a row or two that sum to 1 by chance.
        if holds is Holds.POLICY or 4 * has_any.sum() >= len(known):
            return Meaning(Holds.POLICY, "a policy of probabilities", known, filled, has_any)
    elif holds is Holds.POLICY:
        if not np.isin(known, (0, 1)).all():
            raise InputError("its rows do not sum to 1, so they are not a policy's probabilities.")
        return Meaning(Holds.POLICY, "a policy, with 1 for its actions", known, filled, has_any)
    return Meaning(Holds.Q, "Q values", numbers, filled, np.ones(len(numbers), bool))


def _numbers(cells: NDArray[Any], marks_allowed: bool = False) -> Floats:
    """With `marks_allowed`, one character that is no number, as # is on a map, is a missing value."""
    if cells.dtype != object:
        return cells
    numbers = []
    for cell in cells.ravel().tolist():
        try:
            numbers.append(cell_number(str(cell)))
        except ValueError:
            if not (marks_allowed and len(cell) == 1):
                raise InputError(f"{quoted(cell)} is not a number.") from None
            numbers.append(np.nan)
    return np.reshape(numbers, cells.shape)


def _name_actions(level: Level, words: list[str]) -> bool:
    """Whether they are more than numbers, with marks for walls and the like."""
    numbers = 0
    for word in words:
        with suppress(ValueError):
            numbers += np.isfinite(cell_number(word))
    spelled = [word for word in action_names(level, set(words)) if not word.isdecimal()]
    return not numbers or sum(word in spelled for word in words) > numbers / 4


def _policy_in_words(level: Level, words: list[str]) -> Meaning:
    """An entry may give several actions, as `left/up` and `←↑` do."""
    whole = action_names(level, set(words))
    parts = {word: [word] if word in whole else _parts(word) for word in set(words)}
    names = action_names(level, {part for each in parts.values() for part in each})
    weights, unknown = np.zeros((len(words), len(level.actions))), {}
    for entry, word in enumerate(words):
        if parts[word] and all(part in names for part in parts[word]):
            weights[entry, [level.actions.index(names[part]) for part in parts[word]]] = 1
        elif word.lower() not in _NO_ACTION:
            unknown[entry] = word
    given = np.asarray(weights.any(axis=1))
    return Meaning(Holds.POLICY, "a policy of named actions", weights, given, given, False, True, unknown)


def _parts(word: str) -> list[str]:
    if re.fullmatch(r"[←-↙^>v<]+|[UDLR]+", word):
        return list(word)
    return re.findall(r"[^/,|\s]+", word)
