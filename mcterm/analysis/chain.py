"""The exact value of a given policy: one sparse linear solve, after setting aside what never ends."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from mcterm.support.arrays import Bools, Floats, Ints, weighted_sum
from mcterm.support.graph import UNREACHED, distances
from mcterm.worlds.model import END, RESTART, Model

# Beyond this many expected steps, rounding swamps the chance of ending, and a walk counts as endless.
ENDLESS_STEPS = 1e11


def action_values(model: Model, v: Floats, gamma: float) -> Floats:
    """q(s, a) = Σ p (r + γ v(s′)), with −∞ for illegal actions."""
    targets = model.reward
    if gamma:
        beyond = np.append(v, [start_value(model, v), 0.0])  # RESTART and END index from the end
        targets = targets + gamma * beyond[model.next]
    q = weighted_sum(model.chance, targets)
    q[np.isnan(q) | ~model.legal[model.observations]] = -np.inf
    return q


def start_value(model: Model, v: Floats) -> float:
    return float(weighted_sum(model.start_chance, v[model.starts]))


def by_observation(model: Model, visits: Floats, q: Floats, v: Floats) -> tuple[Floats, Floats]:
    """The means of q and v over the states that share an observation: by visits, or evenly if it has none."""
    weights = np.where(np.bincount(model.observations, visits)[model.observations] > 0, visits, 1.0)
    shares = weights / np.bincount(model.observations, weights)[model.observations]

    def mean(values: Floats) -> Floats:
        means = np.bincount(model.observations, shares * np.where(shares > 0, values, 0.0)).astype(float)
        return np.where(np.isnan(means), -np.inf, means)

    return np.column_stack([mean(part) for part in q.T]), mean(v)


class Chain:
    """The Markov chain of a policy, given as chances [state, action]. Its last node is the restart."""

    def __init__(self, model: Model, policy: Floats, gamma: float) -> None:
        self.model, self.gamma, self.size = model, gamma, model.state_count + 1
        states, actions = np.nonzero(policy)
        chances = policy[states, actions, None] * model.chance[states, actions]
        taken, k = np.nonzero(chances)
        self._outcomes = states[taken], actions[taken], k
        self._chances = chances[taken, k]
        tails, heads = self._outcomes[0], model.next[self._outcomes]
        self.ends = self.expected(model.next == END) > 0
        going = heads != END
        restart = np.full(len(model.starts), self.size - 1)
        self.tails = np.concatenate([tails[going], restart])
        self.heads = np.concatenate([np.where(heads == RESTART, self.size - 1, heads)[going], model.starts])
        self.moves = sparse.csr_array(
            (np.concatenate([self._chances[going], model.start_chance]), (self.tails, self.heads)),
            shape=(self.size, self.size),
        )

    def expected(self, amounts: Any) -> Floats:
        """Each node's mean, over one step, of something indexed [state, action, outcome]."""
        weighted = self._chances * amounts[self._outcomes]
        return np.bincount(self._outcomes[0], weighted, self.size).astype(float)

    @cached_property
    def _classes(self) -> Ints:
        labels: Ints = connected_components(self.moves, connection="strong")[1]
        return labels

    @cached_property
    def looping(self) -> Bools:
        """Nodes that are revisited for ever, once met."""
        labels = self._classes
        leaky = np.zeros(labels.max() + 1, bool)
        leaky[labels[self.ends]] = True
        leaky[labels[self.tails[labels[self.tails] != labels[self.heads]]]] = True
        return ~leaky[labels]

    @cached_property
    def met(self) -> Bools:
        """Nodes that an episode can pass through."""
        reached: Bools = distances(self.size, self.tails, self.heads, self.model.starts) != UNREACHED
        return reached

    @cached_property
    def sums(self) -> tuple[Floats, Bools]:
        """v for each state, and which states all but never end while they pay.

        v is ±∞ where a loop pays for ever, and NaN where the sum has no limit.
        """
        reward, endless = self.expected(self.model.reward), np.zeros(self.size, bool)
        if self.gamma < 1:
            return self._solver(self.gamma, ~endless).solve(reward)[:-1] + 0.0, endless[:-1]
        rising, falling = (self._leading_to(loops) for loops in self._paying_loops(reward))
        v = np.select([rising & falling, rising, falling], [np.nan, np.inf, -np.inf], 0.0)
        finite = ~(rising | falling | self.looping)
        if finite.any():
            v[finite], steps = self._totals(reward, finite)
            paying = np.abs(v[finite]) > 1e-6 * ENDLESS_STEPS * np.abs(reward).max()
            endless[finite] = paying & (steps > ENDLESS_STEPS)
        return v[:-1] + 0.0, endless[:-1]

    def values(self) -> Floats:
        v, endless = self.sums
        return np.where(endless, np.copysign(np.inf, v), v)

    def chance_of(self, endings: Bools) -> float:
        """The chance that an episode ends in one of these outcomes."""
        chance, passing = np.zeros(self.size), ~self.looping
        if endings.any() and passing.any():
            chance[passing] = self._totals(self.expected(endings), passing)[0]
        return min(max(start_value(self.model, chance), 0.0), 1.0)

    def can_end_in(self, endings: Bools) -> Bools:
        """Nodes from which an episode has any chance of ending in one of these outcomes."""
        return self._leading_to(self.expected(endings) > 0)

    def visits(self) -> Floats:
        """Expected visits to each state in an episode: huge, not infinite, on a loop."""
        begun = np.bincount(self.model.starts, self.model.start_chance, self.size)
        counts: Floats = self._solver(1 - 1e-11, np.ones(self.size, bool)).solve(begun, trans="T")
        return np.where(self.met, counts.clip(0), 0.0)[:-1]

    def _totals(self, amounts: Floats, nodes: Bools) -> tuple[Floats, Floats]:
        """Undiscounted sums, and expected steps, from the nodes given."""
        sides = np.column_stack([amounts[nodes], np.ones(nodes.sum())])
        try:
            totals, steps = self._solver(1.0, nodes).solve(sides).T
            if ((steps > 0.5) & (steps < 10 * ENDLESS_STEPS)).all():
                return totals, steps
        except RuntimeError:  # singular once rounded
            pass
        totals, steps = self._solver(1 - 0.01 / ENDLESS_STEPS, nodes).solve(sides).T
        return totals, steps

    def _solver(self, gamma: float, nodes: Bools) -> Any:
        discount = np.append(np.full(self.size - 1, gamma), 1.0)  # a restart takes no time
        system = sparse.eye_array(self.size, format="csr") - sparse.diags_array(discount) @ self.moves
        if not nodes.all():
            system = system[nodes][:, nodes]
        # I − γP is diagonally dominant, so it needs no pivoting.
        return splu(system.tocsc(), diag_pivot_thresh=0, relax=4, panel_size=10)

    def _leading_to(self, targets: Bools) -> Bools:
        if not targets.any():
            return targets
        leading: Bools = distances(self.size, self.heads, self.tails, np.flatnonzero(targets)) != UNREACHED
        return leading

    def _paying_loops(self, reward: Floats) -> tuple[Bools, Bools]:
        """Nodes on loops that gain, and on loops that lose. One that swings for ever is in both."""
        labels = self._classes
        gains, loses = (
            np.bincount(labels[self.looping & paying], minlength=self.size) > 0
            for paying in (reward > 0, reward < 0)
        )
        for label in np.flatnonzero(gains & loses):
            nodes = np.flatnonzero(labels == label)
            # What one lap from its first node pays has the sign of the loop's long-run rate.
            lap = np.zeros(self.size)
            rest = (labels == label) & (np.arange(self.size) != nodes[0])
            lap[rest] = self._totals(reward, rest)[0]
            net = reward[nodes[0]] + (self.moves @ lap)[nodes[0]]
            if abs(net) > 1e-9 * np.abs(reward[nodes]).max():
                gains[label], loses[label] = net > 0, net < 0
        return gains[labels], loses[labels]
