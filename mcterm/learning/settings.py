"""One record of how an agent learns, and the parsing of each setting."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

from mcterm.learning.kernel import epsilon_at
from mcterm.learning.kernel_data import ONE_OVER_K
from mcterm.learning.methods import METHODS, Method
from mcterm.support import limits
from mcterm.support.errors import SettingError, nearest
from mcterm.support.text import number, printable, quoted


class Schedule(NamedTuple):
    """ε by episode: a straight line from `start` to `end` in `over` episodes, or 1/k."""

    start: float
    end: float
    over: float
    since: int = 0  # the episodes that were done when the line began

    def at(self, episodes_done: int) -> float:
        return epsilon_at(self.start, self.end, self.over, max(episodes_done - self.since, 0))

    def beginning_at(self, episodes_done: int) -> "Schedule":
        """A line begins where it is given. 1/k always counts from the run's first episode."""
        return self._replace(since=episodes_done if self.over > 0 else 0)

    @property
    def is_zero(self) -> bool:
        return self.start == self.end == 0

    @property
    def keeps_exploring(self) -> bool:
        return self.end > 0 or self.over == ONE_OVER_K

    @property
    def typed(self) -> float | str:
        if self.over == ONE_OVER_K:
            return "1/k"
        return f"{self.start!r}:{self.end!r}:{self.over:.0f}" if self.over else self.end


@dataclass(frozen=True)
class Settings:
    method: str
    epsilon: Schedule
    alpha: float | str  # a constant step size, or "C/n"
    gamma: float
    visits: str
    sampling: str
    policy: str | None  # the name of the policy held fixed, in prediction
    initial_q: float
    max_steps: int
    episodes: int  # the budget
    seed: int
    # What the user chose, as against what the level or a default gave.
    choices: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    # Which of the level's values were set aside when these were worked out, and why.
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def as_dict(self) -> dict[str, Any]:
        """In the forms that flags, level files and `Agent` accept."""
        values = {name: typed(getattr(self, name)) for name in NAMES}
        if "sampling" in self.algorithm.unused_settings:
            values["sampling"] = None
        return values

    def in_use(self) -> dict[str, Any]:
        """The part of `as_dict` that its method has."""
        unused = self.algorithm.unused_settings
        return {name: value for name, value in self.as_dict().items() if name not in unused}

    def unlike(self, other: "Settings") -> dict[str, Any]:
        """The part of `in_use` in which they differ."""
        return {name: value for name, value in self.in_use().items() if value != typed(getattr(other, name))}

    def restarts_averages_after(self, old: "Settings") -> bool:
        """Whether the returns counted under `old` must not count towards the N of C/n from here on."""
        begins_to_fall = self.alpha_scale is not None and old.alpha_scale is None
        targets_differ = (self.gamma, self.method, self.sampling) != (old.gamma, old.method, old.sampling)
        return targets_differ or begins_to_fall

    @property
    def algorithm(self) -> Method:
        """The method that `method` names."""
        return METHODS[self.method]

    @property
    def off_policy(self) -> bool:
        return self.algorithm.off_policy

    @property
    def bootstraps(self) -> bool:
        return self.algorithm.bootstraps

    @property
    def alpha_scale(self) -> float | None:
        """The C of a step size C/n. None if the step size is constant."""
        return float(self.alpha.removesuffix("/n")) if isinstance(self.alpha, str) else None

    @property
    def averages_by_weight(self) -> bool:
        return self.algorithm.averages_by_weight(self)

    @property
    def brief(self) -> str:
        initial = f", initial Q {number(self.initial_q)}" if self.initial_q else ""
        rates = f"ε {shown(self.epsilon)}, α {shown(self.alpha)}, γ {shown(self.gamma)}"
        return f"{rates}, cap {self.max_steps:,}{initial}, seed {self.seed}"

    @property
    def title(self) -> str:
        name = self.algorithm.title.format(visits=self.visits, sampling=self.sampling)
        return f"{name}, predicting {self.policy}" if self.policy else name


def typed(value: Any) -> Any:
    """A parsed setting, as a flag, a level file or JSON would give it."""
    return value.typed if isinstance(value, Schedule) else value


def shown(value: Any) -> str:
    """A setting as a person would type it: 0, not 0.0."""
    if value is None:
        return "none"
    return re.sub(r"(?<=\d)\.0(?=:|$)", "", str(typed(value)))


def assignments(values: Mapping[str, Any]) -> str:
    """Settings as they are typed after --vary, or at the app's prompt."""
    return " ".join(f"{name}={shown(value)}" for name, value in values.items())


class _Parser(NamedTuple):
    parse: Callable[[Any], Any]  # raises ValueError
    wanted: str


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
    if isinstance(value, str) and (falling := re.fullmatch(r"(.*)/\s*[nN]\s*", value)):
        return f"{shown(_real(falling[1], 1, limits.ALPHA_SCALE))}/n"
    return _real(value, 1e-300, 1)


def _word(choices: Collection[str]) -> _Parser:
    """`choices` is looked at each time, so a table of methods may grow."""

    def parse(value: Any) -> str:
        word = str(value).lower().replace("_", "-")
        if word not in choices:
            raise ValueError
        return word

    return _Parser(parse, "one of " + ", ".join(choices))


def _name(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError
    return printable(value)


_PARSERS = {
    "method": _word(METHODS),
    "epsilon": _Parser(_epsilon, "a number from 0 to 1, 1/k, or FROM:TO:EPISODES such as 0.3:0.02:4000"),
    "alpha": _Parser(
        _alpha,
        f"a number above 0 and at most 1, or C/n such as 20/n, with C from 1 to {limits.ALPHA_SCALE:,}",
    ),
    "gamma": _Parser(lambda value: _real(value, 0, 1), "a number from 0 to 1"),
    "visits": _word(("first", "every")),
    "sampling": _word(("weighted", "ordinary")),
    "policy": _Parser(_name, "random, stick-20, or a save"),
    "initial_q": _Parser(
        lambda value: _real(value, -limits.REWARD, limits.REWARD),
        f"a number within ±{limits.REWARD:g}",
    ),
    "max_steps": _Parser(
        lambda value: _whole(value, 1, limits.MAX_STEPS),
        f"a whole number from 1 to {limits.MAX_STEPS:,}",
    ),
    "episodes": _Parser(
        lambda value: _whole(value, 0, limits.EPISODES),
        f"a whole number from 0 to {limits.EPISODES:g}",
    ),
    "seed": _Parser(lambda value: _whole(value, 0, 2**63 - 1), "a whole number from 0 to 2^63 − 1"),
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


def parse_all(values: Mapping[str, Any]) -> dict[str, Any]:
    """A setting whose value is None counts as not given."""
    return {
        name: parse(name, value) for name, value in values.items() if value is not None or name not in NAMES
    }


def check_applicable(asked: Mapping[str, Any], runs: Sequence[Settings]) -> None:
    """Refuse a choice that none of these runs has a use for."""
    methods = " or ".join(dict.fromkeys(run.method for run in runs))

    def unused(name: str) -> bool:
        return all(name in run.algorithm.unused_settings for run in runs)

    if "sampling" in asked and unused("sampling"):
        raise SettingError(
            "sampling", f"only the off-policy method reweights returns, and this is {methods}."
        )
    if asked.get("visits") == "every" and unused("visits"):
        raise SettingError("visits", f"{methods} updates at every step, so it has no visits to choose.")


def check_together(settings: Settings) -> None:
    """Refuse combinations that make no sense."""
    if settings.policy and not settings.algorithm.can_predict:
        raise SettingError(
            "policy", f"{settings.method} always aims at the best policy. Use sarsa to predict a fixed one."
        )
    if settings.off_policy and not settings.epsilon.keeps_exploring:
        raise SettingError(
            "epsilon", "off-policy learning needs a behaviour policy that explores: keep ε above 0."
        )
