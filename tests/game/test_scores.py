import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import mcterm
from mcterm.game import drill
from mcterm.game.campaign import progress
from mcterm.game.campaign.loading import load_challenge
from mcterm.game.records import VERSION, scores_path
from mcterm.game.scores import Score, best_scores, record
from tests.helpers import FIXTURES

WIN = Score("abc", "Cliff", "easy", 1, 2, 1, 3, 0.5)
RECORDING = """
import sys
from mcterm.game.scores import Score, record
for index in range(25):
    record(Score(f"{sys.argv[1]}{index}", "name", "easy", 1, 2, 1, 3, None))
"""


def test_the_best_result_is_the_win_against_the_strongest():
    hard_win = WIN._replace(opponent="hard", accuracy=0.1)
    for score in (WIN, hard_win, WIN._replace(opponent="hard", result=0, accuracy=1.0)):
        record(score)
    assert best_scores() == {"abc": hard_win}


def test_two_copies_at_once_lose_nothing():
    children = [subprocess.Popen([sys.executable, "-c", RECORDING, name]) for name in "ab"]
    assert [child.wait() for child in children] == [0, 0]
    assert len(best_scores()) == 50


def test_format_1_opens_whole():
    scores_path().parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "scores-1.sqlite", scores_path())
    fingerprint = mcterm.load_level("cliff").fingerprint
    assert best_scores() == {fingerprint: Score(fingerprint, "Cliff Walking", "hard", 1, 2, 1, 3, 0.75)}
    record(WIN)
    assert len(best_scores()) == 2


def test_format_2_opens_whole():
    scores_path().parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "scores-2.sqlite", scores_path())
    blackjack = mcterm.load_level("blackjack")
    assert best_scores() == {"abc": WIN}
    assert progress.best_stars() == {load_challenge("mind-the-gap").key: 2}
    assert drill.past_answers(blackjack) == [drill.Answer(blackjack.fingerprint, 16, 10, 0, 0, 0.25)]


@pytest.mark.parametrize("reason", ["newer", "not a database"])
def test_a_file_that_cannot_be_used_is_left_alone(reason):
    record(WIN)
    with closing(sqlite3.connect(scores_path())) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    if reason != "newer":
        scores_path().write_text("shopping list " * 20)
    before = scores_path().read_bytes()
    for use in (best_scores, lambda: record(WIN)):
        with pytest.raises(mcterm.McTermError, match=reason):
            use()
    assert scores_path().read_bytes() == before
