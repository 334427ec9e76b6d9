"""Following a pickle's instructions without obeying them.

Python's unpickler is not used. `pickletools` only splits the bytes into instructions. Every name in
them becomes a `Name`, and every call a `StandIn` that records what was asked for: nothing is imported
or called, and nothing from the file is hashed. `pickle_values` then turns that record into plain data.
"""

import io
import pickletools
import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mcterm.support import limits
from mcterm.support.errors import InputError

_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_LITERALS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "LONG4", "FLOAT", "BINFLOAT"),
    *("STRING", "BINSTRING", "SHORT_BINSTRING", "UNICODE", "SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8"),
    *("BINBYTES", "SHORT_BINBYTES", "BINBYTES8", "BYTEARRAY8"),
}
_TUPLE_SIZES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_NO_EFFECT = ("PROTO", "FRAME", "READONLY_BUFFER", "STOP")
DAMAGED = "it is not a whole pickle. Was the file closed after it was written?"


class Name(NamedTuple):
    """A class or function that the file names."""

    module: str
    name: str


@dataclass(eq=False, repr=False)
class StandIn:
    """A call that was never made, and all that the file then did to its result."""

    called: Any
    arguments: tuple[Any, ...] = ()
    state: Any = None
    items: list[Any] = field(default_factory=list)  # appended to it, as to a list
    entries: list[Any] = field(default_factory=list)  # set in it, as in a dictionary: key, value, key, …


DICT, LIST = Name("builtins", "dict"), Name("builtins", "list")


def read_pickles(data: bytes) -> list[Any]:
    """The record of each object that was dumped into the file."""
    file, found, count = io.BytesIO(data), [], 0
    end = len(data.rstrip())
    try:
        with warnings.catch_warnings(action="ignore"):  # of bad escapes in protocol 0's strings
            while file.tell() < end:
                machine = _Machine()
                for instruction, argument, _ in pickletools.genops(file):
                    count += 1
                    if count > limits.PICKLE_INSTRUCTIONS:
                        raise InputError(
                            f"it has more than the limit of {limits.PICKLE_INSTRUCTIONS:,} pickle "
                            "instructions. Save the table alone, as one array."
                        )
                    machine.follow(instruction.name, argument)
                found.append(machine.stack.pop())
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError(DAMAGED) from None
    return found


class _Machine:
    """The stack, marks and memo that `pickletools` describes."""

    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.memo: dict[int, Any] = {}

    def follow(self, instruction: str, argument: Any) -> None:
        stack = self.stack
        if instruction in _LITERALS:
            stack.append(argument)
        elif instruction == "MEMOIZE":
            self.memo[len(self.memo)] = stack[-1]
        elif instruction in ("GET", "BINGET", "LONG_BINGET"):
            stack.append(self.memo[argument])
        elif instruction in ("PUT", "BINPUT", "LONG_BINPUT"):
            self.memo[argument] = stack[-1]
        elif instruction in _CONSTANTS:
            stack.append(_CONSTANTS[instruction])
        elif instruction in _TUPLE_SIZES:
            stack.append(tuple(self._last(_TUPLE_SIZES[instruction])))
        elif instruction == "MARK":
            self.marks.append(len(stack))
        elif instruction not in _NO_EFFECT:
            self._follow_for_objects(instruction, argument)

    def _follow_for_objects(self, instruction: str, argument: Any) -> None:
        stack = self.stack
        match instruction:
            case "REDUCE" | "NEWOBJ" | "NEWOBJ_EX":
                called, arguments, *_ = self._last(3 if instruction == "NEWOBJ_EX" else 2)
                if type(arguments) is not tuple:
                    raise InputError(DAMAGED)
                stack.append(StandIn(called, arguments))
            case "BUILD":
                state = stack.pop()
                stack[-1].state = state
            case "TUPLE" | "FROZENSET":
                stack.append(tuple(self._since_mark()))
            case "EMPTY_LIST" | "EMPTY_SET":
                stack.append(StandIn(LIST))
            case "EMPTY_DICT":
                stack.append(StandIn(DICT))
            case "LIST":
                stack.append(StandIn(LIST, items=self._since_mark()))
            case "DICT":
                stack.append(StandIn(DICT, entries=self._since_mark()))
            case "APPEND" | "APPENDS" | "ADDITEMS":
                items = self._last(1) if instruction == "APPEND" else self._since_mark()
                stack[-1].items.extend(items)
            case "SETITEM" | "SETITEMS":
                entries = self._last(2) if instruction == "SETITEM" else self._since_mark()
                stack[-1].entries.extend(entries)
            case "GLOBAL":
                stack.append(_name(*argument.split(" ", 1)))
            case "STACK_GLOBAL":
                stack.append(_name(*self._last(2)))
            case "INST":
                stack.append(StandIn(_name(*argument.split(" ", 1)), tuple(self._since_mark())))
            case "OBJ":
                called, *rest = self._since_mark()
                stack.append(StandIn(called, tuple(rest)))
            case "DUP":
                stack.append(stack[-1])
            case "POP" if self.marks and self.marks[-1] == len(stack):
                self.marks.pop()
            case "POP":
                stack.pop()
            case "POP_MARK":
                self._since_mark()
            case _:
                raise InputError("it refers to data outside the file. Save the table with np.save.")

    def _last(self, count: int) -> list[Any]:
        if not 0 <= count <= len(self.stack):
            raise InputError(DAMAGED)
        first = len(self.stack) - count
        taken = self.stack[first:]
        del self.stack[first:]
        return taken

    def _since_mark(self) -> list[Any]:
        return self._last(len(self.stack) - self.marks.pop())


def _name(module: Any, name: Any) -> Name:
    if not (isinstance(module, str) and isinstance(name, str)):
        raise InputError(DAMAGED)
    if module.startswith("joblib."):  # it writes an array's bytes between the instructions
        raise InputError("it was written by joblib. Save the table with pickle.dump or np.save.")
    return Name(module, name)
