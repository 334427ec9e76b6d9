import numpy as np
import pytest

import mcterm
from mcterm.analysis.returns import sample_returns
from tests.helpers import agent_on, level_of


@pytest.mark.parametrize("name", ["cliff", "lake", "blackjack", "track-bend"])
def test_the_mean_of_an_actions_returns_is_its_exact_value_under_the_present_policy(name):
    agent = agent_on(name, epsilon=0.1, max_steps=2000).train(30_000)
    before, state = agent.estimates.tobytes(), int(agent.level.model.starts[0])
    exact = mcterm.evaluate(agent, epsilon=0.1).state_q[state]
    for action in np.flatnonzero(agent.level.model.legal[agent.level.model.observations[state]])[:2]:
        returns = sample_returns(agent.snapshot(), state, action, 4000)
        assert returns.mean() == pytest.approx(exact[action], abs=4 * returns.std() / 4000**0.5)
    assert agent.estimates.tobytes() == before


def test_returns_are_discounted_and_cut_off_at_the_cap():
    always_left = [[0, 0, 0, 1]] * 2
    agent = agent_on(level_of("S.G"), policy=always_left, gamma=0.5, max_steps=3)
    assert sample_returns(agent.snapshot(), 0, 1, 5).tolist() == [-1 - 0.5 - 0.25] * 5
