"""Settings as they are changed by hand: a notch at a time, or typed."""

import re
from collections.abc import Sequence

from mcterm.learning.settings import Settings
from mcterm.learning.snapshot import Snapshot
from mcterm.support.errors import InputError

_NOTCHES = {
    "epsilon": (0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
    "gamma": (0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1),
    "alpha": (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
}
_ALPHA_SCALES = (1, 2, 5, 10, 20)  # as C/n, these lie below every constant α: they end up forgetting less
_SHORT = {"ε": "epsilon", "e": "epsilon", "γ": "gamma", "g": "gamma", "α": "alpha", "a": "alpha"}


def nudged(snapshot: Snapshot, name: str, up: bool) -> float | str:
    """The next notch of ε, γ or α, or the present value if there is none."""
    settings = snapshot.settings
    if name == "alpha":
        return _nudged_alpha(settings, up)
    now = snapshot.epsilon if name == "epsilon" else settings.gamma
    notch = _next_notch(_NOTCHES[name], now, up)
    return now if notch is None else notch


def _nudged_alpha(settings: Settings, up: bool) -> float | str:
    if settings.alpha_scale:
        if scale := _next_notch(_ALPHA_SCALES, settings.alpha_scale, up):
            return f"{scale}/n"
        return _NOTCHES["alpha"][0] if up else settings.alpha
    if notch := _next_notch(_NOTCHES["alpha"], float(settings.alpha), up):
        return notch
    return settings.alpha if up else f"{_ALPHA_SCALES[-1]}/n"


def _next_notch(notches: Sequence[float], now: float, up: bool) -> float | None:
    if up:
        return min((notch for notch in notches if notch > now), default=None)
    return max((notch for notch in notches if notch < now), default=None)


def typed_settings(text: str) -> dict[str, str]:
    """From `epsilon=0.2 gamma=0.9`, `e 0.2` or `--alpha 1/n`."""
    words = [word.rstrip(",;") for word in re.split(r"[\s=]+", text.strip()) if word]
    if not words or len(words) % 2:
        raise InputError("Give a name and a value, such as epsilon=0.2.")
    names = [word.lower().lstrip("-").replace("-", "_") for word in words[::2]]
    return {_SHORT.get(name, name): value for name, value in zip(names, words[1::2], strict=True)}
