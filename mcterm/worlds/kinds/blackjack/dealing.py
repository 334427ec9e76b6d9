"""Real cards: for an episode that the model has already played, and for a match.

Every way of reaching a hand is drawn with its true odds: cards are dealt until they match.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from random import Random
from typing import NamedTuple

from mcterm.worlds.kinds.blackjack.cards import Card, HouseRules, hand_of, payoff, play_dealer, shoe
from mcterm.worlds.kinds.blackjack.states import HIT, TRUE_STATES, state_of
from mcterm.worlds.model import Model, Outcome
from mcterm.worlds.referee import FINISHED, Move, Referee, Side


class Deal(NamedTuple):
    opening: list[Card]  # the player's first cards
    hits: list[Card]
    dealer: list[Card]


class Dealer(Referee):
    """A hand in a match. Both sides draw the same cards, and the dealer has a shoe apart."""

    round_name = "hand"
    usual_rounds = 10
    adds_up_scores = True

    def __init__(self, model: Model, luck: Random, rules: HouseRules) -> None:
        super().__init__(model, luck, gamma=1.0, max_steps=0)
        self._rules = rules
        first_cards, shown = opening(self.you.state, luck)
        self.cards = play_dealer(shown, shoe(luck), rules.dealer_hits_soft_17)
        self._hands = list(first_cards), list(first_cards)
        self._shoes = tee(shoe(luck))

    def cards_of(self, side: Side) -> list[Card]:
        return self._hands[self._seat(side)]

    def play(self, side: Side, action: int) -> None:
        side.moves.append(Move(side.state, action))
        if action == HIT:
            self.cards_of(side).append(next(self._shoes[self._seat(side)]))
        hand = hand_of(self.cards_of(side))
        if action == HIT and not hand.bust:
            side.state = state_of(hand, self.cards[0].value)
            return
        side.status = FINISHED
        side.score = payoff(hand, hand_of(self.cards).result, self._rules.natural)

    def _seat(self, side: Side) -> int:
        return 0 if side is self.you else 1


def deal_for(model: Model, rules: HouseRules, outcomes: Sequence[Outcome], random: Random) -> Deal:
    first_cards, shown = opening(outcomes[0][0], random)
    hits, dealer = [], [shown]
    for outcome in outcomes:
        _, action, _ = outcome
        result = int(model.where[outcome])  # the card drawn, or the dealer's result
        if action == HIT:
            hits.append(_worth(result, shoe(random)))
        else:
            dealer = dealer_hand(rules, shown, result, random)
    return Deal(first_cards, hits, dealer)


def opening(state: int, random: Random) -> tuple[list[Card], Card]:
    """The player's first cards and the dealer's face-up card."""
    hand, dealer = TRUE_STATES[state]
    size = 3 if hand.total == 21 and not hand.natural else 2  # only an exploring start opens on these
    cards = shoe(random)

    def matches(dealt: list[Card]) -> bool:
        return not hand_of(dealt).bust and state_of(hand_of(dealt), dealer) == state

    return _until(lambda: [next(cards) for _ in range(size)], matches), _worth(dealer, cards)


def dealer_hand(rules: HouseRules, shown: Card, result: int, random: Random) -> list[Card]:
    cards = shoe(random)
    return _until(
        lambda: play_dealer(shown, cards, rules.dealer_hits_soft_17),
        lambda dealt: hand_of(dealt).result == result,
    )


def _worth(value: int, cards: Iterator[Card]) -> Card:
    return next(card for card in cards if card.value == value)


def _until(deal: Callable[[], list[Card]], matches: Callable[[list[Card]], bool]) -> list[Card]:
    while not matches(dealt := deal()):
        pass
    return dealt
