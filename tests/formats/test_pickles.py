import io
import os
import pickle
import sys
from collections import OrderedDict, defaultdict, namedtuple
from enum import IntEnum
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import mcterm
from mcterm.formats.pickle_values import unpickled
from mcterm.formats.tables import read_table
from mcterm.support import limits
from tests.helpers import level_of

LEVEL = level_of("S../..G")
Q = np.arange(24.0).reshape(6, 4) / -8
Q[5] = 0
Cell = namedtuple("Cell", "row column")
Move = IntEnum("Move", "UP RIGHT DOWN LEFT", start=0)
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)


class Learner:
    def __init__(self):
        self.Q = defaultdict(partial(np.zeros, 4), enumerate(Q))
        self.N, self.rng, self.seen, self.itself = np.ones((6, 4)), np.random.default_rng(0), {1, 2}, self


class Slotted:
    __slots__ = ("alpha", "q")

    def __getstate__(self):
        return None, {"alpha": 0.1, "q": Q}


class Calls:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def q_of(content, name="q.pkl"):
    Path(name).write_bytes(content)
    return read_table(LEVEL, name).q


FORMS = {
    "array": Q,
    "by column": np.asfortranarray(Q),
    "axes moved": np.ascontiguousarray(Q.reshape(2, 3, 4).transpose(1, 0, 2)).transpose(1, 0, 2),
    "big-endian float32": Q.astype(">f4"),
    "matrix": Q.view(np.matrix),
    "lists": Q.tolist(),
    "array of objects": Q.astype(object),
    "defaultdict": defaultdict(list, enumerate(Q)),
    "nested defaultdicts": {n: defaultdict(float, enumerate(Q[n])) for n in range(6)},
    "OrderedDict": OrderedDict(enumerate(Q)),
    "NumPy keys": {(np.int64(n // 3), np.uint8(n % 3)): Q[n] for n in range(6)},
    "named tuples and enums": {(Cell(*divmod(n, 3)), move): Q[n, move] for n in range(6) for move in Move},
    "agent": Learner(),
    "slots": Slotted(),
    "tuple": (Q.argmax(axis=1), Q),
    "checkpoint": {"epsilon": np.float64(0.1), "q_table": Q},
}


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("form", FORMS)
def test_every_protocol(form, protocol):
    assert (q_of(pickle.dumps(FORMS[form], protocol), "table") == Q[:5]).all()


def test_the_names_of_numpy_1():
    content = pickle.dumps({np.int64(n): Q[n] for n in range(6)}, 2)
    assert (q_of(content.replace(b"numpy._core", b"numpy.core")) == Q[:5]).all()


def test_a_dictionary_inside_npy():
    np.save("q.npy", dict(enumerate(Q)))
    assert (read_table(LEVEL, "q.npy").q == Q[:5]).all()


def test_objects_dumped_one_after_another():
    assert (q_of(pickle.dumps(0.1) + pickle.dumps(Q)) == Q[:5]).all()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_callable_that_it_names_is_not_called(protocol):
    content = pickle.dumps({"hook": Calls(os.mkdir, "called"), "Q": Q}, protocol)
    assert (q_of(content) == Q[:5]).all()
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|O", "fortran_order": False, "shape": ()})
    assert (q_of(header.getvalue() + content, "q.npy") == Q[:5]).all()
    assert not Path("called").exists()
    pickle.loads(content)  # which shows that the file would have made the call
    assert Path("called").exists()


def test_a_module_that_it_names_is_not_imported(monkeypatch):
    Path("homework.py").write_text("class Agent: pass\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert unpickled(b"chomework\nAgent\n)R}Vgamma\nF0.5\nsb.") == {"gamma": 0.5}
    assert "homework" not in sys.modules


def doubled(times, kind):
    value = kind([0])
    for _ in range(times):
        value = kind([value, value])
    return value


def array_claiming(shape, dtype, content):
    function, arguments, _ = Q.__reduce__()
    claim = Calls(function, *arguments)
    claim.call += ((1, shape, np.dtype(dtype), False, content),)
    return pickle.dumps(claim)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps(doubled(35, list)), "limit of 256 MB"),
        (b"\x80\x02})" + b"2\x86" * 35 + b"Ns.", "limit of 256 MB"),  # a key that would take hours to hash
        (pickle.dumps([np.zeros(100_000)] * 1000), "limit of 256 MB"),
        (b"\x80\x02)" + b"\x85" * 100_000 + b".", "limit of 40"),
        (b"\x80\x02Nr\xff\xff\xff\x7f.", "no array"),  # a memo of two thousand million places
        (b"\x80\x04\x8e" + (2**60).to_bytes(8, "little"), "not a whole pickle"),
        (array_claiming((10**9, 10**9), "f8", b"12345678"), "as many bytes"),
        (array_claiming((6, 4), "O", b"x" * 192), "not a whole pickle"),
        (pickle.dumps(Q)[:-9], "not a whole pickle"),
        (pickle.dumps(Q.astype(complex)), "plain numbers"),
        (b"\x80\x02cpandas.core.frame\nDataFrame\n)\x81}b.", "pandas"),
        (b"\x80\x02\x82\x01.", "outside the file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, cause):
    with pytest.raises(mcterm.InputError, match=cause):
        q_of(content)


def test_nesting_is_counted_through_references():
    layers = [[]]
    for _ in range(limits.TABLE_NESTING):
        layers.append([layers[-1]])
    with pytest.raises(mcterm.InputError, match="limit of 40"):
        q_of(pickle.dumps(layers))


def test_the_limit_on_instructions(monkeypatch):
    monkeypatch.setattr(limits, "PICKLE_INSTRUCTIONS", 100)
    with pytest.raises(mcterm.InputError, match="limit of 100 pickle instructions"):
        q_of(pickle.dumps([0.5] * 100))
