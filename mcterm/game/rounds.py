"""One round between a person and a greedy policy. The level's referee gives both the same luck."""

from random import Random

from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import members
from mcterm.support.errors import InputError
from mcterm.worlds.referee import FINISHED, GAVE_UP


class Round:
    def __init__(self, opponent: Snapshot, luck: Random, ties: Random) -> None:
        self.opponent, self.level = opponent, opponent.level
        self.referee = self.level.referee(luck, opponent.settings.gamma, opponent.settings.max_steps)
        self.you, self.rival = self.referee.you, self.referee.rival
        self._ties = ties
        self.rival_action = self._choose()  # what it will do when you next move

    @property
    def over(self) -> bool:
        return not self.you.playing

    @property
    def result(self) -> int:
        """1 if you won, −1 if you lost. Finishing beats not finishing, and then the score decides."""
        you_finished, rival_finished = self.you.status == FINISHED, self.rival.status == FINISHED
        if you_finished and rival_finished:
            return compared(self.you.score, self.rival.score)
        return compared(you_finished, rival_finished)

    def move(self, action: int) -> None:
        if self.over:
            raise InputError("The round is over.")
        if not self.level.model.legal[self.level.model.observations[self.you.state], action]:
            raise InputError(self.level.illegal_move)
        self.referee.play(self.you, action)
        self._answer()

    def give_up(self) -> None:
        if not self.over:
            self.you.status = GAVE_UP
            self._answer()

    def _answer(self) -> None:
        """The rival moves once, or to its end if you have reached yours."""
        while self.rival.playing:
            self.referee.play(self.rival, self.rival_action)
            if self.rival.playing:
                self.rival_action = self._choose()
            if self.you.playing:
                return

    def _choose(self) -> int:
        observation = self.level.model.observations[self.rival.state]
        return self._ties.choice(members(self.opponent.policy[observation]))


def compared(yours: float, theirs: float) -> int:
    """1, 0 or −1, where a difference that is only rounding is a tie."""
    if abs(yours - theirs) <= 1e-9 * max(abs(yours), abs(theirs)):
        return 0
    return 1 if yours > theirs else -1
