"""A number of rounds, and who won them."""

from random import Random

from mcterm.game.rounds import Round, compared
from mcterm.learning.snapshot import Snapshot


class Match:
    def __init__(self, opponent: Snapshot, length: int | None = None, seed: int | None = None) -> None:
        self.opponent = opponent
        self.rounds: list[Round] = []
        self._seeds = Random(seed)
        self.next_round()
        referee = self.round.referee
        self.length = length or referee.usual_rounds
        self.round_name, self.adds_up_scores = referee.round_name, referee.adds_up_scores

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def played(self) -> list[Round]:
        return [each for each in self.rounds if each.over]

    @property
    def over(self) -> bool:
        return len(self.played) == self.length

    @property
    def points(self) -> tuple[float, float]:
        """Yours and the rival's: the sum of the scores, or else the rounds won."""
        played = self.played
        if self.adds_up_scores:
            return sum(each.you.score for each in played), sum(each.rival.score for each in played)
        return sum(each.result > 0 for each in played), sum(each.result < 0 for each in played)

    @property
    def result(self) -> int:
        return compared(*self.points)

    def next_round(self) -> None:
        # Streams of the round's own: how long one round lasts has no bearing on the next one's luck.
        luck, ties = (Random(self._seeds.getrandbits(64)) for _ in range(2))
        self.rounds.append(Round(self.opponent, luck, ties))
