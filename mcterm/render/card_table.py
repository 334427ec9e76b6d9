"""Hands of cards on green felt."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment

from mcterm.render.palette import BLACK, GOLD, WHITE, Line, paint, width_of
from mcterm.worlds.kinds.blackjack.cards import Card, hand_of

FELT, _FACE, _BACK, _RED_SUIT = "#0f5238", "#f7f3e8", "#2f5fa8", "#c21f30"
_RANKS = ("", "A", *map(str, range(2, 11)), "J", "Q", "K")


class Seat(NamedTuple):
    name: str
    cards: Sequence[Card]
    hidden: int = 0  # cards lying face down
    verdict: str = ""


def hand_text(cards: Sequence[Card]) -> str:
    hand = hand_of(cards)
    if hand.bust:
        return f"{hand.total}, bust"
    if hand.natural:
        return "natural 21"
    return f"soft {hand.total}" if hand.soft and hand.size > 1 else str(hand.total)


def payoff_text(reward: float) -> str:
    if reward == 0:
        return "draws"
    return f"wins +{reward:g}" if reward > 0 else "loses −1"


def draw_table(seats: Sequence[Seat], width: int, height: int) -> list[Line]:
    """The seats one below another, filling the space."""
    card_height = min(max(height // len(seats) - 1, 3), 7)
    gap = max(height - len(seats) * (card_height + 1), 0) // (len(seats) + 1)
    lines: list[Line] = []
    for seat in seats:
        lines += [[]] * gap + _seat(seat, width - 2, card_height)
    lines += [[]] * (height - len(lines))
    return [_on_felt(line, width) for line in lines]


def _on_felt(line: Line, width: int) -> Line:
    left = max(width - width_of(line), 0) // 2
    return Segment.adjust_line_length(
        [Segment(" " * left, paint(WHITE, FELT)), *line], width, paint(WHITE, FELT)
    )


def _seat(seat: Seat, width: int, tall: int) -> list[Line]:
    label = [Segment(f"{seat.name} ", paint("#b9dcc9", FELT))]
    if seat.cards:
        label.append(Segment(hand_text(seat.cards), paint(WHITE, FELT, True)))
    if seat.verdict:
        label.append(Segment(f"  {seat.verdict}", paint(GOLD, FELT, True)))
    faces = [_card(card, tall) for card in [*seat.cards, *[None] * seat.hidden]]
    wide = tall + 2
    # With too many to lay out, all but the last are overlapped down to their rank.
    shown = wide if len(faces) * (wide + 1) <= width + 1 else 3
    lines: list[Line] = [[] for _ in range(tall)]
    for index, face in enumerate(faces, 1):
        for line, part in zip(lines, face, strict=True):
            line.append(Segment(part.text[: wide if index == len(faces) else shown], part.style))
            if shown == wide and index < len(faces):
                line.append(Segment(" ", paint(WHITE, FELT)))
    return [label, *lines]


def _card(card: Card | None, tall: int) -> Line:
    """One segment for each line."""
    inside = ["░" * tall] * (tall - 2)
    style = paint(WHITE, _BACK)
    if card:
        rank, suit = _RANKS[card.rank], "♠♥♦♣"[card.suit]
        style = paint(_RED_SUIT if suit in "♥♦" else BLACK, _FACE, True)
        inside = [" " * tall] * (tall - 2)
        inside[-1], inside[len(inside) // 2] = rank.rjust(tall), suit.center(tall)
        inside[0] = (rank + suit if tall < 5 else rank).ljust(tall)
    texts = [f"╭{'─' * tall}╮", *(f"│{text}│" for text in inside), f"╰{'─' * tall}╯"]
    return [Segment(text, style) for text in texts]
