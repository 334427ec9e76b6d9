import pytest

from tests.helpers import run, run_json


def test_the_list_names_every_type_and_what_may_change():
    challenges = {each["name"]: each for each in run_json("challenge")["challenges"]}
    assert {each["type"] for each in challenges.values()} == {"lesson", "tune", "build", "blind"}
    assert challenges["creature-of-habit"]["may_change"] == ["epsilon"]
    assert "☆☆☆  first-steps" in run("challenge").stdout


def test_a_tune_is_scored_with_no_screen():
    """The near prize is 1 at once. The far one is 10, after four steps that pay nothing."""
    start = run_json("challenge creature-of-habit")
    solved = run_json("challenge creature-of-habit --epsilon 0.5")
    assert (start["passed"], start["stars"], solved["passed"], solved["stars"]) == (False, 0, True, 3)
    assert len(start["values"]) == 40
    assert min(start["values"]) == pytest.approx(1)
    assert max(solved["values"]) == pytest.approx(10 * 0.95**4)


def test_a_policy_that_never_ends_is_null():
    assert None in run_json("challenge on-the-edge")["values"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("creature-of-habit --alpha 0.1 --json", "lets you change only epsilon"),
        ("creature-of-habit --epsilon 7 --json", "--epsilon"),
        ("heads-or-tails --alpha 1/n --json", "offers 0.001"),
        ("first-steps --json", "needs the screen"),
        ("first-step", "first-steps"),
        ("first-steps", "needs a terminal"),
        ("--epsilon 0.1", "name the challenge"),
    ],
)
def test_what_cannot_be_done_is_refused(line, cause):
    result = run(f"challenge {line}")
    assert result.exit_code == 2
    assert cause in result.stderr
