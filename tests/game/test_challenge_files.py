import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcterm.game.campaign import progress
from mcterm.game.campaign.building import Site
from mcterm.game.campaign.challenge_file import challenge_from_text
from mcterm.game.campaign.crowd import Attempt
from mcterm.game.campaign.loading import CAMPAIGN, campaign_path, challenges_by_chapter, load_challenge
from mcterm.game.records import scores_path
from mcterm.game.scores import best_scores
from mcterm.support.errors import InputError
from tests.helpers import FIXTURES

HOMEWORK = """name = "Homework"
[agent]
epsilon = 0.5
gamma = 1
episodes = 200
[challenge]
type = "tune"
may_change = ["epsilon"]
goal = -2
agents = 5
brief = "Walk. Arrive."
---
S.G
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"tune"', '"tuen"', 7, "tune"),
        ("may_change", "may_chnage", 8, "may_change"),
        ('["epsilon"]', '["episodes"]', 8, "cannot be tuned"),
        ('["epsilon"]', '["sampling"]', 8, "no use for sampling"),
        ('["epsilon"]', '["epsilon", "alpha", "gamma", "visits", "method"]', 8, "at most 4"),
        ('["epsilon"]', '"epsilon"', 8, "a list of settings"),
        ("goal = -2", 'goal = "high"', 9, "goal"),
        ("goal = -2\n", "", 6, "needs a line such as goal"),
        ("agents = 5", "agents = 5000", 10, "from 1 to 200"),
        ("agents = 5", "stars = [3, 2, 1]", 10, "the least first"),
        ("agents = 5", 'reach = "Q"', 10, "not one of this level's tiles"),
        ("agents = 5", 'place = "#"', 10, "a tune challenge has no place"),
        ("episodes = 200", "episodes = 900000000", 5, "agents × episodes"),
        ("episodes = 200\n", "", 2, "needs its budget"),
        ("epsilon = 0.5", "epsilon = 5", 3, "epsilon"),
        ("---", "[challenge.choices]\nepsilon = [0, 7]\n---", 13, "epsilon"),
    ],
)
def test_a_bad_file_gets_its_line_and_its_cause(old, new, line, cause):
    with pytest.raises(InputError, match=rf"^work\.txt\D+{line}\b.*{cause}"):
        challenge_from_text(HOMEWORK.replace(old, new), "work.txt")


@given(st.sampled_from(CAMPAIGN), st.data())
def test_a_file_with_a_line_lost_or_a_value_changed_opens_or_is_refused(name, data):
    lines = campaign_path(name).read_text("utf-8").split("\n")
    index = data.draw(st.integers(0, len(lines) - 1))
    value = data.draw(st.sampled_from(["", "0", "-1", "nan", "true", '""', '"#"', "[]", "[[]]", "{}"]))
    lines[index] = lines[index].split("=")[0] + f"= {value}" if value else ""
    try:
        outcome = challenge_from_text("\n".join(lines), "work.txt").name
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith("work.txt")


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        ("goal = -2", -2),  # two steps
        ("goal = -2\njudged_gamma = 0.5", -1.5),
        # With ε = 0.5, right has a chance of 5/8 and left 1/8. So the values of the start and the middle
        # are s = -1 + 5m/8 + 3s/8 and m = -1 + s/8 + 2m/8.
        ('goal = -2\nmeasure = "earning"', -3.52),
        ('goal = 0.9\nreach = "G"', 1),
        ('goal = 0.9\nreach = "G"\navoid = "."', 0),
    ],
)
def test_each_measure_is_exact(rules, score):
    challenge = challenge_from_text(HOMEWORK.replace("goal = -2", rules))
    assert Attempt(challenge, {}).result().scores == pytest.approx([score] * 5)


def test_learning_in_stages_or_being_watched_changes_no_score():
    challenge = load_challenge("heads-or-tails")
    attempt = Attempt(challenge, {"alpha": 0.1})
    scores = list(attempt.standings(7))[-1].scores.tolist()
    assert scores == attempt.result().scores.tolist()
    assert scores[3] == challenge.goal.score(attempt.agent(3).train().snapshot())


def test_pieces_go_only_on_floor_and_cannot_shut_the_way():
    rules = 'type = "build"\nplace = "##"\nreach = "G"\ngoal = 1\nbrief = "Go."'
    site = Site(challenge_from_text(f"[agent]\nepisodes = 9\n[challenge]\n{rules}\n---\nS.G\n...\n"))
    site.place(1, "#")
    for cell, cause in ((0, "bare floor"), (2, "bare floor"), (4, "Not placed")):
        with pytest.raises(InputError, match=cause):
            site.place(cell, "#")
    assert (site.level.spec.rows, site.left("#")) == (("S#G", "..."), 1)


def test_progress_keeps_the_best_and_outlasts_rewording_but_not_new_rules():
    for stars in (0, 2, 1):
        progress.record(challenge_from_text(HOMEWORK), stars)
    assert progress.best_stars() == {challenge_from_text(HOMEWORK.replace("Walk.", "Run.")).key: 2}
    assert challenge_from_text(HOMEWORK.replace("-2", "-9")).key not in progress.best_stars()
    assert len({load_challenge(name).key for name in CAMPAIGN}) == len(CAMPAIGN)


def test_progress_joins_the_last_releases_scores_and_loses_none():
    scores_path().parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "scores-1.sqlite", scores_path())
    before = best_scores()
    assert (len(before), progress.best_stars()) == (1, {})
    progress.record(load_challenge("first-steps"), 3)
    assert (best_scores(), list(progress.best_stars().values())) == (before, [3])


def test_homework_in_levels_is_listed_even_if_it_is_broken():
    Path("levels").mkdir()
    for name, text in (("a", HOMEWORK), ("b", HOMEWORK.replace('"tune"', "7")), ("c", "S.G")):
        Path(f"levels/{name}.txt").write_text(text)
    sound, broken = challenges_by_chapter()["Your challenges"].values()
    assert sound.title == "Homework"
    assert "b.txt" in broken
