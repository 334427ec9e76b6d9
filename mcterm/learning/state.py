"""Everything that an agent is, apart from its level: what a save holds and an edit carries over."""

import hashlib
from dataclasses import dataclass

import numpy as np

from mcterm.learning import kernel_data
from mcterm.learning.history import BINS, Mark
from mcterm.learning.settings import Settings
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Records, best_of
from mcterm.support.errors import InputError
from mcterm.worlds.level import Level


@dataclass(frozen=True, eq=False)
class AgentState:
    """An agent copies the arrays that it is given, and gives out copies of its own."""

    settings: Settings
    fixed_policy: Bools | None  # [observation, action], the actions of the policy that it predicts
    estimates: Records  # [observation, action] of kernel_data.ESTIMATE
    rng_states: tuple[int, int]  # of its two random streams: for moves, and for starts
    bins: Records  # its history, as kernel_data.BIN
    bin_shift: int = 0  # a bin holds 2 ** bin_shift episodes
    episodes: int = 0
    changed_at: int = 0  # the episode in which a best action last changed
    marks: tuple[Mark, ...] = ()
    seconds: float = 0.0
    known_saves: frozenset[int] = frozenset()  # checksums of the saves that hold earlier stages of this run

    @property
    def greedy(self) -> Bools:
        return best_of(self.estimates["q"]) if self.fixed_policy is None else self.fixed_policy


def untrained_state(level: Level, settings: Settings, fixed_policy: Bools | None) -> AgentState:
    estimates = np.zeros(level.model.legal.shape, kernel_data.ESTIMATE)
    estimates["q"] = np.where(level.model.legal, settings.initial_q, -np.inf)
    digest = hashlib.sha256(str(settings.seed).encode()).digest()
    rng_states = int.from_bytes(digest[:8], "little"), int.from_bytes(digest[8:16], "little")
    return AgentState(settings, fixed_policy, estimates, rng_states, np.zeros(BINS, kernel_data.BIN))


def checked_q(q: Floats, legal: Bools) -> Floats:
    """Q values that did not come from the kernel, with −∞ for the illegal actions."""
    q = np.where(legal, q, -np.inf)
    if not np.array_equal(np.abs(q) <= limits.ESTIMATE, legal):
        raise InputError(f"Every legal action's Q must be finite and within ±{limits.ESTIMATE:g}.")
    return q


def copy_estimates(estimates: Records) -> Records:
    """Several times faster than `estimates.copy()`, which goes field by field."""
    return estimates.view("f8").copy().view(estimates.dtype)
