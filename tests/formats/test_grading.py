import json
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import mcterm
from tests.helpers import agent_on, level_of, rollouts, run, run_json

# For `tiny`, numbered by cell. It goes up and then right, which is worth −3.
TABLE = [[0.5, 1.5, 0, 0], [0.5, 2.5, 0, 0], [0, 0, 0, 0], [1.5, 0, 0, -1], [1.5, -9, 0, 0], [0, 0, 0, 0]]
LINES = [",".join(map(str, row)) for row in TABLE]
PLAIN = "\n".join(LINES) + "\n"
BY_CELL_REVERSED = "".join(
    ",".join(map(str, [*divmod(cell, 3), *row[::-1]])) + "\n" for cell, row in enumerate(TABLE)
)


def graded(text, name="q.csv", **options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return mcterm.grade("tiny", name, **options)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", " "),
        "My Q table\n\n" + PLAIN.replace("\n", "\r\n\r\n") + ",,,\n",
        ",0,1,2,3\n" + "".join(f"{index},{line}\n" for index, line in enumerate(LINES)),
        "state,Left,Down,Right,Up\n"
        + "".join(f"{n},{','.join(map(str, row[::-1]))}\n" for n, row in enumerate(TABLE)),
        "row,col,left,down,right,up\n" + BY_CELL_REVERSED,
        "r,c,L,D,R,U\n" + BY_CELL_REVERSED,
        "r,c,L,D,R,U,note\n,,pts,pts,pts,pts,\n" + BY_CELL_REVERSED.replace("\n", ",ok\n"),
        "row,place,Q(left),action_down,Right (2),Q[up]\n" + BY_CELL_REVERSED,
        "state,action,q_value\n"
        + "".join(f"{cell},{a},{q}\n" for cell, row in enumerate(TABLE) for a, q in enumerate(row)),
        "state,value,action,q\n"
        + "".join(f"{cell},0,{a},{q}\n" for cell, row in enumerate(TABLE) for a, q in enumerate(row)),
        "row,column,left,down,right,up,x,y\n" + BY_CELL_REVERSED.replace("\n", ",0,0\n"),
        PLAIN.replace("-", "−"),
        json.dumps(TABLE),
        json.dumps({"states": [[str(part) for part in divmod(cell, 3)] for cell in range(6)], "q": TABLE}),
        json.dumps({str(divmod(cell, 3)): row for cell, row in enumerate(TABLE)}),
    ],
)
def test_one_table_in_many_notations(text):
    result = graded(text)
    assert (result.greedy_value, result.optimal_value, result.mistakes) == (
        pytest.approx(-3),
        pytest.approx(-3),
        [],
    )


def test_x_and_y_are_ambiguous():
    with pytest.raises(mcterm.InputError, match="Name those columns row and column"):
        graded("x,y,left,down,right,up\n" + BY_CELL_REVERSED)


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_an_export_is_graded_at_its_own_discount_and_says_so(suffix):
    run("train tiny --gamma 0.5 --seed 0 --save run.npz")
    run(f"export run.npz q.{suffix}")
    assert run_json(f"grade tiny q.{suffix}")["greedy_value"] == pytest.approx(-1 - 0.5 - 0.25)
    assert "scored at γ 0.5" in run(f"grade tiny q.{suffix}").stderr
    assert run_json(f"grade tiny q.{suffix} --gamma 1")["greedy_value"] == pytest.approx(-3)
    assert "add --gamma 0.5" in run(f"grade tiny q.{suffix} --gamma 1").stderr


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_an_export_of_a_prediction_is_graded_by_its_fixed_policy(suffix):
    run("train blackjack --policy stick-20 --episodes 1000 --save run.npz")
    run(f"export run.npz q.{suffix}")
    result = mcterm.grade("blackjack", f"q.{suffix}")
    assert result.greedy_value == pytest.approx(-0.350111, abs=1e-6)
    assert result.notes == ["It predicts the fixed policy 'stick-20', so that policy is what is scored."]


def test_a_table_that_names_its_actions_gets_no_advice_on_their_order():
    lake = mcterm.load_level("lake")
    misread = mcterm.solve(lake).q[:, ::-1]  # which FrozenLake's order would put right
    agent = agent_on(lake)
    agent.q = misread
    agent.save("run.npz")
    run("export run.npz q.csv")
    by_name = {
        state: dict(zip(lake.actions, q, strict=True)) for state, q in zip(lake.states, misread, strict=True)
    }
    advised = [
        "--actions" in " ".join(mcterm.grade(lake, table).notes) for table in (misread, "q.csv", by_name)
    ]
    assert advised == [True, False, False]


def test_a_tie_is_split_and_the_score_of_argmax_is_told():
    # Right arrives and left bumps, so an even choice takes 2 steps on average.
    result = mcterm.grade(level_of("SG"), [[0, 1, 0, 1]])
    assert result.greedy_value == pytest.approx(-2)
    assert result.notes == ["Ties are split evenly. Taking the first, as argmax does, would score −1."]
    assert "−∞" in mcterm.grade(level_of("SG"), [[1, 1, 0, 0]], "left,right,up,down").notes[0]
    assert mcterm.grade(level_of("SG"), [[0, 1, 0, 0]]).notes == []


def test_mistakes_are_listed_costliest_first():
    result = mcterm.grade(level_of("XS.G"), [[0, 0, 0, 1], [1, 0, 0, 0]])
    assert [mistake[:4] for mistake in result.mistakes] == [
        ((0, 1), "left", "right", 98),
        ((0, 2), "up", "right", 1),
    ]


@pytest.mark.parametrize("suffix", ["csv", "json"])
@pytest.mark.parametrize("name", ["lake", "blackjack", "fog", "track-bend", "gym:FrozenLake-v1"])
def test_our_export_grades_at_its_own_value(name, suffix):
    own = run_json(f"train {name} --episodes 30000 --seed 1 --save run.npz")["greedy_value"]
    run(f"export run.npz q.{suffix}")
    assert run_json(f"grade {name} q.{suffix}")["greedy_value"] == pytest.approx(own)


def test_a_gymnasium_scripts_table_earns_its_grade():
    env, random, q = (
        gymnasium.make("FrozenLake-v1", max_episode_steps=2000),
        np.random.default_rng(0),
        np.zeros((16, 4)),
    )
    state, _ = env.reset(seed=0)
    for _ in range(60_000):
        action = int(random.integers(4))
        following, reward, ended, _, _ = env.step(action)
        q[state, action] += 0.1 * (reward + 0.99 * q[following].max() - q[state, action])
        state = env.reset()[0] if ended else following
    np.save("q.npy", q)
    mean, error = rollouts(env, lambda seen: q[seen].argmax(), 2000, 0.99)
    value = run_json("grade gym:FrozenLake-v1 q.npy")["greedy_value"]
    assert value == pytest.approx(mean, abs=4 * error)
    assert run_json("grade lake q.npy --actions left,down,right,up")["greedy_value"] == pytest.approx(value)
    assert "try --actions left,down,right,up" in run("grade lake q.npy").stderr


def test_a_blackjack_table_indexed_as_gymnasium_does():
    q = np.zeros((32, 11, 2, 2))
    q[20:, ..., 0] = q[:20, ..., 1] = 1
    assert mcterm.grade("blackjack", q).greedy_value == pytest.approx(-0.350111, abs=1e-6)


def test_within_sets_the_exit_status_and_the_order_is_printed():
    np.save("q.npy", agent_on("cliff").train().q)
    assert [run(f"grade cliff q.npy --within {margin}").exit_code for margin in (10, 0.5)] == [0, 1]
    assert "up, right, down, left" in run("grade cliff q.npy").stdout


def test_refusals():
    with pytest.raises(mcterm.InputError, match=re.escape("needs (6, 4)")):
        graded("\n".join(LINES[:5]))
    with pytest.raises(mcterm.InputError, match="NaN"):
        graded(PLAIN.replace("2.5", "nan"))
