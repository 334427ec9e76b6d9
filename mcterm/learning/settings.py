"""One record of how an agent learns, and the parsing of each setting."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, NamedTuple

from mcterm.learning.kernel import epsilon_at
from mcterm.learning.tables import ON_POLICY, ONE_OVER_K, ORDINARY, Q_LEARNING, SARSA, WEIGHTED
from mcterm.support import limits
from mcterm.support.errors import SettingError, nearest
from mcterm.support.text import number, printable, quoted

METHODS = ("on-policy", "exploring-starts", "off-policy", "sarsa", "q-learning")
SAMPLE_AVERAGE = "1/n"


class Schedule(NamedTuple):
    """ε by episode: a straight line from `start` to `end` in `over` episodes, or 1/k."""

    start: float
    end: float
    over: float
    since: int = 0  # the episodes that were done when the line began

    def at(self, episodes_done: int) -> float:
        return epsilon_at(self.start, self.end, self.over, max(episodes_done - self.since, 0))

    @property
    def typed(self) -> float | str:
        if self.over == ONE_OVER_K:
            return "1/k"
        return f"{self.start!r}:{self.end!r}:{self.over:.0f}" if self.over else self.end


@dataclass(frozen=True)
class Settings:
    method: str
    epsilon: Schedule
    alpha: float | str  # a constant step size, or SAMPLE_AVERAGE
    gamma: float
    visits: str
    sampling: str
    policy: str | None  # the name of the policy held fixed, in prediction
    initial_q: float
    max_steps: int
    episodes: int  # the budget
    seed: int

    def as_dict(self) -> dict[str, Any]:
        """In the forms that flags, level files and `Agent` accept."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {
            "epsilon": self.epsilon.typed,
            "sampling": self.sampling if self.off_policy else None,
        }

    def unlike(self, other: "Settings") -> dict[str, Any]:
        """The part of `as_dict` in which they differ."""
        theirs = other.as_dict()
        return {name: value for name, value in self.as_dict().items() if value != theirs[name]}

    @property
    def off_policy(self) -> bool:
        return self.method == "off-policy"

    @property
    def bootstraps(self) -> bool:
        return self.method in ("sarsa", "q-learning")

    @property
    def averages(self) -> bool:
        return self.alpha == SAMPLE_AVERAGE

    @property
    def update(self) -> int:
        if self.off_policy:
            return WEIGHTED if self.sampling == "weighted" else ORDINARY
        return {"sarsa": SARSA, "q-learning": Q_LEARNING}.get(self.method, ON_POLICY)

    @property
    def brief(self) -> str:
        initial = f", initial Q {number(self.initial_q)}" if self.initial_q else ""
        rates = f"ε {self.epsilon.typed}, α {self.alpha}, γ {self.gamma:g}"
        return f"{rates}, cap {self.max_steps:,}{initial}, seed {self.seed}"

    @property
    def title(self) -> str:
        name = {
            "on-policy": f"{self.visits}-visit MC",
            "exploring-starts": "MC with exploring starts",
            "off-policy": f"off-policy MC, {self.sampling}",
            "sarsa": "Sarsa",
            "q-learning": "Q-learning",
        }[self.method]
        return f"{name}, predicting {self.policy}" if self.policy else name


def _real(value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | str):
        raise ValueError
    parsed = float(value.replace("−", "-") if isinstance(value, str) else value)
    if not low <= parsed <= high:
        raise ValueError
    return parsed


def _whole(value: Any, low: int, high: int) -> int:
    parsed = _real(value, low, 2 * high)
    exact = int(value) if str(value).strip().isdecimal() else int(parsed)  # a float cannot hold every seed
    if not parsed.is_integer() or exact > high:
        raise ValueError
    return exact


def _epsilon(value: Any) -> Schedule:
    value = value.typed if isinstance(value, Schedule) else value
    if isinstance(value, str) and value.replace(" ", "").lower() == "1/k":
        return Schedule(1.0, 0.0, ONE_OVER_K)
    if isinstance(value, str) and ":" in value:
        start, end, over = value.split(":")
        return Schedule(_real(start, 0, 1), _real(end, 0, 1), float(_whole(over, 1, limits.EPISODES)))
    return Schedule(_real(value, 0, 1), _real(value, 0, 1), 0.0)


def _alpha(value: Any) -> float | str:
    if isinstance(value, str) and value.replace(" ", "").lower() == SAMPLE_AVERAGE:
        return SAMPLE_AVERAGE
    return _real(value, 1e-300, 1)


def _word(*choices: str) -> tuple[Callable[[Any], str], str]:
    def parse(value: Any) -> str:
        return choices[choices.index(str(value).lower().replace("_", "-"))]

    return parse, "one of " + ", ".join(choices)


def _name(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError
    return printable(value)


_PARSERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "method": _word(*METHODS),
    "epsilon": (_epsilon, "a number from 0 to 1, 1/k, or FROM:TO:EPISODES such as 0.3:0.02:4000"),
    "alpha": (_alpha, "a number above 0 and at most 1, or 1/n"),
    "gamma": (lambda value: _real(value, 0, 1), "a number from 0 to 1"),
    "visits": _word("first", "every"),
    "sampling": _word("weighted", "ordinary"),
    "policy": (_name, "random, stick-20, or a save"),
    "initial_q": (
        lambda value: _real(value, -limits.REWARD, limits.REWARD),
        f"a number within ±{limits.REWARD:g}",
    ),
    "max_steps": (
        lambda value: _whole(value, 1, limits.MAX_STEPS),
        f"a whole number from 1 to {limits.MAX_STEPS:,}",
    ),
    "episodes": (
        lambda value: _whole(value, 0, limits.EPISODES),
        f"a whole number from 0 to {limits.EPISODES:g}",
    ),
    "seed": (lambda value: _whole(value, 0, 2**63 - 1), "a whole number from 0 to 2^63 − 1"),
}
NAMES = tuple(_PARSERS)


def parse(name: str, value: Any) -> Any:
    if name not in _PARSERS:
        raise SettingError(name, f"no such setting. {nearest(name, NAMES)}")
    parser, wanted = _PARSERS[name]
    try:
        return parser(value)
    except (ValueError, OverflowError):
        comma = " Decimals take a point." if re.fullmatch(r"-?\d+,\d{1,2}", str(value)) else ""
        raise SettingError(name, f"expected {wanted}, not {quoted(value)}.{comma}") from None


def parse_all(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: parse(name, value) for name, value in values.items() if value is not None or name not in NAMES
    }


def check_together(settings: Settings, asked: dict[str, Any]) -> None:
    """Refuse combinations that make no sense. `asked` holds what the user chose, as against defaults."""
    if "sampling" in asked and not settings.off_policy:
        raise SettingError(
            "sampling", f"only the off-policy method reweights returns, and this is {settings.method}."
        )
    if asked.get("visits") == "every" and settings.bootstraps:
        raise SettingError(
            "visits", f"{settings.method} updates at every step, so it has no visits to choose."
        )
    if settings.policy and settings.method == "q-learning":
        raise SettingError(
            "policy", "q-learning always aims at the best policy. Use sarsa to predict a fixed one."
        )
    if settings.off_policy and settings.epsilon.end == 0 and settings.epsilon.over != ONE_OVER_K:
        raise SettingError(
            "epsilon", "off-policy learning needs a behaviour policy that explores: keep ε above 0."
        )
