"""What every kind of table file is first turned into, before anything is made of it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mcterm.analysis.table import Holds
from mcterm.support import limits
from mcterm.support.errors import InputError
from mcterm.support.text import quoted

TOO_LARGE = f"unpacked, it is larger than the limit of {limits.TABLE_FILE_BYTES // 2**20} MB."
TOO_DEEP = f"it is nested deeper than the limit of {limits.TABLE_NESTING} levels."
ELIDED = (
    "it was printed with ... in place of some values. Save it with np.save or to_csv, or print it after "
    "np.set_printoptions(threshold=sys.maxsize)."
)
_PLAIN_DTYPE = re.compile(r"[<>|=](b1|[iu][1248]|f[248]|U[1-9]\d{0,2})")


class Candidate(NamedTuple):
    """Something in a file that may be the table, and what the file says about it."""

    data: Any  # an array, lists within lists, or a dictionary by state or by state and action
    holds: Holds | None = None
    order: Any = None  # its actions, if it names its columns
    names_actions: bool = False  # at each value, so that its columns are now in the level's own order
    names_its_axes: bool = False  # so that its keys are in the level's own order
    where: str = ""  # its name, in a file that holds other things too
    doubt: str = ""
    gamma: Any = None  # the rest is from mcterm's own export
    predicts: str = ""
    greedy: Any = None  # laid out like `data`: 1 for the actions of the run's policy


@dataclass(frozen=True)
class Unreadable:
    """In place of a part of a file that cannot be read. It matters only if no table is found beside it."""

    reason: str


def array_from_bytes(content: Any, dtype: str, shape: tuple[int, ...], by_column: bool) -> Any:
    """Only numbers and text are rebuilt, and only from exactly as many bytes as they take."""
    if not _PLAIN_DTYPE.fullmatch(dtype):
        return Unreadable(f"it holds an array of {quoted(dtype)}, and a table has plain numbers.")
    is_shape = len(shape) <= limits.TABLE_NESTING and all(type(size) is int and size >= 0 for size in shape)
    if not is_shape or len(content) != prod(shape) * np.dtype(dtype).itemsize:
        raise InputError("an array in it does not have as many bytes as its shape needs.")
    if not len(content):
        return []
    if "U" in dtype and np.frombuffer(content, dtype[0] + "u4").max() > 0x10FFFF:
        raise InputError("an array of text in it is damaged.")
    return np.frombuffer(content, dtype).reshape(shape, order="F" if by_column else "C")


def dictionary_of(keys: list[Any], values: Iterable[Any]) -> dict[Any, Any]:
    """Unlike `dict`, it does not let a later entry hide an earlier one."""
    refuse_repeats(keys)
    return dict(zip(keys, values, strict=True))


def refuse_repeats(keys: list[Any]) -> None:
    if len(set(keys)) < len(keys):
        key = Counter(keys).most_common(1)[0][0]
        name = key[0] if isinstance(key, tuple) and len(key) == 1 else key
        raise InputError(f"state {quoted(name)} is given twice.")
