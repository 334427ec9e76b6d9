"""Every match's result."""

from typing import NamedTuple

from mcterm.analysis.solution import Solution
from mcterm.game import records
from mcterm.game.match import Match
from mcterm.game.opponents import DIFFICULTIES
from mcterm.game.review import review
from mcterm.support.text import number, printable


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


def score_of(match: Match, optimal: Solution | None) -> Score:
    level, opponent = match.level, match.opponent.name
    accuracy = review(match.played, optimal).accuracy if optimal else None
    return Score(level.fingerprint, level.name, opponent, match.result, *match.points, match.length, accuracy)


def record(score: Score) -> None:
    records.append("matches", score)


def best_scores() -> dict[str, Score]:
    """By level: a win before a draw, then the stronger opponent, then the more accurate play."""
    scores = sorted(records.read("matches", Score), key=lambda score: score.merit)
    return {score.level: score for score in scores}
