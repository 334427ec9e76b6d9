import gymnasium
import pytest

import mcterm
from tests.helpers import run, run_json


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FrozenLake-v1:is_slippery=false", 0.99**5),
        ("FrozenLake-v1:is_slippery=0", 0.99**5),
        ("FrozenLake-v1:is_slippery=True", 0.542026),
        ("FrozenLake-v1:map_name=8x8", 0.414640),
        ("FrozenLake-v1:is_slippery=False:map_name=8x8", 0.99**13),
        ("FrozenLake-v1:desc=SH,FG:is_slippery=false", 0.99),
        ("Blackjack-v1:sab=false:natural=true", -0.025729),
    ],
)
def test_keyword_arguments_reach_the_environment(name, value):
    assert run_json(f"solve gym:{name}")["value"] == pytest.approx(value, abs=1e-6)


def test_a_level_is_named_for_its_arguments():
    level = mcterm.load_level(gymnasium.make("FrozenLake-v1", is_slippery=False, render_mode="ansi"))
    assert level.name == "gym:FrozenLake-v1:is_slippery=false"


def test_the_step_limit_can_be_given():
    assert mcterm.Agent(mcterm.load_level("gym:FrozenLake-v1:max_episode_steps=7")).settings.max_steps == 7


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("FrozenLake-v1:is_slippery=no", "is_slippery is true or false, not 'no'"),
        ("FrozenLake-v1:is_slippery=fasle", "true or false"),
        ("FrozenLake-v1:is_slippery=", "true or false"),
        ("FrozenLake-v1:is_slippery=0.5", "true or false"),
        ("Blackjack-v1:sab=off", "true or false"),
        ("FrozenLake-v1:is_slippery=true:is_slippery=false", "given twice"),
        ("FrozenLake-v1:slippery=false", "cannot be made with those arguments"),
        ("FrozenLake-v1:map_name=9x9", "cannot be made with those arguments"),
        ("some_module:Env-v0", "cannot name a module"),
    ],
)
def test_a_bad_argument_is_refused(name, cause):
    result = run(f"solve gym:{name}")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_slip_on_gymnasiums_lake_is_known_for_one():
    """Heading down from the start, it goes left into the edge, down, or right."""
    model = mcterm.load_level("gym:FrozenLake-v1").model
    assert model.next[0, 1].tolist() == [0, 4, 1]
    assert [model.is_a_slip((0, 1, k)) for k in range(3)] == [True, False, True]
