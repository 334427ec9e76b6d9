"""Actions and states, however a script or a spreadsheet spelled them."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np

from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.text import quoted
from mcterm.worlds.board import ARROWS
from mcterm.worlds.level import FOG, Level

Key = tuple[int | str, ...]

_ALIASES = {"stand": "stick", "stay": "stick", "twist": "hit"}
_ALIASES |= {"north": "up", "east": "right", "south": "down", "west": "left"}
_ALIASES |= {arrow: name for name, arrow in ARROWS.items()}
for _arrows in ("^>v<", "⬆➡⬇⬅", "▲▶▼◀"):
    _ALIASES |= zip(_arrows, ("up", "right", "down", "left"), strict=True)
INITIALS = (
    {"u": "up", "r": "right", "d": "down", "l": "left"},
    {"n": "up", "e": "right", "s": "down", "w": "left"},
    {"s": "stick", "h": "hit"},
)
_KEY_PARTS = re.compile(r"(?:(?<!\d)-)?\d{1,9}(?:\.\d*)?|[a-z]+(?:-[a-z]+)*|[←-↙]")
_NUMPY_WRAPPING = re.compile(r"np\.\w+?(?=\()|np\.")
_FILLER = {"state", "s", "q", "v", "action", "row", "col", "column", "cell"}
_FILLER |= {"player", "sum", "dealer", "card", "usable", "ace"}
_TRUTH = {"true": 1, "false": 0, "yes": 1, "no": 0}


@lru_cache(1024)
def action_name(text: str) -> str:
    """From `Up`, `Q(up)`, `action_up`, `up (0)` or `↑`."""
    name = re.sub(r"(?<=\w)\s?\(\d+\)$", "", text.strip().lower()[:100])
    name = re.sub(r"[\s_()\[\]]+", "-", name.replace("\ufe0f", ""))
    name = re.sub(r"^(q|action)-(?=.)", "", name).removesuffix("-")
    return _ALIASES.get(name, name)


def action_names(level: Level, words: Collection[str]) -> dict[str, str]:
    """The action that each word stands for, if any. Initials are taken from the set that explains most."""
    names = {word: action_name(word) for word in words}
    usable = [initials for initials in INITIALS if set(initials.values()) <= set(level.actions)]
    initials = max(usable, key=lambda each: len(each.keys() & set(names.values())), default={})
    if sum(name in level.actions for name in set(names.values())) > len(
        initials.keys() & set(names.values())
    ):
        initials = {}  # among arrows, S is the start and not south
    spelled = {word: initials.get(name, name) for word, name in names.items()}
    return {word: name for word, name in spelled.items() if name in level.actions}


def names_every_action(level: Level, words: Collection[Any]) -> bool:
    """Whether they are the level's actions, each once, in any order."""
    if len(words) != len(level.actions):
        return False
    return sorted(action_names(level, list(map(str, words))).values()) == sorted(level.actions)


def not_an_action(level: Level, word: str, place: str = "") -> str:
    return f"{quoted(word)}{place} is not an action here. {nearest(action_name(word), level.actions)}"


def action_columns(level: Level, words: Collection[str]) -> tuple[dict[str, int], bool]:
    """The column of each action's name or number, and whether they are names, whose order is the level's."""
    numbers = {str(column): column for column in range(len(level.actions))}
    if all(action_name(word) in numbers for word in words):
        return {word: numbers[action_name(word)] for word in words}, False
    names = action_names(level, words)
    for word in sorted(words, key=lambda word: word in numbers):
        if word not in names:
            raise InputError(not_an_action(level, word))
    return {word: level.actions.index(name) for word, name in names.items()}, True


def action_order(level: Level, actions: Any) -> list[str]:
    """All of the level's actions, in the order of a list or of text such as `left,down,right,up`."""
    if isinstance(actions, str):
        actions = actions.split(",")
    typed = [str(word) for word in (actions if isinstance(actions, list | tuple) else [actions])]
    names = action_names(level, typed)
    for word in typed:
        if word not in names:
            raise SettingError("actions", not_an_action(level, word))
    order = [names[word] for word in typed]
    if sorted(order) != sorted(level.actions):
        raise SettingError("actions", f"name each of {', '.join(level.actions)} once.")
    return order


def key_parts(key: Any, depth: int = 0) -> Key:
    """The whole numbers and words in a key such as `((4, 1, False), "hit")` or `"State 3:"`."""
    if type(key) is tuple and all(type(part) is int for part in key):
        return key
    if isinstance(key, np.ndarray | np.generic):
        key = key.tolist()
    if isinstance(key, str):
        return _parts_of_text(key)
    if isinstance(key, int) or (isinstance(key, float) and key.is_integer()):
        return (int(key),)
    if isinstance(key, list | tuple) and depth < limits.TABLE_NESTING:
        parts = tuple(part for item in key for part in key_parts(item, depth + 1))
        return (FOG,) if set(parts) == {FOG} else parts
    raise InputError(f"{quoted(key)} is not the name of a state.")


def _parts_of_text(text: str) -> Key:
    if text.isascii() and text.isdecimal() and len(text) < 10:
        return (int(text),)
    parts: list[int | str] = []
    for word in _KEY_PARTS.findall(_NUMPY_WRAPPING.sub("", text.lower().replace("−", "-"))):
        if word[-1] in "0123456789.":
            parts.append(int(float(word)) if float(word).is_integer() else word)
        else:
            parts.append(_TRUTH.get(word, word))
    return tuple(part for part in parts if part not in _FILLER)
