"""Hands of cards on green felt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcterm.learning.history import Rates
from mcterm.render.canvas import Canvas
from mcterm.render.colours import BLACK, WHITE, blend
from mcterm.render.palette import BOLD, DARK, Line, Palette
from mcterm.worlds.kinds.blackjack.cards import Card, hand_of

_FELT, _ON_FELT, _FACE, _BACK, _RED_SUIT = 0x0F5238, 0xB9DCC9, 0xF7F3E8, 0x33549E, 0xC21F30
_RANKS = ("", "A", *map(str, range(2, 11)), "J", "Q", "K")
_TALLEST_CARD, _LEAST_HEIGHT_FOR_PIPS = 13, 11
# By rank: the rows, of seven, that have a pair of pips, and those that have one in the middle.
_PIPS: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    2: ((), (0, 6)),
    3: ((), (0, 3, 6)),
    4: ((0, 6), ()),
    5: ((0, 6), (3,)),
    6: ((0, 3, 6), ()),
    7: ((0, 3, 6), (1,)),
    8: ((0, 3, 6), (1, 5)),
    9: ((0, 2, 4, 6), (3,)),
    10: ((0, 2, 4, 6), (1, 5)),
}


class Seat(NamedTuple):
    name: str
    cards: Sequence[Card]
    hidden: int = 0  # cards lying face down
    remark: str = ""  # what it did, or how it fared
    remark_colour: str = "agent"
    is_dealt_to: bool = False  # whether its last card is the one that is on its way
    is_settled: bool = False  # whether the remark is how it fared
    advice: str = ""  # what it should have done


def hand_text(cards: Sequence[Card]) -> str:
    hand = hand_of(cards)
    if hand.bust:
        return f"{hand.total}, bust"
    if hand.natural:
        return "natural 21"
    return f"soft {hand.total}" if hand.soft and hand.size > 1 else str(hand.total)


def settled(seat: Seat, reward: float) -> Seat:
    """The seat, with how its hand ended."""
    seat = seat._replace(is_settled=True)
    if reward == 0:
        return seat._replace(remark="draws", remark_colour="faint")
    if reward > 0:
        return seat._replace(remark=f"wins {reward:g}", remark_colour="reward")
    return seat._replace(remark="loses 1", remark_colour="bad")


def draw_table(
    seats: Sequence[Seat], width: int, height: int, palette: Palette, progress: float = 1.0
) -> list[Line]:
    """The seats side by side or one below another, whichever gives the larger cards."""
    canvas = Canvas(width, height, palette)
    canvas.pixels[:] = _FELT
    count = len(seats)
    if progress < 1 and any(seat.is_dealt_to for seat in seats):  # or the result would give the card away
        seats = [seat._replace(remark="") if seat.is_settled else seat for seat in seats]
    stacked, abreast = _card_height(width, height // count), _card_height(width // count, height)
    for index, seat in enumerate(seats):
        if stacked >= abreast:
            top, bottom = index * height // count, (index + 1) * height // count
            _draw_seat(canvas, seat, (0, top, width, bottom - top), stacked, progress)
        else:
            _draw_seat(canvas, seat, (index * width // count, 0, width // count, height), abreast, progress)
    return canvas.lines()


def _card_height(width: int, height: int) -> int:
    """In a seat of that size, with room for its label and for three cards."""
    return max(min(height - 2 if height > 5 else height - 1, (width - 5) // 3 - 1, _TALLEST_CARD), 1)


def _draw_seat(
    canvas: Canvas, seat: Seat, box: tuple[int, int, int, int], tall: int, progress: float
) -> None:
    left, top, width, height = box
    top += max(height - tall - 1, 0) // 2
    landed = seat.cards[:-1] if seat.is_dealt_to and progress < 1 else seat.cards
    total = hand_text(landed) if landed else ""
    remark = f" {seat.remark} " if seat.remark else ""
    advice = f" {seat.advice} " if seat.advice else ""
    name = seat.name if len(f"{seat.name} {total} {remark}{advice}") <= width else ""
    x = left + max(width - len(f"{name} {total} {remark}{advice}".rstrip()), 0) // 2
    canvas.write(x, top, name, _ON_FELT)
    canvas.write(x + len(name) + 1, top, total, WHITE, BOLD)
    if remark:
        canvas.chip(x + len(name + total) + 2, top, remark, DARK.colour(seat.remark_colour))
    if advice:
        canvas.chip(x + len(name + total + remark) + 2, top, advice, DARK.good)

    cards, wide = [*seat.cards, *[None] * seat.hidden], tall + 2
    # With too many to lay out, they overlap, down to their ranks.
    pitch = max(min(wide + 1, (width - 2 - wide) // max(len(cards) - 1, 1)), 2)
    first = left + (width - wide - pitch * (len(cards) - 1)) // 2
    for index, card in enumerate(cards):
        x = first + index * pitch
        if seat.is_dealt_to and index == len(seat.cards) - 1 and progress < 1:  # face down, from the shoe
            x, card = round(x + (left + width - wide - x) * (1 - progress) ** 2), None
        _draw_card(canvas, card, x, top + 1, tall)


def _draw_card(canvas: Canvas, card: Card | None, x: int, y: int, tall: int) -> None:
    wide = tall + 2
    place = np.s_[y : y + tall, max(x, 0) : x + wide]
    canvas.erase(place)
    if canvas.contains(x - 1, y) and canvas.pixels[2 * y + 1, x - 1] != _FELT:  # its shadow on the last card
        canvas.fill(x - 1, 2 * y + 1, 1, 2 * tall - 1, blend(_FACE, BLACK, 0.25))
    canvas.fill(x, 2 * y + 1, wide, 2 * tall - 1, _FACE if card else _BACK)
    if not canvas.palette.in_colour:
        inside = " " if card else "░"
        edges = [f"╭{'─' * tall}╮", *[f"│{inside * tall}│"] * (tall - 2), f"╰{'─' * tall}╯"]
        for line, text in enumerate(edges):
            for across, glyph in enumerate(text):
                canvas.write(x + across, y + line, glyph, 0)
    if card is None:
        canvas.fill(x + 1, 2 * y + 2, wide - 2, 2 * tall - 3, blend(_BACK, WHITE, 0.15))
        return
    rank, suit = _RANKS[card.rank], "♠♥♦♣"[card.suit]
    ink = _RED_SUIT if suit in "♥♦" else BLACK
    if tall < 5:
        canvas.write(x + 1, y + min(1, tall - 1), rank + suit, ink, BOLD)
        return
    canvas.write(x + 1, y + 1, rank, ink, BOLD)
    for across, down in _pip_places(card, tall):
        canvas.write(x + wide // 2 + across, y + tall // 2 + down, suit, ink)
    last_line = tall - 1 if canvas.palette.in_colour else tall - 2
    canvas.write(x + wide - 1 - len(rank), y + last_line, rank, ink, BOLD)


def _pip_places(card: Card, tall: int) -> list[tuple[int, int]]:
    """Across and down from the card's middle."""
    if tall < _LEAST_HEIGHT_FOR_PIPS or card.rank not in _PIPS:
        return [(0, 0)]
    pairs, singles = _PIPS[card.rank]
    return [(across, row - 3) for row in pairs for across in (-3, 3)] + [(0, row - 3) for row in singles]


def draw_outcomes(rates: Rates, width: int, palette: Palette) -> list[Line]:
    """The shares of recent hands that were won, drawn and lost, as one bar and its labels."""
    if not rates.episodes or width < 30:
        return []
    wins, losses = round(rates.wins * width), round(rates.losses * width)
    draws = max(1 - rates.wins - rates.losses, 0)
    bar = [palette("▆" * wins, "reward"), palette("▃" * (width - wins - losses), "faint")]
    words = f"wins {rates.wins:.0%}", f"draws {draws:.0%}", f"loses {rates.losses:.0%}"
    middle = words[1].center(width - len(words[0] + words[2]))
    labels = [palette(words[0], "reward"), palette(middle, "faint"), palette(words[2], "bad")]
    return [[*bar, palette("▅" * losses, "bad")], labels]
