"""A match in words: its rules, how each round went, its mistakes and its result."""

from collections.abc import Sequence
from math import isfinite
from typing import ClassVar, NamedTuple

from mcterm.analysis.solution import Solution
from mcterm.game.match import Match
from mcterm.game.opponents import Opponent
from mcterm.game.review import Mistake, Review, review
from mcterm.game.rounds import Round, compared
from mcterm.render.palette import Line, Palette, clipped, paragraph
from mcterm.support.text import number, plural, signed
from mcterm.worlds.referee import FINISHED, GAVE_UP, Side

# A glyph and a colour for each side, and for each result of a round.
YOU, RIVAL = ("●", "accent"), ("@", "agent")
WINNERS = {1: YOU, 0: ("=", "faint"), -1: RIVAL}
WRONG, RIGHT = "✗", "✓"
RESULT_COLOURS = {1: "good", 0: "text", -1: "bad"}
_WIDEST_RESULTS = 54
# Said only where the result hides it.
_BETTER_PLAYERS = {1: "Luck aside, you played better.", -1: "Luck aside, the agent played better."}


class Row(NamedTuple):
    """One line of a table that has a column for each side."""

    label: str
    yours: str = "·"
    theirs: str = "·"
    result: int | None = None


class MatchReport:
    """Each family of level has a subclass, which its world view names."""

    sheet_title: ClassVar[str]

    def __init__(self, match: Match) -> None:
        self.match, self.level = match, match.level

    def rules(self) -> list[str]:
        """How to play, in paragraphs, with the most needed first."""
        raise NotImplementedError

    def luck_label(self) -> str:
        """The chance that a move goes astray, in a few words."""
        return ""

    def score_row(self) -> Row:
        """The figure that the two are racing on, as it stands."""
        raise NotImplementedError

    def round_verdict(self) -> str:
        raise NotImplementedError

    def final_score(self) -> str:
        """The end of a sentence that names the match's winner."""
        raise NotImplementedError

    def sheet(self, length: int) -> list[Row]:
        """The latest of what has been played, in at most so many rows."""
        raise NotImplementedError

    def mistake_place(self, mistake: Mistake) -> str:
        """Where it was made, for a list."""
        raise NotImplementedError

    def mistake_sentence(self, mistake: Mistake) -> str:
        raise NotImplementedError

    def totals(self) -> str:
        """Where scores add up: both sums, with the winner's first."""
        yours, theirs = map(signed, self.match.points)
        if self.match.result == 0:
            return f"{yours} each"
        return f"{yours} to its {theirs}" if self.match.result > 0 else f"{theirs} to your {yours}"

    def ending(self, played: Round, side: Side) -> str:
        """How a side's round ended, for a table."""
        return signed(side.score) if side.status == FINISHED else side.status

    def headline(self) -> str:
        """Once the match is over."""
        verdicts = {1: "★ You win the match", 0: "The match is a draw", -1: "The agent wins the match"}
        return f"{verdicts[self.match.result]}, {self.final_score()}."

    def round_rows(self) -> list[Row]:
        """One for each round that has been played."""
        return [
            Row(
                f"{self.match.round_name} {each.number}",
                self.ending(each, each.you),
                self.ending(each, each.rival),
                each.result,
            )
            for each in self.match.played
        ]

    def skill_rows(self, optimal: Solution | None) -> list[Row]:
        """Accuracy and the value given up, over the rounds that have been played."""
        if optimal is None or not self.match.played:
            return [Row("accuracy"), Row("value lost")]
        yours, theirs = (review(self.match.played, optimal, of_rival) for of_rival in (False, True))
        return [
            Row("accuracy", _percent(yours.accuracy), _percent(theirs.accuracy)),
            Row("value lost", number(yours.cost, 3), number(theirs.cost, 3)),
        ]

    @property
    def _gave_up(self) -> bool:
        """In any round under review, whose moves then tell only part of the story."""
        return any(each.you.status == GAVE_UP for each in self.match.under_review)

    def review_summary(self, found: Review) -> str:
        """It says whether it is of the round or of the whole match."""
        where = "the match" if self.match.over else f"this {self.match.round_name}"
        if found.mistakes:
            return f"{plural(found.wrong_moves, 'mistake')} in {where} cost you {number(found.cost, 3)}."
        if self._gave_up:
            return "You made no mistake before giving up."
        return f"You made no mistake in {where}."

    def result(self, optimal: Solution | None, width: int, height: int, palette: Palette) -> list[Line]:
        """The whole match, for its result card. If its rounds do not fit, they are counted instead."""
        match = self.match
        head = paragraph(self.headline(), width, palette, RESULT_COLOURS[match.result], bold=True)
        foot, totals = [], self.skill_rows(optimal)
        if optimal:
            found = review(match.played, optimal)
            text = self.review_summary(found)
            if found.mistakes:
                text += f" {self.mistake_sentence(found.mistakes[0])}"
            foot = paragraph(text, width, palette)
            skill = compared(review(match.played, optimal, of_rival=True).cost, found.cost)
            if skill not in (0, match.result) and not self._gave_up:
                head += paragraph(_BETTER_PLAYERS[skill], width, palette)
        rounds = self.round_rows()
        if len(head) + len(rounds) + len(totals) + len(foot) + 3 > height:
            results = [row.result for row in rounds]
            yours, theirs = (plural(results.count(side), match.round_name) for side in (1, -1))
            rounds = [Row("did better in", yours, theirs)]
        return [*head, [], *table(rounds + totals, min(width, _WIDEST_RESULTS), palette), [], *foot]


def opponent_summary(opponent: Opponent) -> str:
    """Why it is as strong as it is, and what it earns if that is known."""
    habit = f"has learned from {plural(opponent.snapshot.episodes, 'episode')}"
    if opponent.table:
        habit = "follows the table that you gave"
    if opponent.random_share:
        habit = f"chooses {opponent.random_share:.0%} of its moves at random"
    return f"{habit}, and averages {number(opponent.value, 3)}" if isfinite(opponent.value) else habit


def how_often(times: int) -> str:
    """Nothing for once."""
    if times == 1:
        return ""
    return "twice" if times == 2 else f"{times} times"


def table(rows: Sequence[Row], width: int, palette: Palette) -> list[Line]:
    """The rows under the two sides' names, each with the glyph of its winner."""
    label_width = max((len(row.label) for row in rows), default=0)
    has_results = any(row.result is not None for row in rows)
    column = (width - label_width - (3 if has_results else 0)) // 2
    names = [palette(" " * label_width)]
    for name, (glyph, colour) in (("you", YOU), ("agent", RIVAL)):
        heading = f"{glyph} {name}" if column > len(name) + 2 else name
        names.append(palette(heading.rjust(column), colour, True))
    lines = [names]
    for row in rows:
        line = [palette(row.label.ljust(label_width), "faint")]
        for text in (row.yours, row.theirs):
            line.append(palette(clipped(text, column - 1).rjust(column), "rule" if text == "·" else "text"))
        if row.result is not None:
            glyph, colour = WINNERS[row.result]
            line.append(palette(f"  {glyph}", colour))
        lines.append(line)
    return lines


def _percent(share: float | None) -> str:
    """It is 100% only if there was no mistake."""
    if share is None:
        return "·"
    return "99%" if 0.99 < share < 1 else f"{share:.0%}"
