"""Blackjack's rules, as pure functions on cards from an infinite deck."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

ACE = 1
CARD_CHANCE = {value: (4 if value == 10 else 1) / 13 for value in range(1, 11)}
BUST, NATURAL = 22, 23
DEALER_RESULTS = (BUST, 17, 18, 19, 20, 21, NATURAL)


class HouseRules(NamedTuple):
    natural: str  # "wins", "plain" or "pays"
    dealer_hits_soft_17: bool


class Card(NamedTuple):
    rank: int  # 1 to 13
    suit: int

    @property
    def value(self) -> int:
        return min(self.rank, 10)


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # an ace is being counted as 11
    size: int = 0  # counted up to three, which is all that a natural depends on

    def plus(self, value: int) -> "Hand":
        lowest = (self.total - 10 if self.soft else self.total) + value  # with every ace as 1
        soft = (self.soft or value == ACE) and lowest + 10 <= 21
        return Hand(lowest + 10 if soft else lowest, soft, min(self.size + 1, 3))

    @property
    def bust(self) -> bool:
        return self.total > 21

    @property
    def natural(self) -> bool:
        return self.total == 21 and self.size == 2

    @property
    def result(self) -> int:
        if self.bust:
            return BUST
        return NATURAL if self.natural else self.total


def hand_of(cards: Sequence[Card]) -> Hand:
    hand = Hand()
    for card in cards:
        hand = hand.plus(card.value)
    return hand


def shoe(random: Random) -> Iterator[Card]:
    while True:
        yield Card(random.randint(1, 13), random.randrange(4))


def dealer_hits(hand: Hand, hits_soft_17: bool) -> bool:
    return hand.total < 17 or (hits_soft_17 and hand.total == 17 and hand.soft)


def play_dealer(shown: Card, cards: Iterator[Card], hits_soft_17: bool) -> list[Card]:
    dealt = [shown]
    while dealer_hits(hand_of(dealt), hits_soft_17):
        dealt.append(next(cards))
    return dealt


def payoff(player: Hand, dealer_result: int, natural: str) -> float:
    if player.bust:
        return -1.0
    if natural == "wins" and player.natural and dealer_result != NATURAL:
        return 1.0
    dealer = {BUST: 0, NATURAL: 21}.get(dealer_result, dealer_result)
    if player.total > dealer:
        return 1.5 if natural == "pays" and player.natural else 1.0
    return -1.0 if player.total < dealer else 0.0
