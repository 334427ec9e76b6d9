"""Plain data from the record of a pickle: dictionaries, lists, tuples, arrays, numbers and text."""

import re
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mcterm.formats.pickles import DAMAGED, DICT, LIST, Name, StandIn, read_pickles
from mcterm.formats.plain_data import TOO_DEEP, TOO_LARGE, Unreadable, array_from_bytes
from mcterm.support import limits
from mcterm.support.errors import InputError

_BYTES_AN_ITEM = 64  # about what a number in a list or a dictionary takes


class _Rebuilt(NamedTuple):
    value: Any
    size: int
    nesting: int


def unpickled(data: bytes) -> Any:
    """An object becomes the dictionary of its attributes. Several objects in one file become a tuple."""
    found = read_pickles(data)
    try:
        return _Rebuilder().plain(found[0] if len(found) == 1 else tuple(found), 0)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError(DAMAGED) from None


class _Rebuilder:
    """Whatever is shared is rebuilt once, but counts towards the limits at each use.

    So a small file of lists that hold each other twice over is refused before anything walks through them.
    """

    def __init__(self) -> None:
        self.size = 0
        self.deepest = 0
        self.done: dict[int, _Rebuilt] = {}

    def plain(self, record: Any, depth: int) -> Any:
        self._count(_BYTES_AN_ITEM, depth)
        if isinstance(record, Name):
            return None
        if isinstance(record, str | bytes | bytearray):
            self._count(len(record), depth)
            return record
        if isinstance(record, int) and record.bit_length() > 64:  # such as a random generator's state
            return None
        if not isinstance(record, tuple | StandIn):
            return record
        if (known := self.done.get(id(record))) is not None:
            self._count(known.size, depth + known.nesting)
            return known.value
        self.done[id(record)] = _Rebuilt(None, 0, 0)  # what it is to anything inside it that refers back
        size_before, deepest_before, self.deepest = self.size, self.deepest, depth
        if isinstance(record, tuple):
            value = tuple(self._each(record, depth))
        else:
            value = self._result_of(record, depth)
        self.done[id(record)] = _Rebuilt(value, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def _count(self, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if self.size > limits.TABLE_FILE_BYTES:
            raise InputError(TOO_LARGE)
        if depth > limits.TABLE_NESTING:
            raise InputError(TOO_DEEP)

    def _each(self, records: Any, depth: int) -> list[Any]:
        return [self.plain(record, depth + 1) for record in records]

    def _result_of(self, call: StandIn, depth: int) -> Any:
        """What the call would have given, as far as that is data."""
        module, name = call.called if isinstance(call.called, Name) else ("", "")
        if call.entries or call.called == DICT:
            entries = self._each(call.entries, depth)
            pairs = zip(entries[::2], entries[1::2], strict=True)
            return {_as_key(key): value for key, value in pairs}
        if call.items or call.called == LIST:
            return self._each(call.items, depth)
        library = module.partition(".")[0]
        if library in ("pandas", "scipy", "torch"):
            return Unreadable(f"it holds a {library} object. Save the table as CSV, or as a NumPy array.")
        if (library, name) == ("dill", "_create_array"):  # it passes on what NumPy gave it
            return self._numpy_value("_reconstruct", StandIn(*call.arguments[:3]), depth)
        if library == "numpy" and name in ("_reconstruct", "_frombuffer", "scalar"):
            return self._numpy_value(name, call, depth)
        if (module, name) == ("_codecs", "encode"):  # how protocols 0 to 2 write bytes
            return self.plain(call.arguments[0], depth + 1).encode("latin-1")
        if name == "_reconstructor":  # how protocols 0 and 1 write an instance, with its base's value last
            return self.plain(call.state or call.arguments[-1], depth + 1)
        if call.state is not None:
            return self.plain(call.state, depth + 1)
        if name in ("defaultdict", "OrderedDict") and not any(map(_is_list, call.arguments)):
            return {}
        # A named tuple is made from its fields, and a member of an enum from its value.
        arguments = self._each(call.arguments, depth)
        return arguments[0] if len(arguments) == 1 else tuple(arguments)

    def _numpy_value(self, maker: str, call: StandIn, depth: int) -> Any:
        """NumPy 1 and 2 have these makers in different modules, with the same arguments."""
        if maker == "scalar":
            (dtype, content), shape, by_column = call.arguments, (), False
        elif maker == "_frombuffer":
            content, dtype, shape, order, *axes = call.arguments
            by_column = order == "F"
            if order == "K":  # its axes were transposed, and are stored in the order that they have in memory
                stored = self._array(content, dtype, shape, False, depth)
                return stored.transpose(self.plain(axes[0], depth + 1))
        elif len(call.state) > 5:
            return Unreadable("it holds a masked array. Save `array.filled(0)` instead.")
        else:
            shape, dtype, by_column, content = call.state[-4:]
        array = self._array(content, dtype, shape, bool(by_column), depth)
        return array.item() if isinstance(array, np.ndarray) and array.ndim == 0 else array

    def _array(self, content: Any, dtype: StandIn, shape: Any, by_column: bool, depth: int) -> Any:
        code, byte_order = dtype.arguments[0], dtype.state[1]
        content, shape = self.plain(content, depth + 1), self.plain(shape, depth + 1)
        if not (isinstance(code, str) and byte_order in ("<", ">", "|", "=")):
            raise InputError(DAMAGED)
        if re.fullmatch(r"O\d?", code):
            return _nested(content, shape)
        if isinstance(content, str):  # Python 2's bytes
            content = content.encode("latin-1")
        return array_from_bytes(content or b"", byte_order + code, shape, by_column)


def _is_list(record: Any) -> bool:
    return isinstance(record, StandIn) and record.called == LIST


def _as_key(key: Any) -> Any:
    """A state that was an object is now a dictionary of its attributes, and is named by their values."""
    if isinstance(key, dict):
        key = list(key.values())
    if isinstance(key, list | tuple):
        return tuple(map(_as_key, key))
    return key


def _nested(items: Any, shape: tuple[int, ...]) -> Any:
    """An array of objects as lists within lists. NumPy writes its items row by row."""
    if len(shape) > limits.TABLE_NESTING or not all(type(size) is int for size in shape):
        raise InputError(DAMAGED)
    if not isinstance(items, list) or len(items) != prod(shape):
        raise InputError(DAMAGED)
    if not items:
        return []
    return np.fromiter(items, object, len(items)).reshape(shape).tolist()
