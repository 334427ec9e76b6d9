"""Hands of cards on green felt."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment

from mcterm.render.palette import BLACK, GOLD, WHITE, Line, paint, width_of
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.cards import Card, hand_of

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
    return "natural 21" if hand.natural else f"{'soft ' * (hand.soft and hand.size > 1)}{hand.total}"


def payoff_text(reward: float) -> str:
    return f"wins +{reward:g}" if reward > 0 else "loses −1" if reward else "draws"


class CardTable(Panel):
    def show(self, *rows: Sequence[Seat]) -> None:
        """The seats of one row share its width."""
        tall = min(max(self.box.height // max(len(rows), 1) - 1, 3), 7)
        spare = max(self.box.height - len(rows) * (tall + 1), 0) // (len(rows) + 1)
        lines: list[Line] = []
        for seats in rows:
            width = self.box.width // len(seats)
            drawn = [[_on_felt(line, width) for line in _seat(seat, width - 2, tall)] for seat in seats]
            lines += [[]] * spare + [
                [part for line in parts for part in line] for parts in zip(*drawn, strict=True)
            ]
        lines += [[]] * (self.box.height - len(lines))
        self.put([_on_felt(line, self.box.width) for line in lines])


def _on_felt(line: Line, width: int) -> Line:
    left = max(width - width_of(line), 0) // 2
    return Segment.adjust_line_length(
        [Segment(" " * left, paint(WHITE, FELT)), *line], width, paint(WHITE, FELT)
    )


def _seat(seat: Seat, width: int, tall: int) -> list[Line]:
    label = [Segment(f"{seat.name} ", paint("#b9dcc9", FELT))]
    label += [Segment(hand_text(seat.cards), paint(WHITE, FELT, True))] * bool(seat.cards)
    label += [Segment(f"  {seat.verdict}", paint(GOLD, FELT, True))] * bool(seat.verdict)
    faces = [_card(card, tall) for card in [*seat.cards, *[None] * seat.hidden]]
    wide = tall + 2
    # With too many to lay out, all but the last are overlapped down to their rank.
    shown = wide if len(faces) * (wide + 1) <= width + 1 else 3
    lines: list[Line] = [[] for _ in range(tall)]
    for index, face in enumerate(faces, 1):
        for line, part in zip(lines, face, strict=True):
            line.append(Segment(part.text[: wide if index == len(faces) else shown], part.style))
            line += [Segment(" ", paint(WHITE, FELT))] * (shown == wide and index < len(faces))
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
        inside[0] = (rank + suit * (tall < 5)).ljust(tall)
    texts = [f"╭{'─' * tall}╮", *(f"│{text}│" for text in inside), f"╰{'─' * tall}╯"]
    return [Segment(text, style) for text in texts]
