"""A rule says what each entry of Q should have been moved towards. Monte Carlo and TD each have a family."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mcterm.debugging.faults import Flaw
from mcterm.debugging.updates.samples import Sample
from mcterm.debugging.updates.step_sizes import StepSize

CREDITS_NEXT_STATE = Flaw("next-state", "Each action's update goes to the state that it led to.")


class Description(NamedTuple):
    method: str | None  # as the setting of that name, if mcterm has it
    visits: str | None
    title: str


class Rule(Protocol):
    @property
    def gamma(self) -> float: ...

    @property
    def bootstraps(self) -> bool: ...

    @property
    def flaws(self) -> list[Flaw]: ...

    @property
    def description(self) -> Description: ...

    @property
    def is_lenient(self) -> bool:
        """Whether it leaves so much choice that a fit says little."""

    def at(self, gamma: float) -> "Rule": ...

    def without(self, flaw: Flaw) -> "Rule":
        """The same rule with that put right."""


class Family(Protocol):
    """The rules of one kind of method, ready to be tried on one table."""

    @property
    def episodes(self) -> Sequence[int]:
        """The numbers of those that it can test."""

    @property
    def rules(self) -> Sequence[Rule]:
        """All of them, at γ = 1. Where two fit, the earlier is named."""

    def step_sizes(self, script_numbers: tuple[float, ...]) -> list[StepSize]: ...

    def samples(self, rule: Rule, episode: int, in_full: bool = False) -> list[Sample]:
        """A few of the episode's, which always include any change that the rule has no place for."""
