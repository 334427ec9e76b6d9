"""What `grade` makes of a table once it is read. The results of tables/ were worked out apart from mcterm."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import mcterm
from tests.helpers import FIXTURES, level_of, posix_only, run, run_json

LAKE = "gym:FrozenLake-v1"
# The random policy's values on `corners`: Sutton and Barto's figure 4.1.
RANDOM_V = np.array([[0, -14, -20, -22], [-14, -18, -20, -20], [-20, -20, -18, -14], [-22, -20, -14, 0]])


@pytest.fixture(autouse=True)
def tables(own_folders):
    shutil.copytree(FIXTURES / "tables", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("line", "value", "doubt"),
    [
        ("blackjack blackjack-flat-sum-fastest.csv", -0.075852, "read as [ace, dealer, sum]"),
        ("blackjack blackjack-dict-items.csv", -0.075852, None),
        ("blackjack blackjack-chart.csv", -0.075852, None),
        ("bend.txt bend-column-major.csv", -6, "read as [column, row]"),
        (f"{LAKE} lake-not-slippery.csv --gamma 0.8", 0.0062077, f"{LAKE}:is_slippery=false"),
        (f"{LAKE}:is_slippery=false lake-not-slippery.csv --gamma 0.8", 0.32768, None),
        (f"{LAKE} lake-printed-q.txt", 0.532480, None),
        (f"{LAKE} lake-q.pkl", 0.532480, None),
        (f"{LAKE} lake-policy.npy", 0.365167, None),
        (f"{LAKE} lake-policy-printed.txt", 0.365167, None),
        ("gym:CliffWalking-v1 cliff-policy-grid.txt", -15, None),
    ],
)
def test_tables_as_people_have_them(line, value, doubt):
    result = run_json(f"grade {line}")
    assert result["greedy_value"] == pytest.approx(value, abs=1e-6)
    assert result["reading"] in run(f"grade {line}").stdout
    assert [doubt in warning for warning in result["warnings"]] == ([True] if doubt else [])


@pytest.mark.parametrize("name", ["lake-policy.npy", "lake-policy-printed.txt"])
def test_the_value_within_the_cap(name):
    result = run_json(f"grade {LAKE} {name} --gamma 1")
    found = [result[key] for key in ("greedy_value", "capped_value", "arrival_chance", "max_steps")]
    assert found == pytest.approx([0.5, 0.485994, 0.485994, 100], abs=1e-6)


def test_a_taxi_that_is_stuck_at_a_few_starts():
    result = run_json("grade gym:Taxi-v4 taxi-some-stuck.csv")
    assert (result["greedy_value"], result["arriving_starts"], result["starts"]) == (None, 275, 300)
    assert (result["capped_value"], result["arrival_chance"]) == pytest.approx((-9.26, 275 / 300))
    assert "275 of 300 starts" in run("grade gym:Taxi-v4 taxi-some-stuck.csv").stdout


def test_the_cap_where_states_share_an_observation():
    result = mcterm.grade("blackjack", "blackjack-chart.csv")
    assert (result.capped_value, result.arrival_chance) == pytest.approx((-0.075852, 1), abs=1e-6)
    # In the fog it goes either way. It arrives at step 3 by going right twice, and no sooner.
    result = mcterm.grade(level_of("S??G"), {(0, 0): [0, 1, 0, 0], "fog": [0, 0.5, 0, 0.5]}, max_steps=3)
    assert (result.capped_value, result.arrival_chance) == pytest.approx((-3, 0.25))


def suggested(line):
    """The grade by the command that leads the report."""
    command = next(text for text in run(line).stdout.splitlines()[:4] if "mcterm grade" in text)
    return run_json(command.strip().removeprefix("mcterm "))


@pytest.mark.parametrize("name", [LAKE, "lake"])
def test_another_level_leads_the_report(name):
    result = suggested(f"grade {name} lake-not-slippery.csv --gamma 0.8")
    assert (result["greedy_value"], result["warnings"]) == (pytest.approx(0.32768), [])


def test_another_order_leads_the_report():
    assert suggested("grade lake lake-q.pkl")["greedy_value"] == pytest.approx(0.532480, abs=1e-6)
    cliff = mcterm.load_level("cliff")
    np.save("q.npy", mcterm.solve(cliff).q[:, [0, 2, 3, 1]])
    assert suggested("grade cliff q.npy")["actions"] == ["up", "down", "left", "right"]


def test_another_layout_leads_the_report():
    q = mcterm.solve(mcterm.load_level("blackjack")).q
    book = q[80:].reshape(2, 10, 10, 2)  # [ace, sum from 12, dealer]
    np.save("q.npy", book.transpose(2, 1, 0, 3))
    assert suggested("grade blackjack q.npy")["greedy_value"] == pytest.approx(-0.043113, abs=1e-6)


def test_a_half_learned_table_is_not_sent_to_another_level():
    lake = mcterm.load_level(LAKE)
    agents = [mcterm.Agent(lake, seed=seed).train(2000) for seed in range(20)]
    assert [result.command for agent in agents if (result := mcterm.grade(lake, agent.q)).command] == []


def test_a_grid_of_the_same_letters_is_not_taken_for_a_lake():
    assert mcterm.grade("corners", [0] * 15 + [1]).command == ""


def test_a_policy_is_scored_by_its_probabilities():
    # Right arrives and left bumps, so it takes 1 / 0.8 steps.
    result = mcterm.grade(level_of("SG"), [[0, 0.8, 0, 0.2]])
    assert result.greedy_value == pytest.approx(-1.25)
    assert result.notes == ["It is scored as it is. Always taking its likeliest action would score −1."]
    assert mcterm.grade(level_of("SG"), [[0, 0.8, 0, 0.2]], holds="q").greedy_value == pytest.approx(-1)


def test_solve_and_grade_take_a_policy_from_a_file():
    np.save("even.npy", np.full((16, 4), 0.25))
    np.save("v.npy", RANDOM_V)
    assert run_json("solve corners --policy even.npy")["v"][:3] == pytest.approx([-14, -20, -22])
    assert run_json("grade corners v.npy --policy even.npy")["rms_error"] == pytest.approx(0, abs=1e-9)
    line = "solve lake --policy lake-policy.npy --actions left,down,right,up"
    assert run_json(line)["value"] == pytest.approx(0.365167, abs=1e-6)
    assert "state values" in run("solve corners --policy v.npy").stderr


def test_a_prediction_is_judged_by_its_error():
    v = RANDOM_V.astype(float)
    v[0, 1] += 1.4  # one of 14 states
    np.savetxt("v.csv", v, delimiter=",")
    result = run_json("grade corners v.csv --policy random")
    assert (result["rms_error"], result["largest_error"]) == pytest.approx((1.4 / 14**0.5, 1.4))
    assert [run(f"grade corners v.csv --policy random --within {x}").exit_code for x in (0.4, 0.3)] == [0, 1]
    assert "(0,1) −12.6 −14" in " ".join(run("grade corners v.csv --policy random").stdout.split())
    assert suggested("grade corners v.csv")["predicts"] == "random"


def test_state_values_are_otherwise_judged_against_the_optimum():
    result = mcterm.grade(level_of("S..G"), [-3, -2, -1.5, 0])
    assert (result.greedy_value, result.errors.largest, result.warnings) == (-3, 0.5, [])


def test_the_error_of_q():
    # Right is worth −1, and each of the others −2.
    errors = mcterm.grade(level_of("SG"), [[-2, -1, -2, -6]]).errors
    assert (errors.rms, errors.largest) == pytest.approx((2, 4))


def test_numbers_that_cannot_be_right():
    def warnings(q, **options):
        return " ".join(mcterm.grade(level_of("S.G"), q, **options).warnings)

    assert "Every value in it is 0" in warnings(np.zeros((3, 4)))
    assert "1 value above that, such as 7 at (0,1)" in warnings([[-3, -2, -3, -3], [-2, 7, -2, -3]])
    assert "No return here is below −2 at γ 0.5" in warnings([[-3, -1, -2, -2]] * 2, gamma=0.5)
    assert "1 state in which no agent can act" in warnings([[-3, -2, -3, -3]] * 3)
    assert "1 state not in the table" in warnings({0: [-3, -2, -3, -3]})


def test_one_bad_file_does_not_stop_a_class_list():
    Path("bad.pkl").write_bytes(b"\x80\x04broken")
    line = f"grade {LAKE} lake-q.pkl bad.pkl missing.npy lake-policy.npy"
    grades = run_json(line + " --csv class.csv")["grades"]
    assert [each["file"] for each in grades] == line.split()[2:]
    values = [each.get("greedy_value") for each in grades]
    assert values == pytest.approx([0.532480, None, None, 0.365167], abs=1e-6)
    assert ["error" in each for each in grades] == [False, True, True, False]
    rows = list(csv.DictReader(Path("class.csv").read_text("utf-8-sig").splitlines()))
    assert float(rows[0]["greedy_value"]) == values[0]
    assert rows[1]["error"] == grades[1]["error"]
    assert "2 of 4 graded" in run(line).stdout
    assert run(line + " --within 1").exit_code == 1
    assert run(f"grade {LAKE} bad.pkl missing.npy").exit_code == 2


def test_a_bad_flag_stops_a_class_list_at_once():
    result = run(f"grade {LAKE} lake-q.pkl lake-policy.npy --actions left")
    assert (result.exit_code, result.stdout) == (2, "")


@posix_only
def test_file_names_stay_text():
    names = ["=1+1.pkl", "[bold]a[red].pkl", "\x1b[2Jb.pkl", "caf\udce9.pkl"]
    for name in names:
        shutil.copy("lake-q.pkl", name)
    result = run(f"grade {LAKE} '*.pkl' --csv class.csv")
    assert "[bold]a[red].pkl" in result.stdout
    written = Path("class.csv").read_text("utf-8-sig")
    assert "\x1b" not in result.stdout + written
    assert '"\'=1+1.pkl"' in written
    assert len(json.loads(run(f"grade {LAKE} '*.pkl' --json").stdout)["grades"]) == 5


def test_a_class_list_replaces_only_its_own_file():
    line = "grade blackjack 'blackjack*.csv' --csv "
    assert [run(line + "blackjack-class.csv").exit_code for _ in range(2)] == [0, 0]
    assert len(Path("blackjack-class.csv").read_text("utf-8").splitlines()) == 4
    assert "holds something else" in run(line + "taxi-some-stuck.csv").stderr
    assert run(line + "taxi-some-stuck.csv --force").exit_code == 0
    assert "one of the tables" in run(line + "blackjack-chart.csv --force").stderr
