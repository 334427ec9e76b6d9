"""Every match's result, in a SQLite file, whose transactions keep it whole and let copies share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from mcterm.analysis.solution import Solution
from mcterm.game.match import Match
from mcterm.game.opponents import DIFFICULTIES
from mcterm.game.review import accuracies
from mcterm.support.errors import McTermError
from mcterm.support.files import data_folder
from mcterm.support.text import number, printable

VERSION = 1


class Score(NamedTuple):
    level: str  # its fingerprint, so that an edited level has results of its own
    name: str
    opponent: str  # a difficulty, or the episodes that it had learned from
    result: int
    yours: float
    theirs: float
    rounds: int
    accuracy: float | None

    @property
    def merit(self) -> tuple[float, ...]:
        strength = DIFFICULTIES.index(self.opponent) if self.opponent in DIFFICULTIES else 0
        return self.result, strength, self.accuracy or 0.0, self.yours - self.theirs

    @property
    def verb(self) -> str:
        if self.result == 0:
            return "drew"
        return "won" if self.result > 0 else "lost"

    @property
    def badge(self) -> str:
        """For a line of a list."""
        if self.result <= 0:
            return self.verb
        return f"★ beat {self.opponent}" if self.opponent in DIFFICULTIES else "★ won"

    def __str__(self) -> str:
        skill = "" if self.accuracy is None else f", {self.accuracy:.0%} accurate"
        points = f"{number(self.yours)} to {number(self.theirs)}"
        return f"{self.verb} {points} against {printable(self.opponent)}{skill}"


def score_of(match: Match, opponent: str, optimal: Solution | None) -> Score:
    level, accuracy = match.opponent.level, accuracies(match, optimal)[0]
    return Score(level.fingerprint, level.name, opponent, match.result, *match.points, match.length, accuracy)


def scores_path() -> Path:
    return data_folder() / "scores.sqlite"


def record(score: Score) -> None:
    with _opened(writing=True) as database:
        database.execute(f"CREATE TABLE IF NOT EXISTS matches ({', '.join(Score._fields)}, played)")
        database.execute(f"PRAGMA user_version = {VERSION}")
        database.execute(f"INSERT INTO matches VALUES ({'?, ' * len(score)}datetime('now'))", score)


def best_scores() -> dict[str, Score]:
    """By level: a win before a draw, then the stronger opponent, then the more accurate play."""
    if not scores_path().exists():
        return {}
    with _opened(writing=False) as database:
        if not _version(database):
            return {}
        rows = database.execute(f"SELECT {', '.join(Score._fields)} FROM matches").fetchall()
        scores = msgspec.convert(rows, list[Score])
    return {score.level: score for score in sorted(scores, key=lambda score: score.merit)}


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _opened(writing: bool) -> Iterator[sqlite3.Connection]:
    path = scores_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if _version(database) > VERSION:
                raise McTermError(f"{path} is from a newer mcterm. Upgrade to use its results.")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError, msgspec.ValidationError) as error:
        raise McTermError(f"Cannot use the results in {path}: {error}.") from None
