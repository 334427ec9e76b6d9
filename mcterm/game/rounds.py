"""One round between a person and an opponent. Both have the same luck."""

from random import Random

import numpy as np

from mcterm.game.opponents import Opponent, shared_epsilon
from mcterm.support.arrays import members
from mcterm.support.errors import InputError
from mcterm.worlds.referee import FINISHED, GAVE_UP, Side


class Round:
    def __init__(self, opponent: Opponent, number: int, seeds: Random) -> None:
        snapshot = opponent.snapshot
        self.opponent, self.level, self.number = opponent, snapshot.level, number
        self.epsilon = shared_epsilon(snapshot)
        # Streams of the round's own: how long one round lasts has no bearing on the next one's luck.
        luck, self._choices, self._exploring = (Random(seeds.getrandbits(64)) for _ in range(3))
        self._exploring_draws: list[tuple[float, float]] = []  # for each move: whether, and which way
        self.referee = self.level.referee(luck, snapshot.settings.gamma, snapshot.settings.max_steps)
        self.you, self.rival = self.referee.you, self.referee.rival
        self.rival_guesses: set[int] = set()  # which of its moves, from 0, it chose at random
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
        if action not in self._legal_actions(self.you):
            raise InputError(self.level.illegal_move)
        self._play(self.you, action)
        self._answer()

    def give_up(self) -> None:
        if not self.over:
            self.you.status = GAVE_UP
            self._answer()

    def _answer(self) -> None:
        """The rival moves once, or to its end if you have reached yours."""
        while self.rival.playing:
            self._play(self.rival, self.rival_action)
            if self.rival.playing:
                self.rival_action = self._choose()
            if self.you.playing:
                return

    def _play(self, side: Side, action: int) -> None:
        """With chance ε a random action is taken instead. The nth move of either side has the same draw."""
        t = len(side.moves)
        if t == len(self._exploring_draws):
            self._exploring_draws.append((self._exploring.random(), self._exploring.random()))
        whether, which = self._exploring_draws[t]
        taken = action
        if whether < self.epsilon:
            legal = self._legal_actions(side)
            taken = legal[int(which * len(legal))]
        self.referee.play(side, taken)
        if taken != action:
            side.moves[t] = side.moves[t]._replace(in_place_of=action)

    def _choose(self) -> int:
        if self._choices.random() < self.opponent.random_share:
            self.rival_guesses.add(len(self.rival.moves))
            return self._choices.choice(self._legal_actions(self.rival))
        observation = self.level.model.observations[self.rival.state]
        return self._choices.choice(members(self.opponent.snapshot.policy[observation]))

    def _legal_actions(self, side: Side) -> list[int]:
        model = self.level.model
        return list(np.flatnonzero(model.legal[model.observations[side.state]]).tolist())


def compared(yours: float, theirs: float) -> int:
    """1, 0 or −1, where a difference that is only rounding is a tie."""
    if abs(yours - theirs) <= 1e-9 * max(abs(yours), abs(theirs)):
        return 0
    return 1 if yours > theirs else -1
