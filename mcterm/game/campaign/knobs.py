"""The values that a `tune` challenge offers for each setting that may change."""

from typing import Any, NamedTuple

from mcterm.game.campaign.challenge import Challenge
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import parse, shown, typed


class Knob(NamedTuple):
    name: str
    notches: list[Any]  # as they would be typed
    start: int  # the notch that the level begins on


def knob_for(challenge: Challenge, name: str, usual: list[Any], given: Any = None) -> Knob:
    """The challenge's own choices, or else the `usual` ones, with the starting value among them."""
    notches = [typed(parse(name, value)) for value in challenge.choices.get(name, usual)]
    first = typed(getattr(resolve(challenge.level, {}), name) if given is None else parse(name, given))
    if shown(first) not in map(shown, notches):
        lower = [
            notch
            for notch in notches
            if not isinstance(first, str) and (isinstance(notch, str) or notch < first)
        ]
        notches.insert(len(lower), first)
    return Knob(name, notches, [shown(notch) for notch in notches].index(shown(first)))
