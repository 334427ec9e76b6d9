"""Monte Carlo's rules: which visits count, how the return is summed, and which pair gets it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mcterm.debugging.faults import Flaw
from mcterm.debugging.updates.returns import RETURNS, Returns
from mcterm.debugging.updates.rules import CREDITS_NEXT_STATE, Description

_BY_STATE = "visit-by-state"


class Visits(NamedTuple):
    name: str | None  # as the setting
    # From the steps at which a pair was taken and those at which its state was visited, to the steps whose
    # returns it learns from, in order.
    chosen: Callable[[list[int], list[int]], list[int]]
    flaw: Flaw | None = None


FIRST = Visits("first", lambda pair, state: pair[:1])
EVERY = Visits("every", lambda pair, state: pair[::-1])
VISITS = (
    FIRST,
    EVERY,
    Visits("every", lambda pair, state: pair),
    Visits(
        None,
        lambda pair, state: pair[-1:],
        Flaw("last-visit", "Where a pair comes up twice in an episode, it learns from the later return."),
    ),
    Visits(
        None,
        lambda pair, state: pair[:1] if pair[0] == state[0] else [],
        Flaw(_BY_STATE, "In each state, only the action that was taken there first is updated."),
    ),
    Visits(
        None,
        lambda pair, state: state[:1],
        Flaw(_BY_STATE, "Every action in a state is given the return from the state's first visit."),
    ),
    Visits(
        None,
        lambda pair, state: pair[-1:] if pair[-1] == state[-1] else [],
        Flaw(_BY_STATE, "In each state, only the action that was taken there last is updated."),
    ),
)


class Grouping(NamedTuple):
    """Which episodes each change of Q is learned from."""

    title: str = ""
    waits: bool = False  # for a batch of them
    repeats: bool = False  # all that there have been
    joins: bool = False  # them into one
    flaw: Flaw | None = None


ONE_AT_A_TIME, IN_BATCHES = Grouping(), Grouping(" in batches", waits=True)
_NOT_CLEARED = "episode-not-cleared"
JOINED = Grouping(
    repeats=True, joins=True, flaw=Flaw(_NOT_CLEARED, "It walks back through every episode so far, as one.")
)
REPEATED = Grouping(
    repeats=True, flaw=Flaw(_NOT_CLEARED, "After each episode it learns from all of them again.")
)
OF_SEVERAL_EPISODES = (IN_BATCHES, JOINED, REPEATED)


@dataclass(frozen=True)
class MonteCarloRule:
    gamma: float
    visits: Visits = FIRST
    returns: Returns = RETURNS[0]
    credits_next_state: bool = False
    grouping: Grouping = ONE_AT_A_TIME
    is_lenient: bool = False  # its targets may also use Q, as λ-returns and TD run after the episode do
    bootstraps = False

    @property
    def flaws(self) -> list[Flaw]:
        credit = CREDITS_NEXT_STATE if self.credits_next_state else None
        return [flaw for flaw in (self.grouping.flaw, credit, self.returns.flaw, self.visits.flaw) if flaw]

    @property
    def description(self) -> Description:
        visits = self.visits.name
        title = f"{visits}-visit Monte Carlo" if visits else "Monte Carlo"
        return Description("on-policy", visits, title + self.grouping.title)

    def at(self, gamma: float) -> "MonteCarloRule":
        return replace(self, gamma=gamma)

    def without(self, flaw: Flaw) -> "MonteCarloRule":
        return replace(
            self,
            visits=FIRST if flaw == self.visits.flaw else self.visits,
            returns=RETURNS[0] if flaw == self.returns.flaw else self.returns,
            credits_next_state=self.credits_next_state and flaw != CREDITS_NEXT_STATE,
            grouping=ONE_AT_A_TIME if flaw == self.grouping.flaw else self.grouping,
        )
