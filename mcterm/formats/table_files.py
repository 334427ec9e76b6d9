"""From a file's bytes, or an object in Python, to the things in it that may be a table.

A file's kind is told by its content, because people give any name to any of them.
"""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mcterm.formats.pickle_values import unpickled
from mcterm.formats.plain_data import TOO_DEEP, TOO_LARGE, Candidate, array_from_bytes
from mcterm.formats.printed import looks_printed, read_printed
from mcterm.formats.sheets import sheet_candidates
from mcterm.formats.table_names import action_names, names_every_action
from mcterm.formats.table_search import candidates_within
from mcterm.support import limits
from mcterm.support.errors import InputError
from mcterm.support.files import decoded
from mcterm.worlds.level import Level

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".p", ".pck")
# Protocols 2 and up say so. 0 and 1 begin with a class's name, or an empty container that is remembered.
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]|c[\w.]+\n\w+\n[pq]|\(+[dl]p\d+\n|\(*[\]}]q[\0\1]|\(+c[\w.]+\n")
_PANDAS_FOOTER = re.compile(r"\n(\[\d+ rows x \d+ columns\]|(Name|Length|dtype): .*)\s*$")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NOT_A_TABLE = "it is not a kind of file that holds a table. Save it as .npy, a pickle, CSV or JSON."


def candidates_in_object(level: Level, source: Any) -> list[Candidate]:
    if hasattr(source, "to_csv"):  # a data frame, whose labels count
        return _candidates_in_text(level, source.to_csv(lineterminator="\n"))
    if hasattr(source, "__array__"):
        source = np.asarray(source)
    elif not isinstance(source, Mapping | list | tuple):
        actions = getattr(getattr(source, "level", None), "actions", None)
        if hasattr(source, "q"):
            source = {"q": source.q, "actions": actions}
        else:
            source = getattr(source, "__dict__", source)
    return candidates_within(level, source)


def candidates_in_file(level: Level, path: Path, content: bytes) -> list[Candidate]:
    if content.startswith(np.lib.format.MAGIC_PREFIX):
        return candidates_within(level, _read_npy(content))
    if content.startswith(b"PK\x03\x04"):
        return candidates_within(level, _read_npz(content))
    if _PICKLE_START.match(content):
        return candidates_within(level, unpickled(content))
    if not content.strip():
        raise InputError("it is empty. Was the file closed after it was written?")
    if path.suffix.lower() in _PICKLE_SUFFIXES and content.rstrip().endswith(b"."):
        return candidates_within(level, unpickled(content))
    text = decoded(content)
    if text is None:
        raise InputError(_NOT_A_TABLE)
    return _candidates_in_text(level, text)


def _candidates_in_text(level: Level, text: str) -> list[Candidate]:
    text = _COLOUR_CODE.sub("", text)
    if footer := _PANDAS_FOOTER.search(text, max(len(text) - 200, 0)):
        text = text[: footer.start()]
    if not looks_printed(text):
        return sheet_candidates(level, text)
    try:
        data = json.loads(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError:
        data, title = read_printed(text)
        named = list(action_names(level, title))
        if names_every_action(level, named):
            return [candidate._replace(order=named) for candidate in candidates_within(level, data)]
    return candidates_within(level, data)


def _read_npy(content: bytes) -> Any:
    """NumPy reads only the header. An array of objects, which is how it saves a dictionary, is a pickle."""
    file = io.BytesIO(content)
    try:
        if np.lib.format.read_magic(file) == (1, 0):
            shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
        else:
            shape, by_column, dtype = np.lib.format.read_array_header_2_0(file)
    except Exception:  # its header parser raises many kinds
        raise InputError("not a whole .npy file.") from None
    if dtype.kind == "O":
        return unpickled(file.read())
    return array_from_bytes(memoryview(content)[file.tell() :], dtype.str, shape, by_column)


def _read_npz(content: bytes) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if not all(member.filename.endswith(".npy") for member in members):
                raise InputError(_NOT_A_TABLE)
            if sum(member.file_size for member in members) > limits.TABLE_FILE_BYTES:
                raise InputError(TOO_LARGE)
            if len(members) > limits.TABLE_ARCHIVE_ARRAYS:
                raise InputError(f"it holds more than the limit of {limits.TABLE_ARCHIVE_ARRAYS} arrays.")
            parts = {}
            for member in members:
                with archive.open(member) as file:
                    parts[member.filename.removesuffix(".npy")] = file.read(member.file_size)
    except InputError:
        raise
    except Exception:  # each kind of compression has its own errors
        raise InputError("not a whole .npz file.") from None
    if {"meta", "q", "visits"} <= parts.keys():
        raise InputError("it is a save. `mcterm show` scores it, and `mcterm export` makes a table of it.")
    return {name: _read_npy(part) for name, part in parts.items()}
