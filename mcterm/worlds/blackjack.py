"""Blackjack's model, enumerated from its rules.

A state is the player's hand and the dealer's card. A natural is a state of its own that shares the
row of any other soft 21: the agent cannot tell them apart, but the payoff can.
"""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from mcterm.support.errors import InputError
from mcterm.worlds.cards import CARD_CHANCE, DEALER_RESULTS, Hand, dealer_hits, payoff
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Event, Model
from mcterm.worlds.spec import LevelSpec

STICK, HIT = 0, 1
HARD_TOTALS, SOFT_TOTALS = range(4, 22), range(12, 22)
SEEN = [
    (total, dealer, soft)
    for soft, totals in enumerate((HARD_TOTALS, SOFT_TOTALS))
    for total in totals
    for dealer in CARD_CHANCE
]
TRUE_STATES = [(Hand(total, bool(soft), 3), dealer) for total, dealer, soft in SEEN] + [
    (Hand(21, True, 2), dealer) for dealer in CARD_CHANCE
]
_INDEX = {state: index for index, state in enumerate(TRUE_STATES)}


def state_of(hand: Hand, dealer: int) -> int:
    return _INDEX[hand if hand.natural else Hand(hand.total, hand.soft, 3), dealer]


@cache
def dealer_odds(hand: Hand, hits_soft_17: bool) -> dict[int, float]:
    if not dealer_hits(hand, hits_soft_17):
        return {hand.result: 1.0}
    odds = dict.fromkeys(DEALER_RESULTS, 0.0)
    for value, chance in CARD_CHANCE.items():
        for result, then in dealer_odds(hand.plus(value), hits_soft_17).items():
            odds[result] += chance * then
    return odds


def build(spec: LevelSpec) -> Level:
    outcomes = np.zeros((len(TRUE_STATES), 2, len(CARD_CHANCE), 4))  # chance, next, reward, where
    outcomes[..., 1] = END
    for state, (hand, dealer) in enumerate(TRUE_STATES):
        odds = dealer_odds(Hand().plus(dealer), spec.dealer_hits_soft_17)
        outcomes[state, STICK, : len(odds)] = [
            (chance, END, payoff(hand, result, spec.natural), result) for result, chance in odds.items()
        ]
        outcomes[state, HIT] = [
            (chance, END, -1, value)
            if (drawn := hand.plus(value)).bust
            else (chance, state_of(drawn, dealer), 0, value)
            for value, chance in CARD_CHANCE.items()
        ]
    starts = _deals(spec.start)
    leads_to = outcomes[..., 1].astype(np.int32)
    model = Model(
        observations=np.array(
            [_INDEX[hand._replace(size=3), dealer] for hand, dealer in TRUE_STATES], np.int32
        ),
        legal=np.ones((len(SEEN), 2), bool),
        starts=np.array(list(starts), np.int32),
        start_chance=np.array(list(starts.values())),
        chance=outcomes[..., 0].copy(),
        next=leads_to,
        reward=outcomes[..., 2].copy(),
        event=np.where(leads_to == END, Event.ARRIVED, Event.MOVED).astype(np.uint8),
        where=outcomes[..., 3].astype(np.int32),
    )
    return Level(spec, model, ["stick", "hit"], ("sum", "dealer", "usable_ace"), np.array(SEEN))


def _deals(start: tuple[int, ...]) -> dict[int, float]:
    if start:
        if start not in SEEN:
            raise InputError(
                "a Blackjack start is SUM,DEALER,ACE, such as 13,2,1: a sum of 4 to 21 (from 12 with a "
                "usable ace), a dealer's card of 1 to 10, and 0 or 1."
            )
        return {state_of(Hand(start[0], bool(start[2]), 2), start[1]): 1.0}
    ways = Counter(
        state_of(Hand().plus(first).plus(second), dealer)
        for first, second, dealer in product([min(rank, 10) for rank in range(1, 14)], repeat=3)
    )
    return {state: count / 13**3 for state, count in ways.items()}
