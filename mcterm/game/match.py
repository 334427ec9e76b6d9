"""A number of rounds, and who won them."""

from random import Random

from mcterm.game.opponents import Opponent
from mcterm.game.rounds import Round, compared
from mcterm.learning.snapshot import Snapshot
from mcterm.worlds.referee import FINISHED

_TRIAL_ROUNDS = 5


class Match:
    def __init__(self, opponent: Opponent, length: int | None = None, seed: int | None = None) -> None:
        self.opponent, self.level = opponent, opponent.snapshot.level
        self.rounds: list[Round] = []
        self._seeds = Random(seed)
        self.next_round()
        referee = self.round.referee
        self.length = length or referee.usual_rounds
        self.round_name = referee.round_name
        # Under ε a reckless route takes most rounds, and only the sum shows what its rare disasters cost.
        self.adds_up_scores = referee.adds_up_scores or self.round.epsilon > 0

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
    def under_review(self) -> list[Round]:
        """The round that has just ended, or all of them once the match has."""
        return self.rounds if self.over else [self.round]

    @property
    def points(self) -> tuple[float, float]:
        """Yours and the rival's: the sum of the scores, or else the rounds won."""
        played = self.played
        if self.adds_up_scores:
            return sum(each.you.score for each in played), sum(each.rival.score for each in played)
        return sum(each.result > 0 for each in played), sum(each.result < 0 for each in played)

    @property
    def finishes(self) -> tuple[int, int]:
        """How many rounds you have finished, and how many the rival has."""
        yours = sum(each.you.status == FINISHED for each in self.played)
        return yours, sum(each.rival.status == FINISHED for each in self.played)

    @property
    def is_decided_by_finishes(self) -> bool:
        """Where scores add up, finishing comes first: giving up would otherwise save the cost of a walk."""
        yours, theirs = self.finishes
        return self.adds_up_scores and yours != theirs

    @property
    def result(self) -> int:
        if self.is_decided_by_finishes:
            return compared(*self.finishes)
        return compared(*self.points)

    def next_round(self) -> None:
        self.rounds.append(Round(self.opponent, len(self.rounds) + 1, self._seeds))


def is_ready_to_play(snapshot: Snapshot) -> bool:
    """Whether in most of a few trial rounds it finishes, and does so by moves that it has tried before."""
    seeds, model, known = (
        Random(0),
        snapshot.level.model,
        (snapshot.estimates["visits"] > 0) | snapshot.given(),
    )
    sound_rounds = 0
    for number in range(_TRIAL_ROUNDS):
        trial = Round(Opponent(snapshot), number, seeds)
        trial.give_up()  # which leaves the agent to play on
        moves = trial.rival.moves
        has_tried_them = all(known[model.observations[move.state], move.chosen] for move in moves)
        if trial.rival.status == FINISHED and has_tried_them:
            sound_rounds += 1
    return sound_rounds > _TRIAL_ROUNDS / 2
