"""Real cards for a Blackjack episode that the model has already played."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from mcterm.worlds.blackjack import TRUE_STATES, state_of
from mcterm.worlds.cards import Card, hand_of, play_dealer, shoe
from mcterm.worlds.spec import LevelSpec

# Every way of reaching a hand is drawn with its true odds: cards are dealt until they match.


def opening(state: int, random: Random) -> tuple[list[Card], Card]:
    """The player's first cards and the dealer's face-up card."""
    hand, dealer = TRUE_STATES[state]
    size = 3 if hand.total == 21 and not hand.natural else 2  # only an exploring start opens on these
    cards = shoe(random)

    def matches(dealt: list[Card]) -> bool:
        return not hand_of(dealt).bust and state_of(hand_of(dealt), dealer) == state

    return _until(lambda: [next(cards) for _ in range(size)], matches), _worth(dealer, cards)


def draws(values: Sequence[int], random: Random) -> list[Card]:
    return [_worth(value, shoe(random)) for value in values]


def dealer_hand(spec: LevelSpec, shown: Card, result: int, random: Random) -> list[Card]:
    cards = shoe(random)
    return _until(
        lambda: play_dealer(shown, cards, spec.dealer_hits_soft_17),
        lambda dealt: hand_of(dealt).result == result,
    )


def _worth(value: int, cards: Iterator[Card]) -> Card:
    return next(card for card in cards if card.value == value)


def _until(deal: Callable[[], list[Card]], matches: Callable[[list[Card]], bool]) -> list[Card]:
    while not matches(dealt := deal()):
        pass
    return dealt
