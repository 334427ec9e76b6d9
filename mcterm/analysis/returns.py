"""Monte Carlo in its plainest form: take an action many times over, and note the return of each try."""

import numpy as np

from mcterm.learning.policies import epsilon_greedy
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Floats, Ints
from mcterm.worlds.model import END, RESTART


def sample_returns(snapshot: Snapshot, state: int, action: int, count: int) -> Floats:
    """The returns of `count` episodes that begin with this action and go on by the policy that Q is about.

    They are played side by side, and cut off at the step cap as the learner's own are. The luck is the same
    every time, so that two samples differ only if the policy does. Nothing is learned from them.
    """
    model, settings = snapshot.level.model, snapshot.settings
    random = np.random.default_rng(settings.seed)
    returns, playing = np.zeros(count), np.arange(count)
    states, actions = np.full(count, state), np.full(count, action)
    for t in range(settings.max_steps):
        outcomes = states, actions, _draw(model.chance[states, actions], random)
        returns[playing] += settings.gamma**t * model.reward[outcomes]
        following = model.next[outcomes]
        playing, states = playing[following != END], following[following != END]
        if not len(playing):
            break
        if (restarting := states == RESTART).any():
            states[restarting] = random.choice(
                model.starts, restarting.sum(), p=model.start_chance / model.start_chance.sum()
            )
        seen = model.observations[states]
        actions = _draw(
            epsilon_greedy(snapshot.greedy(seen), model.legal[seen], snapshot.aimed_epsilon), random
        )
    return returns


def _draw(chances: Floats, random: "np.random.Generator") -> Ints:
    """One index for each row of chances."""
    cumulative = chances.cumsum(axis=1)
    drawn: Ints = (cumulative <= random.random((len(chances), 1)) * cumulative[:, -1:]).sum(axis=1)
    return drawn
