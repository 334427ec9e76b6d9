"""Reading a Q table made elsewhere, and lining it up with a level's states and actions."""

import gc
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mcterm.formats import q_sheets
from mcterm.learning.settings import parse
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, best_of
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.files import as_path, read_text
from mcterm.support.text import plural, quoted
from mcterm.worlds.level import Level

_WORDS = re.compile(r"-?\d{1,9}|[a-z][a-z-]*")
_NUMPY_WRAPPING = re.compile(r"np\.\w+?(?=\()|np\.")


class QTable(NamedTuple):
    q: Floats  # in the level's own order, with −∞ for illegal actions
    order: list[str]  # the actions, as the table's columns were read
    named: bool  # whether that order was given, as against assumed
    notes: list[str]
    run: q_sheets.Run  # what mcterm's own export says of the run that it came from
    greedy: Bools | None = None  # in such an export, the actions of the run's policy


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large table is millions of small lists, and searching them for cycles doubles the time to read it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_q(level: Level, table: Any, actions: Any = None) -> QTable:
    """From a path, an array, or a mapping from states to their actions' values."""
    order = None if actions is None else _order(level, actions)
    if not isinstance(table, str | Path):
        return _aligned(level, table, order)
    path = as_path(table)
    if path.suffix.lower() in (".pkl", ".pickle", ".npz", ".xlsx", ".xls", ".pt"):
        raise InputError(f"{path}: a table is read from .npy, .csv or .json, and never by pickle.")
    text = "" if path.suffix.lower() == ".npy" else read_text(path, limits.TABLE_FILE_BYTES)
    try:
        if path.suffix.lower() == ".npy":
            sheet = q_sheets.Sheet(_read_npy(path))
        elif path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{")):
            sheet = _read_json(text)
        else:
            sheet = q_sheets.read_sheet(text, level)
        if sheet.order is not None:
            own_order = _order(level, sheet.order)
            if order and order != own_order:
                raise InputError(
                    f"it names its actions as {', '.join(own_order)}, which --actions contradicts."
                )
            order = own_order
        read = _aligned(level, sheet.q, order)._replace(run=_checked(sheet.run))
        if sheet.run.predicts and sheet.greedy is not None:
            return read._replace(greedy=best_of(_aligned(level, sheet.greedy, order).q))
        return read
    except InputError as error:
        raise InputError(f"{path}: {error.problem if isinstance(error, SettingError) else error}") from None


def _checked(run: q_sheets.Run) -> q_sheets.Run:
    if run.gamma is None:
        return run
    try:
        return run._replace(gamma=parse("gamma", run.gamma))
    except SettingError as error:
        raise InputError(f"its {error}") from None


def _order(level: Level, actions: Any) -> list[str]:
    if isinstance(actions, str):
        actions = actions.split(",")
    typed = actions if isinstance(actions, list | tuple) else [actions]
    order = [q_sheets.action_name(str(name)) for name in typed]
    for name in order:
        if name not in level.actions:
            raise SettingError(
                "actions", f"{quoted(name)} is not an action here. {nearest(name, level.actions)}"
            )
    if sorted(order) != sorted(level.actions):
        raise SettingError("actions", f"name each of {', '.join(level.actions)} once.")
    return order


def _read_npy(path: Path) -> Any:
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # which refuses objects, and so never unpickles
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from None
    except Exception as error:  # NumPy's header parser raises many kinds
        if "objects" in str(error):
            raise InputError("it holds pickled objects. Save a plain array of numbers, or JSON.") from None
        raise InputError("not a whole .npy file.") from None
    if array.nbytes > limits.TABLE_FILE_BYTES:
        raise InputError(f"larger than the limit of {limits.TABLE_FILE_BYTES // 2**20} MB.")
    return array


def _read_json(text: str) -> q_sheets.Sheet:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not (isinstance(content, dict) and (key := next((k for k in ("q", "Q") if k in content), None))):
        return q_sheets.Sheet(content)
    states = content.get("states")

    def by_state(rows: Any) -> Any:
        if not (isinstance(states, list) and isinstance(rows, list)):
            return rows
        if len(states) != len(rows):
            raise InputError(f"it has {plural(len(states), 'state')} but {plural(len(rows), 'row')} of q.")
        return q_sheets.Keyed(states, rows)

    sheet = q_sheets.Sheet(by_state(content[key]), content.get("actions"))
    if not isinstance(settings := content.get("settings"), dict):
        return sheet
    run = q_sheets.Run(settings.get("gamma"), str(settings.get("policy") or ""))
    return sheet._replace(run=run, greedy=by_state(content.get("greedy")))


def _aligned(level: Level, content: Any, order: list[str] | None) -> QTable:
    columns, notes, legal = order or level.actions, [], level.model.legal
    named = order is not None
    if isinstance(content, Mapping):
        content, names_actions = _keyed(level, content, columns)
        named = named or names_actions
    if isinstance(content, q_sheets.Keyed):
        q, missing = _by_state(level, content)
        if missing:
            notes.append(f"{plural(missing, 'state')} not in the table: every action ties there.")
    else:
        q = _by_position(level, _numbers(content))
    q = q[:, [columns.index(name) for name in level.actions]]
    unusable = (np.isnan(q) & legal).any(axis=1)
    if (broken := unusable & level.model.reachable_observations).any():
        raise InputError(f"it has NaN, null or an empty cell at {level.state_name(int(broken.argmax()))}.")
    lowest = np.finfo(float).min  # a legal action at −∞ must still outrank an illegal one
    q = np.where(legal, np.nan_to_num(q, nan=0, neginf=lowest), -np.inf)
    return QTable(q, columns, named, notes, q_sheets.Run())


def _numbers(content: Any) -> Floats:
    try:
        if np.iscomplexobj(content):
            raise ValueError
        return np.asarray(content, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("a Q table is rows of numbers, all the same length.") from None


def _by_position(level: Level, array: Floats) -> Floats:
    if (q := level.table_from(array)) is not None:
        return q
    shapes = [(*shape, len(level.actions)) for shape in level.table_shapes]
    hint = " Its rows and columns may be swapped." if array.shape[::-1] in shapes else ""
    expected = " or ".join(map(str, dict.fromkeys(shapes)))
    raise InputError(f"its shape is {array.shape}, and {level.name} needs {expected}.{hint}")


def _keyed(level: Level, content: Mapping[Any, Any], columns: list[str]) -> tuple[q_sheets.Keyed, bool]:
    """From {state: [values]}, {state: {action: value}} or {(state, action): value}.

    Also returns whether it gives its actions by name, so that their order cannot be mistaken.
    """
    named: set[str] = set()

    @cache
    def column_of(action: str) -> int:
        name = q_sheets.action_name(action)
        if name not in columns and not (name.isdecimal() and len(name) < 3 and int(name) < len(columns)):
            raise InputError(f"{quoted(action)} is not an action here. {nearest(name, level.actions)}")
        if name not in columns:
            return int(name)
        named.add(name)
        return columns.index(name)

    table: dict[Any, Any] = {}
    for key, values in content.items():
        state = _state(key)
        if isinstance(values, Mapping):
            entries = list(values.items())
        elif np.isscalar(values) and isinstance(state, tuple) and len(state) > 1:
            state, entries = _state(state[:-1]), [(state[-1], values)]
        else:
            table[state] = values
            continue
        row = table.setdefault(state, [0.0] * len(columns))
        if not isinstance(row, list) or len(row) != len(columns):
            raise InputError(f"state {quoted(state)} is given twice.")
        for action, value in entries:
            row[column_of(str(action))] = value
    return q_sheets.Keyed(list(table), list(table.values())), bool(named)


def _state(key: Any) -> Any:
    """A state as a number, a flat tuple or "fog", however Python or JSON spelled it."""
    if isinstance(key, list) and all(isinstance(part, str) for part in key):
        key = " ".join(key)
    if isinstance(key, str):
        words = _WORDS.findall(_NUMPY_WRAPPING.sub("", key.lower()))
        key = [{"true": 1, "false": 0}.get(word, word) if word[0].isalpha() else int(word) for word in words]
    if not isinstance(key, list | tuple):
        return key if not isinstance(key, Mapping) else str(key)
    parts = tuple([part for item in key for part in (item if type(item) in (list, tuple) else [item])])
    return parts[0] if len(parts) == 1 else parts


def _by_state(level: Level, table: q_sheets.Keyed) -> tuple[Floats, int]:
    """Also returns how many states that matter it leaves out."""
    count, actions = level.model.legal.shape
    values = _numbers(table.values)
    if values.ndim != 2 or values.shape[1] != actions:
        raise InputError(f"each state needs {actions} numbers, for {', '.join(level.actions)}.")
    known: dict[Any, int] = {state: observation for observation, state in enumerate(level.states)}
    if len(level.gym_shape) == 1:
        known |= {number: observation for observation, number in enumerate(level.gym_numbers.tolist())}
    places = []
    for key in table.states:
        state = _state(key)
        if not isinstance(state, int | np.integer | str | tuple) or not _is_hashable(state):
            raise InputError(f"{quoted(key)} is not a state of {level.name}.")
        if state not in known and not _is_terminal(level, state):
            raise InputError(
                f"{quoted(key)} is not a state of {level.name}, whose states look like {level.states[0]}."
            )
        places.append(known.get(state, -1))
    found = np.array(places)
    given = np.bincount(found[found >= 0], minlength=count)
    if given.max() > 1:
        raise InputError(f"{level.state_name(int(given.argmax()))} is given twice.")
    q = np.zeros((count, actions))
    q[found[found >= 0]] = values[found >= 0]
    return q, int(((given == 0) & level.model.reachable_observations).sum())


def _is_hashable(state: Any) -> bool:
    return not isinstance(state, tuple) or not any(isinstance(part, list | dict) for part in state)


def _is_terminal(level: Level, state: Any) -> bool:
    """Whether it is something that Gymnasium's tables have a row for, and ours do not."""
    parts = state if isinstance(state, tuple) else (state,)
    if not all(isinstance(part, int | np.integer) for part in parts):
        return False
    shapes = [shape for shape in level.key_shapes if len(shape) == len(parts)]
    return any(all(0 <= part < size for part, size in zip(parts, shape, strict=True)) for shape in shapes)
