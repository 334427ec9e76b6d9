"""One round between a person and a greedy policy, in which both have the same luck."""

from dataclasses import dataclass, field
from itertools import tee
from random import Random
from typing import NamedTuple

from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import members
from mcterm.support.errors import InputError
from mcterm.worlds import dealing
from mcterm.worlds.blackjack import HIT, state_of
from mcterm.worlds.cards import Card, hand_of, payoff, play_dealer, shoe
from mcterm.worlds.model import END, RESTART, Event

PLAYING, FINISHED = "playing", "finished"
IN_A_PIT, GAVE_UP, CAPPED = "fell in a pit", "gave up", "ran out of moves"
_LONGEST_WAIT = 2000  # steps: a looping agent is played out at once, and that must feel instant


class Move(NamedTuple):
    state: int
    action: int
    event: int = Event.MOVED
    where: int = 0
    slipped: bool = False


@dataclass
class Side:
    state: int
    status: str = PLAYING
    score: float = 0.0  # the discounted return
    moves: list[Move] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)

    @property
    def playing(self) -> bool:
        return self.status == PLAYING


class Round:
    def __init__(self, opponent: Snapshot, luck: Random, ties: Random) -> None:
        self.opponent, self.level = opponent, opponent.level
        self._ties = ties
        start = self.level.model.start_for(luck.random())
        self.you, self.rival = Side(start), Side(start)
        self.rival_action = self._choose()  # what it will do when you next move

    @property
    def over(self) -> bool:
        return not self.you.playing

    @property
    def result(self) -> int:
        """1 if you won, −1 if you lost. Finishing beats not finishing, and then the score decides."""
        yours, theirs = self.you.status == FINISHED, self.rival.status == FINISHED
        return compared(self.you.score, self.rival.score) if yours and theirs else yours - theirs

    def move(self, action: int) -> None:
        if self.over:
            raise InputError("The round is over.")
        if not self.level.model.legal[self.level.model.observations[self.you.state], action]:
            raise InputError("That would take your speed out of range, or stop the car.")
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

    def _choose(self) -> int:
        return self._ties.choice(
            members(self.opponent.policy[self.level.model.observations[self.rival.state]])
        )

    def _play(self, side: Side, action: int) -> None:
        raise NotImplementedError


class Race(Round):
    """On a grid or a racetrack. The nth move of either side is settled by the same draw."""

    def __init__(self, opponent: Snapshot, luck: Random, ties: Random) -> None:
        super().__init__(opponent, luck, ties)
        route = int(self.level.model.steps_to_goal[self.you.state])
        self.cap = max(min(opponent.settings.max_steps, _LONGEST_WAIT), 4 * route)
        self._luck = luck
        self._draws: list[tuple[float, float]] = []

    def _play(self, side: Side, action: int) -> None:
        model, t = self.level.model, len(side.moves)
        if t == len(self._draws):
            self._draws.append((self._luck.random(), self._luck.random()))
        luck, restart_luck = self._draws[t]
        outcome = side.state, action, model.outcome_for(side.state, action, luck)
        event, following = int(model.event[outcome]), int(model.next[outcome])
        slipped = model.slips and outcome[2] > 0
        side.moves.append(Move(side.state, action, event, int(model.where[outcome]), slipped))
        side.score += self.opponent.settings.gamma**t * float(model.reward[outcome])
        if following == END:
            side.status = IN_A_PIT if event == Event.PIT else FINISHED
            return
        side.state = model.start_for(restart_luck) if following == RESTART else following
        if t + 1 == self.cap:
            side.status = CAPPED


class Deal(Round):
    """A hand of Blackjack. Both sides draw the same cards, and the dealer has a shoe apart."""

    def __init__(self, opponent: Snapshot, luck: Random, ties: Random) -> None:
        super().__init__(opponent, luck, ties)
        cards, shown = dealing.opening(self.you.state, luck)
        self.you.cards, self.rival.cards = list(cards), list(cards)
        self.dealer = play_dealer(shown, shoe(luck), self.level.spec.dealer_hits_soft_17)
        self._yours, self._theirs = tee(shoe(luck))

    def _play(self, side: Side, action: int) -> None:
        side.moves.append(Move(side.state, action))
        if action == HIT:
            side.cards.append(next(self._yours if side is self.you else self._theirs))
        hand = hand_of(side.cards)
        if action == HIT and not hand.bust:
            side.state = state_of(hand, self.dealer[0].value)
            return
        side.status = FINISHED
        side.score = payoff(hand, hand_of(self.dealer).result, self.level.spec.natural)


def compared(yours: float, theirs: float) -> int:
    """1, 0 or −1, where a difference that is only rounding is a tie."""
    margin = 1e-9 * max(abs(yours), abs(theirs))
    return (yours > theirs + margin) - (theirs > yours + margin)
