"""The right way to sum an episode's returns, and the usual wrong ones.

Each takes the rewards, followed by the value that G starts from, and gives a number for each of those.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from mcterm.debugging.faults import Flaw


class Returns(NamedTuple):
    compute: Callable[[Sequence[float], float], list[float]]
    flaw: Flaw | None = None


def _backwards(rewards: Sequence[float], add: Callable[[float, float], float]) -> list[float]:
    return list(accumulate(reversed(rewards), add))[::-1]


def textbook(rewards: Sequence[float], gamma: float) -> list[float]:
    return _backwards(rewards, lambda g, reward: gamma * g + reward)


def _discounted_from_the_start(rewards: Sequence[float], gamma: float) -> list[float]:
    return [gamma**t * reward for t, reward in enumerate(rewards)]


def _discounted_from_the_end(rewards: Sequence[float], gamma: float) -> list[float]:
    return textbook([*_discounted_from_the_start(rewards[-2::-1], gamma)[::-1], 0.0], 1.0)


def _wrong(code: str, says: str, compute: Callable[[Sequence[float], float], list[float]]) -> Returns:
    return Returns(compute, Flaw(code, says))


CARRIED = _wrong("return-not-reset", "Each backward pass starts from the G that the last one left.", textbook)
REWARD_ALONE = _wrong(
    "reward-as-return", "Each step learns only its own reward.", lambda rewards, gamma: list(rewards)
)
# Where two of them fit, the earlier is named.
RETURNS = (
    Returns(textbook),
    REWARD_ALONE,
    CARRIED,
    _wrong(
        "misplaced-discount",
        "It sums with G ← G + γR.",
        lambda rewards, gamma: _backwards(rewards, lambda g, reward: g + gamma * reward),
    ),
    _wrong(
        "misplaced-discount",
        "It sums with G ← γ(G + R).",
        lambda rewards, gamma: _backwards(rewards, lambda g, reward: gamma * (g + reward)),
    ),
    _wrong(
        "misplaced-discount",
        "It discounts each reward from the start of the episode, and not from the step.",
        lambda rewards, gamma: textbook(_discounted_from_the_start(rewards, gamma), 1.0),
    ),
    _wrong(
        "misplaced-discount",
        "It discounts each reward from the end of the episode.",
        _discounted_from_the_end,
    ),
    _wrong(
        "forward-return",
        "It walks forwards with G ← γG + R, so G holds the rewards up to the step.",
        lambda rewards, gamma: list(accumulate(rewards, lambda g, reward: gamma * g + reward)),
    ),
    _wrong(
        "forward-return",
        "Each step is given the rewards from the start of the episode up to itself.",
        lambda rewards, gamma: list(accumulate(_discounted_from_the_start(rewards, gamma))),
    ),
    _wrong(
        "forward-return",
        "Each step is given the rewards that came before it.",
        lambda rewards, gamma: [0.0, *accumulate(_discounted_from_the_start(rewards[:-1], gamma))],
    ),
    _wrong(
        "forward-return",
        "Every step is given the whole episode's return, with the rewards that came before it.",
        lambda rewards, gamma: textbook(rewards, gamma)[:1] * len(rewards),
    ),
    _wrong(
        "unexplained-update",
        "Each step's return leaves out its own reward: Q is updated before G is.",
        lambda rewards, gamma: [*textbook(rewards, gamma)[1:], 0.0],
    ),
    _wrong(
        "unexplained-update",
        "Its returns are in the reverse order of its steps: the first step gets the last one's.",
        lambda rewards, gamma: [*textbook(rewards, gamma)[-2::-1], 0.0],
    ),
)
