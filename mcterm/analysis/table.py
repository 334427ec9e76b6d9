"""A table made elsewhere, once it has been lined up with a level's states and actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from mcterm.support.arrays import Bools, Floats


class Holds(StrEnum):
    Q = "q"
    POLICY = "policy"
    VALUES = "values"


class ExportedRun(NamedTuple):
    """What mcterm's own export says of the run that it came from."""

    gamma: float | None = None
    predicts: str = ""  # the name of its fixed policy
    has_policy: bool = False  # whether it lists that policy's actions, which are then the table's `policy`


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Its arrays are indexed like `level.states` and `level.actions`."""

    holds: Holds
    q: Floats | None  # if it holds Q values: −∞ for illegal actions, and 0 where it gives none
    v: Floats | None  # if it holds state values: 0 where it gives none
    policy: Floats | None  # π(a | s), unless it holds state values. For Q: greedy, with ties split evenly
    given: Bools  # the observations that it has an entry for
    reading: str  # how it was understood
    warnings: list[str]  # what is in doubt about that
    order: list[str]  # the actions, as its columns or action numbers were read
    order_is_known: bool  # as against assumed
    layout: str  # the name of its states' layout
    run: ExportedRun = field(default_factory=ExportedRun)
    other_layouts: Sequence[tuple[str, Floats]] = ()  # those that fit as well, each with its policy or v

    def __repr__(self) -> str:
        return f"<Table: {self.reading!a}>"
