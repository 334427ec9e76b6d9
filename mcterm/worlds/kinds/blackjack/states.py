"""Blackjack's states: the player's hand and the dealer's card.

A natural is a state of its own with the observation of any other soft 21: the agent cannot tell them
apart, but the payoff can.
"""

from mcterm.worlds.kinds.blackjack.cards import CARD_CHANCE, Hand

STICK, HIT = 0, 1
HARD_TOTALS, SOFT_TOTALS = range(4, 22), range(12, 22)
OBSERVATIONS = [
    (total, dealer, soft)
    for soft, totals in enumerate((HARD_TOTALS, SOFT_TOTALS))
    for total in totals
    for dealer in CARD_CHANCE
]
TRUE_STATES = [(Hand(total, bool(soft), 3), dealer) for total, dealer, soft in OBSERVATIONS] + [
    (Hand(21, True, 2), dealer) for dealer in CARD_CHANCE
]
_INDEX = {state: index for index, state in enumerate(TRUE_STATES)}


def state_of(hand: Hand, dealer: int) -> int:
    return _INDEX[hand if hand.natural else Hand(hand.total, hand.soft, 3), dealer]
