"""Whatever they are given, the readers give a result or a clear refusal."""

import io
import json
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcterm
from mcterm.formats.grading import Grader
from tests.helpers import FIXTURES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
Q = np.arange(24.0).reshape(6, 4) / -8


def npy(value):
    file = io.BytesIO()
    np.save(file, value)
    return file.getvalue()


TEXTS = [
    ("tiny", "\n".join(",".join(map(str, row)) for row in Q)),
    ("tiny", "state,up,right,down,left\n0,1,2,3,4\n1,1,2,3,4\n"),
    ("tiny", "row,column,action,q,greedy,gamma,predicts\n0,0,up,1,1,0.5,random\n0,0,left,2,0,0.5,random\n"),
    ("tiny", json.dumps({"states": list(range(6)), "q": Q.tolist(), "settings": {"gamma": 1}})),
    ("tiny", f"Q:\n{Q}\n"),
    ("tiny", str({divmod(state, 3): row for state, row in enumerate(Q)})),
    ("tiny", ',0,1\n0,"(0, 0)",[1 2 3 4]\n1,"(1, 0)",[4 3 2 1]\n'),
    ("tiny", "→ → G\n↑ ↑ ←\n"),
    ("tiny", ",0,1,2\n0,-2,-1,0\n1,-3,-2,-3\n"),
    ("fog", "state,action\nfog,up\n0,left\n"),
    ("blackjack", (FIXTURES / "tables/blackjack-chart.csv").read_text()[:200]),
]
BINARIES = [
    npy(Q),
    npy({0: Q[0]}),
    *(pickle.dumps({"Q": {(0, np.int64(1)): Q[0]}, "V": Q[:, 0]}, protocol) for protocol in (0, 2, 5)),
]


@cache
def grader(name):
    return Grader(mcterm.load_level(name), name)


def check(name, content):
    Path("table").write_bytes(content)
    try:
        result = grader(name).grade_in_full("table")
    except mcterm.InputError as refusal:
        assert str(refusal).startswith("table: ")
    else:
        assert result.greedy_value <= result.optimal_value + 1e-9
        assert result.reading


def damaged(content, damage):
    for place, cut, inserted in damage:
        place %= len(content) + 1
        content = content[:place] + inserted + content[place + cut :]
    return content


def damages(pieces):
    return st.lists(st.tuples(st.integers(0, 999), st.integers(0, 5), pieces), max_size=4)


PIECES = st.sampled_from([*",;\"'[]{}():=\n\t -.e019q#", "", "nan", "inf", "1e400", "None", "fog", "up"])
SCALARS = (
    st.none() | st.floats() | st.integers() | st.integers(-1, 5) | st.sampled_from(["up", "fog", "", "1"])
)
KEYS = SCALARS | st.tuples(SCALARS, SCALARS) | st.sampled_from(["q", "policy", "V", "states", "actions"])
DATA = st.recursive(
    SCALARS | st.sampled_from([Q, Q[0], Q[:, 0], Q.tolist()]) | st.lists(SCALARS, min_size=4, max_size=6),
    lambda parts: (
        st.lists(parts, max_size=6) | st.tuples(parts, parts) | st.dictionaries(KEYS, parts, max_size=4)
    ),
    max_leaves=12,
)


@settings(max_examples=300)
@given(st.sampled_from(TEXTS), damages(PIECES))
def test_damaged_text(sample, damage):
    name, text = sample
    check(name, damaged(text, damage).encode())


@settings(max_examples=300)
@given(st.sampled_from(BINARIES), damages(st.binary(max_size=3)))
def test_damaged_bytes(content, damage):
    check("tiny", damaged(content, damage))


@settings(max_examples=150)
@given(DATA)
def test_any_data_pickled_or_printed(data):
    check("tiny", pickle.dumps(data))
    check("tiny", repr(data).encode())
