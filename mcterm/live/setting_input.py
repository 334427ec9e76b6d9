"""Settings as they are changed by hand: on a dial, from a list of choices, or typed."""

import re
from collections.abc import Callable, Set
from typing import NamedTuple

from mcterm.learning.settings import Settings, shown
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import InputError

Value = float | str
_SHORT = {"ε": "epsilon", "e": "epsilon", "γ": "gamma", "g": "gamma", "α": "alpha", "a": "alpha"}


class Dial(NamedTuple):
    """A setting that has a slider, and a pair of keys."""

    name: str
    symbol: str
    word: str  # what more of it means
    notches: tuple[Value, ...]
    value_in: Callable[[Snapshot], Value]
    effect: Callable[[Value], str]  # what a value does, in a few words

    def position(self, value: Value) -> int:
        """The notch that the value is at, or the last one below it."""
        return max(sum(_rank(notch) <= _rank(value) for notch in self.notches) - 1, 0)

    def nudged(self, snapshot: Snapshot, up: bool) -> Value:
        """The next notch, or the present value if there is none."""
        now = self.value_in(snapshot)
        if up:
            return next((notch for notch in self.notches if _rank(notch) > _rank(now)), now)
        return next((notch for notch in reversed(self.notches) if _rank(notch) < _rank(now)), now)

    def text(self, value: Value) -> str:
        return value if isinstance(value, str) else shown(float(f"{value:.3g}"))


def _rank(value: Value) -> tuple[int, float]:
    """A step size C/n lies below every constant one: it ends up forgetting less."""
    return (0, float(value.removesuffix("/n"))) if isinstance(value, str) else (1, value)


def _epsilon_effect(epsilon: Value) -> str:
    return f"{100 * float(epsilon):.2g}% of moves are random" if epsilon != 1 else "every move is random"


def _gamma_effect(gamma: Value) -> str:
    if gamma == 1:
        return "all rewards count alike"
    if gamma == 0:
        return "only one step counts"
    return f"delay costs {100 * (1 - float(gamma)):.2g}% a step"


def _alpha_effect(alpha: Value) -> str:
    if alpha == "1/n":
        return "Q is a plain average"
    if isinstance(alpha, str):
        return "shrinks; favours the new"
    return f"Q moves {100 * alpha:.3g}% of the way"


DIALS = {
    dial.name: dial
    for dial in (
        Dial(
            "epsilon",
            "ε",
            "explore",
            (0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
            lambda snapshot: snapshot.epsilon,
            _epsilon_effect,
        ),
        Dial(
            "gamma",
            "γ",
            "foresight",
            (0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1),
            lambda snapshot: snapshot.settings.gamma,
            _gamma_effect,
        ),
        Dial(
            "alpha",
            "α",
            "learning",
            ("1/n", "2/n", "5/n", "10/n", "20/n", 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
            lambda snapshot: snapshot.settings.alpha,
            _alpha_effect,
        ),
    )
}


def remarks_on_change(before: Settings, now: Snapshot, asked: Set[str]) -> list[str]:
    """What has changed, what that does, and anything that went with it."""
    after = now.settings
    changed = asked | (after.unlike(before).keys() - {"episodes"})
    values = {name: shown(value) for name, value in after.in_use().items() if name in changed}
    told = ", ".join(f"{name} {value}" for name, value in values.items())
    if len(values) == 1 and (dial := DIALS.get(next(iter(values)))):
        told = f"{dial.symbol} {values[dial.name]}, so {dial.effect(dial.value_in(now))}"
    remarks = [f"From the next episode: {told}.", *after.notes]
    if after.alpha_scale and after.restarts_averages_after(before):
        remarks.append("The averages start again.")
    if after.initial_q < before.initial_q and after.off_policy:
        remarks.append("Q moves down, as off-policy needs; the policy stays.")
    if before.epsilon.over and not after.epsilon.over:
        remarks.append("That replaces ε's schedule.")
    return remarks


def typed_settings(text: str) -> dict[str, str]:
    """From `epsilon=0.2 gamma=0.9`, `e 0.2` or `--alpha 1/n`."""
    words = [word.rstrip(",;") for word in re.split(r"[\s=]+", text.strip()) if word]
    if not words or len(words) % 2:
        raise InputError("Give a name and a value, such as epsilon=0.2.")
    names = [word.lower().lstrip("-").replace("-", "_") for word in words[::2]]
    return {_SHORT.get(name, name): value for name, value in zip(names, words[1::2], strict=True)}
