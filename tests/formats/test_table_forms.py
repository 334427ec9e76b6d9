"""One table in each form that people save. Expected values were worked out apart from mcterm."""

import json
import pprint
from collections import OrderedDict, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import mcterm
from mcterm.analysis.table import Holds
from mcterm.formats import sheet_columns
from mcterm.formats.tables import read_table
from tests.helpers import FIXTURES, level_of

level = cache(mcterm.load_level)
LAKE = "gym:FrozenLake-v1"
ACTIONS = ["left", "down", "right", "up"]
Q = np.array(
    (FIXTURES / "tables/lake-printed-q.txt").read_text().replace("[", "").replace("]", "").split(), float
).reshape(16, 4)
POLICY = [0, 3, 0, 3, 0, 0, 2, 0, 3, 1, 1, 0, 0, 2, 2, 0]
BY_STATE = dict(enumerate(Q))
MAP = "SFFFFHFHFFFHHFFG"


def lines(rows, between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def read(source, name=LAKE, **options):
    if isinstance(source, str):
        Path("table.txt").write_text(source, encoding="utf-8")
        source = "table.txt"
    return read_table(level(name), source, **options)


class Learner:
    def __init__(self):
        self.alpha, self.N, self.q_table = 0.1, np.ones((16, 4)), Q


Q_FORMS = {
    "repr": repr(Q),
    "float32 repr": repr(Q.astype(np.float32)),
    "tensor": "tensor(" + repr(Q.tolist()) + ", dtype=torch.float64)",
    "a log around it": f"Episode 500 (eps=0.1), it's done [ok]\nFinal Q-table:\n{Q}\nScore: 0.7\n",
    "assigned": f"Q = np.{Q!r}",
    "beside its policy": f"Policy:\n{np.array(POLICY)}\nQ table:\n{Q}\n",
    "a row to a line": lines([[row] for row in Q]),
    "labelled rows": lines([[f"State {state}:", row] for state, row in BY_STATE.items()], " "),
    "labelled bare rows": lines([[f"s{state}", *row] for state, row in BY_STATE.items()], " "),
    "subscripts": lines([[f"Q[{state}] =", row] for state, row in BY_STATE.items()], " "),
    "print of a dict": str(BY_STATE),
    "pprint of a defaultdict": pprint.pformat(defaultdict(lambda: np.zeros(4), BY_STATE)),
    "OrderedDict": str(OrderedDict(BY_STATE)),
    "items": str(BY_STATE.items()),
    "NumPy keys": str({np.int64(state): list(row) for state, row in BY_STATE.items()}),
    "pairs": str({(state, action): Q[state, action] for state in range(16) for action in range(4)}),
    "a pair to a line": lines([[f"{pair}:", Q[pair]] for pair in np.ndindex(16, 4)], " "),
    "triples": lines([[*pair, Q[pair]] for pair in np.ndindex(16, 4)]),
    "pair items as CSV": ",0,1\n"
    + lines([[n, f'"{pair}"', Q[pair]] for n, pair in enumerate(np.ndindex(16, 4))]),
    "items as CSV": "state,q\n" + lines([[state, f'"{row.tolist()}"'] for state, row in BY_STATE.items()]),
    "items with an index": ",0,1\n" + lines([[n, 15 - n, Q[15 - n]] for n in range(16)]),
    "named inner keys": json.dumps({n: dict(zip(ACTIONS[::-1], Q[n, ::-1], strict=True)) for n in range(16)}),
    "by cell": {divmod(state, 4): row for state, row in BY_STATE.items()},
    "rows × columns × actions": Q.reshape(4, 4, 4),
    "actions first": Q.T,
    "a data frame's print": "   0  1  2  3\n"
    + lines([[n, *Q[n]] for n in range(16)], "  ")
    + "\n[16 rows x 4 columns]\n",
    "Markdown": "| state | ← | ↓ | → | ↑ |\n|---|---|---|---|---|\n"
    + lines([["", n, *Q[n], ""] for n in range(16)], "|"),
    "a header with no index": "0,1,2,3\n" + lines(Q),
    "numbered from 1": lines([[n + 1, *Q[n]] for n in range(16)]),
    "a title that names the columns": f"up right down left\n{Q[:, ::-1]}",
    "a log of pairs": "".join(f"State {s}, Action {a}: {Q[s, a]}\n" for s, a in np.ndindex(16, 4)),
    "a log of rows": "".join(f"{state}: {lines([row], ', ')}" for state, row in BY_STATE.items()),
    "records": json.dumps([{"state": s, "action": a, "q": Q[s, a]} for s, a in np.ndindex(16, 4)]),
    "a column under each action": json.dumps({ACTIONS[a]: dict(enumerate(Q[:, a])) for a in (3, 1, 2, 0)}),
    "a row for each action": lines([["", *range(16)], *([ACTIONS[a], *Q[:, a]] for a in (3, 1, 2, 0))]),
    "an object": Learner(),
    "a tuple": (np.array(POLICY), np.full((16, 4), 7.0), Q, [0.0] * 100),
    "a checkpoint": {"episode": 9, "agent": {"counts": Q + 1, "Q": Q}, "rewards": [1.0] * 16},
}


@pytest.mark.parametrize("form", Q_FORMS)
def test_q_values(form):
    table = read(Q_FORMS[form])
    assert (table.holds, table.warnings) == (Holds.Q, [])
    assert table.q == pytest.approx(Q, abs=1e-6)


def on_map(symbols):
    cells = [tile if tile in "HG" else symbols[action] for tile, action in zip(MAP, POLICY, strict=True)]
    return np.reshape(cells, (4, 4))


POLICY_FORMS = {
    "a list": POLICY,
    "a column": lines([[action] for action in POLICY]),
    "a column under pandas's header": "0\n" + lines([[action] for action in POLICY]),
    "a series": ",0\n" + lines(enumerate(POLICY)),
    "a row": lines([POLICY]),
    "a map": lines(np.reshape(POLICY, (4, 4)), " "),
    "a map from pandas": ",0,1,2,3\n" + lines([[n, *POLICY[4 * n : 4 * n + 4]] for n in range(4)]),
    "a map with holes": lines(on_map("0123"), " "),
    "a dict": str(dict(enumerate(POLICY))),
    "items": "0,1\n" + lines(enumerate(POLICY)),
    "named columns": "state,best_action,value\n"
    + lines([[n, ACTIONS[a], 0.5] for n, a in enumerate(POLICY)]),
    "the state last": "action,state\n" + lines([[ACTIONS[a], n] for n, a in enumerate(POLICY)]),
    "in colour": lines(on_map([f"\x1b[32m{arrow}\x1b[0m" for arrow in "←↓→↑"]), " "),
    "a line a state": lines([[f"State {n}:", ACTIONS[a].upper()] for n, a in enumerate(POLICY)], " "),
    "by cell": lines([[f"{divmod(n, 4)}:", ACTIONS[a]] for n, a in enumerate(POLICY)], " "),
    "words": json.dumps([ACTIONS[action] for action in POLICY]),
    "arrows": "Policy\n" + lines(on_map("←↓→↑"), " "),
    "arrows run together": lines(on_map("<v>^"), ""),
    "initials in boxes": "".join(f"{'-' * 9}\n|{'|'.join(row)}|\n" for row in on_map("LDRU")),
    "initials, printed": str(on_map("LDRU")),
    "an array of text": on_map("LDRU"),
    "one-hot": np.eye(4, dtype=bool)[POLICY],
    "probabilities by pair": "state,action,probability\n" + lines([[n, a, 1] for n, a in enumerate(POLICY)]),
}


@pytest.mark.parametrize("form", POLICY_FORMS)
def test_policies(form):
    table = read(POLICY_FORMS[form])
    assert (table.holds, table.warnings) == (Holds.POLICY, [])
    acting = [tile in "SF" for tile in MAP]
    assert (table.policy[acting] == np.eye(4)[POLICY][acting]).all()


V = Q.max(axis=1)
VALUE_FORMS = {
    "a list": str(V),
    "a map": lines(V.reshape(4, 4), ";").replace(".", ","),
    "a map with holes": lines(np.where(V > 0, V.astype(str), "H").reshape(4, 4), "\t"),
    "a dict": str({state: value for state, value in enumerate(V) if value}),
    "named columns": "row,col,V\n" + lines([[*divmod(n, 4), V[n]] for n in range(16)]),
}


@pytest.mark.parametrize("form", VALUE_FORMS)
def test_state_values(form):
    table = read(VALUE_FORMS[form])
    assert (table.holds, table.warnings, table.v.tolist()) == (Holds.VALUES, [], V.tolist())


# The lowest sum to stick on, for a dealer's A to 10: Sutton and Barto's figure 5.2.
HARD = [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]
SOFT = [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]
HITS = np.array([[[total < HARD[card], total < SOFT[card]] for card in range(10)] for total in range(12, 22)])
BOOK = np.eye(2)[HITS.astype(int)] / 2 - 0.25
BOOK_KEYS = {(s + 12, d + 1, bool(a)): BOOK[s, d, a] for s, d, a in np.ndindex(10, 10, 2)}


def padded(book, shape):
    whole = np.zeros((*shape, *book.shape[3:]))
    whole[12:22, 1:11] = book
    return whole


def chart(soft, label, words="SH"):
    rows = [[label(s + 12), *(words[int(hit)] for hit in HITS[s, :, soft])] for s in range(9, -1, -1)]
    return lines([["", "A", *range(2, 11)], *rows])


BLACKJACK_FORMS = {
    "10×10×2×2": BOOK,
    "200×2": BOOK.reshape(200, 2),
    "200 keys": BOOK_KEYS,
    "keys from 0": {key: BOOK[key] for key in np.ndindex(10, 10, 2)},
    "the ace in the middle": {(s, a, d): q for (s, d, a), q in BOOK_KEYS.items()},
    "the dealer first": {(d, s, a): q for (s, d, a), q in BOOK_KEYS.items()},
    "an ace as 11": {(s, 11 if d == 1 else d, a): q for (s, d, a), q in BOOK_KEYS.items()},
    "pairs": str({(key, action): q[action] for key, q in BOOK_KEYS.items() for action in (0, 1)}),
    "columns": "player,dealer_card,ace,hit,stand\n"
    + lines([[*key, *q[::-1]] for key, q in BOOK_KEYS.items()]),
    "columns in any order": "Usable Ace,Q_stick,Q_hit,Dealer Card,Player Sum\n"
    + lines([[a, *q, d, s] for (s, d, a), q in BOOK_KEYS.items()]),
    "blank below 12": padded(BOOK, (32, 11, 2)),
    "22 sums": padded(BOOK, (22, 11, 2)),
    "the ace first": np.moveaxis(padded(BOOK, (25, 11, 2)), 2, 0),
    "a policy": HITS,
    "a policy, blank below 12": padded(HITS, (22, 11, 2)),
    "two charts": "Usable ace\n" + chart(1, str) + "\nNo usable ace\n" + chart(0, str),
    "charts by label": chart(0, "hard {}".format, "01") + chart(1, lambda total: f'"A,{total - 11}"', "01"),
    "a chart with ranges": """hand 2 3 4 5 6 7 8 9 10 A
        4-11 H H H H H H H H H H\n12 H H S S S H H H H H\n13-16 S S S S S H H H H H\n17+ S S S S S S S S S S
        AA-A6 H H H H H H H H H H\nA7 S S S S S S S H H H\nA8+ S S S S S S S S S S""",
}


@pytest.mark.parametrize("form", BLACKJACK_FORMS)
def test_the_textbooks_blackjack_policy_has_no_mistakes(form):
    result = mcterm.grade(level("blackjack"), read(BLACKJACK_FORMS[form], "blackjack").policy)
    assert (result.greedy_value, result.mistakes) == (pytest.approx(-0.043113, abs=1e-6), [])


def test_the_rule_below_12_is_told():
    result = mcterm.grade(level("blackjack"), BOOK)
    assert ("hits below 12" in result.reading, result.warnings, result.mistakes) == (True, [], [])


def test_a_table_that_sticks_below_12_on_purpose_is_not_put_right():
    q = padded(BOOK, (32, 11, 2))
    q[4:12, 1:, 0, 0] = 0.5
    assert len(mcterm.grade(level("blackjack"), q).mistakes) == 80


def test_keys_of_column_and_row_are_noticed_and_can_be_overruled():
    bend = level_of("S../##./G..")
    moves = {(0, 0): "E", (1, 0): "E", (2, 0): "S", (2, 1): "S", (2, 2): "W", (1, 2): "W"}
    assert mcterm.grade(bend, moves).greedy_value == pytest.approx(-6)
    assert mcterm.grade(bend, moves, layout="row,column").greedy_value == -np.inf


def test_random_initial_values_in_the_holes_do_not_change_the_layout():
    table = read(Q + np.random.default_rng(0).random(Q.shape) / 1000)
    assert table.layout == "row,column"
    assert "5 states in which no agent can act" in table.warnings[0]


def test_two_tables_of_one_kind_draw_a_warning():
    assert "Q1 was read, and not Q2" in read({"Q1": Q, "Q2": Q / 2}).warnings[0]


def test_a_missing_line_draws_a_warning():
    text = "state,action,q\n" + lines([[*pair, Q[pair]] for pair in np.ndindex(16, 4)][1:])
    assert "no line for 1 action" in read(text).warnings[0]


def test_an_archive_of_arrays():
    np.savez_compressed("run.npz", returns=np.arange(9), q=Q)
    assert (read(Path("run.npz")).q == Q).all()


def test_a_long_file_reads_as_a_short_one(monkeypatch):
    monkeypatch.setattr(sheet_columns, "_CHARACTERS_OF_A_SAMPLE", 300)
    text = "state,action,q,note\n" + lines([[s, ACTIONS[a], Q[s, a], '""'] for s, a in np.ndindex(16, 4)])
    assert sheet_columns.long_sheet(level(LAKE), text) is not None
    assert (read(text).q == Q).all()
    assert (read(text.replace("\n14,", "\n\n14,")).q == Q).all()
    with pytest.raises(mcterm.InputError, match=r"line 60: 'O\.738' is not a number"):
        read(text.replace("0.738", "O.738"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.array2string(Q, threshold=10), r"printed with \.\.\."),
        (lines([[0, *Q[0]], [".."] + ["..."] * 4, [15, *Q[15]]], " "), r"printed with \.\.\."),
        (str(Q)[:-30], "never closed"),
        ("[" * 50 + "1 2" + "]" * 50, "limit of 40"),
        ("[" * 50_000, "limit of 40"),
        ([action + 1 for action in POLICY], "actions count from 0 to 3"),
        (["lefft"] + ["up"] * 15, "'lefft' at state 0 is not an action here. Did you mean left"),
        (lines(Q).replace("0.175", "O.175"), "line 2: 'O.175' is not a number"),
        ({**BY_STATE, 16: Q[0]}, "16 is not a state"),
        ({"Q": Q[:15], "policy": POLICY}, r"Q in it: its shape is \(15, 4\)"),
        ("{0: [1, 2, 3, 4], 0: [4, 3, 2, 1]}", "given twice"),
        (lines([[n, action, -2.5] for n, action in enumerate(POLICY)]), "one action and one number"),
        ("state 0 1\n1\n2\n3\n", "line 1 has 3 cells, the others 1"),
        ("", "empty"),
        ({}, "empty"),
        (Q * 1j, "rows of numbers"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(mcterm.InputError, match=cause):
        read(source)
