"""Blackjack's states as other people's tables have them: in arrays, and in strategy charts."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from mcterm.support.errors import InputError
from mcterm.support.text import quoted
from mcterm.support.text_tables import Row, as_whole_number
from mcterm.worlds.kinds.blackjack.cards import ACE
from mcterm.worlds.kinds.blackjack.states import HARD_TOTALS, OBSERVATIONS, SOFT_TOTALS
from mcterm.worlds.layouts import Axis, Layout, in_every_order

GYM_SHAPE = (32, 11, 2)  # sum, dealer's card, usable ace
FIRST_REAL_CHOICE = 12  # no card can bust a lower sum, so the textbook's player always hits there
_CARDS = {"a": ACE, "ace": ACE, "11": ACE, "t": 10} | {str(value): value for value in range(1, 11)}
_SAYS_HARD = re.compile(r"hard|\b(no|non|not|without)\b.*\bace|unusable|ace\W*(no|0)\b|false|^h\W*\d")
_SAYS_SOFT = re.compile(r"soft|\bace\b|true|^s\W*\d")
_ACE_AND_CARD = re.compile(r"a(?:ce)?\W*(a|t|\d\d?)")


@cache
def layouts(longest_axis: int) -> list[Layout]:
    """Gymnasium's comes first. An axis is named for its index: `sum-12` is 0 at a sum of 12."""
    total, dealer, soft = np.array(OBSERVATIONS).T
    ace_high = np.where(dealer == ACE, 11, dealer)
    sizes = dict.fromkeys([GYM_SHAPE[0], 22, max(longest_axis, 22)])
    sums = [Axis("sum", size, total) for size in sizes]
    from_4, from_12 = Axis("sum-4", 18, total - 4), Axis("sum-12", 10, total - FIRST_REAL_CHOICE)
    card, from_ace = Axis("dealer", 11, dealer), Axis("dealer-1", 10, dealer - 1)
    from_2, ace, no_ace = (
        Axis("dealer-2", 10, ace_high - 2),
        Axis("ace", 2, soft),
        Axis("no-ace", 2, 1 - soft),
    )
    cards = [card, Axis("dealer", 12, dealer), Axis("dealer-to-11", 12, ace_high), from_ace]
    return in_every_order(
        [
            *[(sum_axis, card_axis, ace) for sum_axis in sums for card_axis in cards],
            (from_12, from_ace, ace),
            (from_12, from_ace, no_ace),
            (from_12, from_2, ace),
            (from_4, from_ace, ace),
            (Axis("sum-1", 21, total - 1), from_ace, ace),
        ]
    )


def read_chart(rows: Sequence[Row]) -> dict[tuple[int, ...], str] | None:
    """Each state's cell in a chart of hands against the dealer's cards. None if it is no such chart.

    A hand is soft if its label says so, as `A7` and `soft 18` do, or else the title above it.
    """
    chart: dict[tuple[int, ...], str] = {}
    cards: list[int] = []
    under_soft_title = False
    for line, cells in rows:
        filled = [cell for cell in cells if cell]
        label, entries = " ".join(filled[:-10]), filled[-10:]
        heads = [_CARDS.get(as_whole_number(cell).lower(), 0) for cell in entries]
        if sorted(heads) == list(range(1, 11)):
            cards, under_soft_title = heads, _is_soft(label, under_soft_title)
        elif not cards or not re.search(r"\d|^a\W*[at]$", (label or filled[0]).lower()):
            under_soft_title = _is_soft(" ".join(filled), under_soft_title)
        elif not label:
            raise InputError(f"line {line} needs a hand, and an entry for each of the dealer's ten cards.")
        else:
            for total, soft in _hands(label, under_soft_title, line):
                if (total, ACE, soft) in chart:
                    raise InputError(
                        f"line {line} repeats a hand. Label soft hands as A7, or put Soft above their chart."
                    )
                chart |= {(total, card, soft): entry for card, entry in zip(cards, entries, strict=True)}
    return chart or None


def _is_soft(words: str, otherwise: bool) -> bool:
    words = words.lower().replace("_", " ")
    if _SAYS_HARD.search(words):
        return False
    return bool(_SAYS_SOFT.search(words)) or otherwise


def _hands(label: str, under_soft_title: bool, line: int) -> list[tuple[int, int]]:
    """The sums and softness that a label such as `16`, `13-16`, `17+` or `A,7` stands for."""
    text = as_whole_number(label).lower()
    with_ace = _ACE_AND_CARD.match(text)
    if with_ace and with_ace[1] in _CARDS:
        soft, ends = True, [11 + _CARDS[card] for card in _ACE_AND_CARD.findall(text) if card in _CARDS]
    else:
        soft, ends = _is_soft(text, under_soft_title), [int(part) for part in re.findall(r"\d{1,3}", text)]
    if len(ends) not in (1, 2) or (len(ends) == 2 and ends[0] >= ends[1]):
        raise InputError(f"line {line}: {quoted(label)} is not a hand such as 16, 13-16, 17+ or A7.")
    lowest, highest = ends[0], ends[-1]
    if re.search(r"\+$|more|up|over|higher|above|≥|>=", text):
        highest = 21
    elif re.search(r"-$|less|under|lower|below|≤|<=", text):
        lowest = 0
    totals = SOFT_TOTALS if soft else HARD_TOTALS
    return [(total, int(soft)) for total in totals if lowest <= total <= highest]
