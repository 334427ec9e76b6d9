from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.game.editing import Draft, new_level
from mcterm.worlds.board import ROLES
from tests.helpers import agent_on, level_of


def test_q_is_carried_over_by_cell_and_undo_brings_it_back():
    agent = agent_on("cliff").train(500)
    draft = Draft(agent)
    draft.paint(0, "wall")
    heir = draft.agent()
    assert heir.level.states == agent.level.states[1:]
    assert np.array_equal(heir.q, agent.q[1:])
    assert mcterm.load_agent(heir.train(5).save("edited.npz")).level.spec.rows[0][0] == "#"
    draft.undo()
    assert draft.agent() is agent


@pytest.mark.parametrize(
    ("cell", "reason"), [(0, "only start"), (1, "no goal can be reached"), (2, "only goal")]
)
def test_an_unplayable_edit_is_explained_and_not_applied(cell, reason):
    draft = Draft(agent_on(level_of("S.G")))
    with pytest.raises(mcterm.InputError, match=reason):
        draft.paint(cell, "wall")
    assert draft.level.spec.rows == ("S.G",)


def test_rewards_and_slip_are_saved_in_an_ordinary_file():
    draft = Draft(agent_on(level_of("S.G")))
    draft.set_reward(2, "10")
    draft.set_slip("0.5")
    draft.save(Path("own.txt"))
    # Each move goes through half the time: four steps on average, the last paying 10.
    assert mcterm.solve(mcterm.load_level("own.txt")).value == pytest.approx(7)


def test_a_saved_maze_keeps_the_method_that_suits_it():
    Draft(mcterm.Agent(new_level("21x21", maze=True))).save(Path("maze.txt"))
    assert agent_on("maze.txt").settings.method == "exploring-starts"


def test_a_constant_alpha_adapts_to_a_blocked_path_where_the_average_lags():
    level, values = level_of("S.G/..."), {}
    for alpha in (0.05, "1/n"):
        draft = Draft(agent_on(level, epsilon=0.2, alpha=alpha).train(50_000))
        draft.paint(1, "cliff")
        values[alpha] = draft.agent().train(30).q[0, 1]
    assert values[0.05] < -20 < values["1/n"]


@given(
    st.sampled_from(["tiny", "lake", "fog", "two-prizes"]),
    st.lists(st.tuples(st.integers(0, 99), st.sampled_from(ROLES)), max_size=8),
)
def test_any_edits_leave_a_level_that_trains_and_saves(name, edits):
    draft = Draft(agent_on(name).train(20))
    for cell, role in edits:
        before, cell = draft.level, cell % draft.level.board.terrain.tiles.size
        try:
            draft.paint(cell, role)
            assert draft.tile(cell).role == role
        except mcterm.InputError:
            assert draft.level is before
    assert draft.agent().train(5).episodes == 25
    draft.save(Path("edited.txt"))
    assert mcterm.load_level("edited.txt").fingerprint == draft.level.fingerprint


def test_shrinking_brings_the_start_and_the_goal_in_with_the_edge():
    draft = Draft(agent_on(level_of("...G/..../S...", "wind = [0, 1, 2, 3]")))
    draft.resize("2x3")
    assert (draft.level.spec.rows, draft.level.rule("wind")) == (("..G", "S.."), (0, 1, 2))
    draft.undo()
    assert draft.level.spec.rows == ("...G", "....", "S...")
