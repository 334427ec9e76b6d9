"""Where settings come from, and that it never matters how they were chosen."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.game.editing import Draft
from mcterm.learning.methods import METHODS
from mcterm.learning.rivals import duel_with, new_rivals
from mcterm.learning.sources import open_run, open_runs
from mcterm.worlds import mazes
from tests.helpers import agent_on, bare, level_of, run, run_json

MAPS = {
    "small": "S..\n..G",
    "pits": "S..X....\n.X...X..\n...X...G",
    "lake": "SFFF\nFHFH\nFFFG",
    "long": "S" + "." * 38 + "G",
}
CHOICES = [
    *({"method": method} for method in METHODS),
    {"method": "off-policy", "sampling": "ordinary"},
    {"method": "sarsa", "epsilon": 0.3},
    {"epsilon": "0.3:0.1:50"},
    {"alpha": "5/n"},
    {"gamma": 0.5},
    {"visits": "every"},
    {"max_steps": 30},
    {"episodes": 500},
]
LAYERED = """
[agent]
epsilon = 0.3
alpha = 0.2
gamma = 0.9
[agent.sarsa]
alpha = 0.5
episodes = 70
"""


def toml(values):
    return "".join(f"{name} = {value!r}\n" for name, value in values.items())


@pytest.mark.parametrize("choice", CHOICES, ids=str)
@pytest.mark.parametrize("name", MAPS)
def test_every_way_of_choosing_gives_the_same_settings(name, choice):
    kind = "lake" if name == "lake" else "grid"
    Path("bare.txt").write_text(MAPS[name])
    Path("named.txt").write_text(f'name = "x"\nkind = "{kind}"\n---\n{MAPS[name]}')
    Path("written.txt").write_text(f'kind = "{kind}"\n[agent]\nseed = 0\n{toml(choice)}---\n{MAPS[name]}')
    level, flags = mcterm.load_level("bare.txt"), {key: str(value) for key, value in choice.items()}

    changed = agent_on(level).train(3)
    changed.change(**choice)
    there_and_back = agent_on(level, **choice).train(3)
    for method in ("exploring-starts", "off-policy", there_and_back.settings.method):
        there_and_back.change(method=method)
    agent_on(level).train(3).save("run.npz")
    edited = Draft(agent_on(level, **choice))
    edited.set_reward(len(level.spec.rows[0]) * len(level.spec.rows) - 1, "1")
    ways = {
        "a flag": open_run("bare.txt", flags | {"seed": "0"})[0],
        "a map with a header": agent_on("named.txt", **choice),
        "the level's [agent]": mcterm.Agent(mcterm.load_level("written.txt")),
        "a change in mid-run": changed,
        "other methods and back": there_and_back,
        "a restart": changed.fresh(),
        "a save": mcterm.load_agent(changed.save("changed.npz")),
        "an edit": edited.agent(),
        "a duel": duel_with(agent_on(level).train(3), flags)[1],
        "play --vary": open_runs("bare.txt", {"seed": 0}, [{}, flags])[0][1],
        "compare": new_rivals(level, {"seed": 0}, [{}, choice])[1],
    }
    if "episodes" not in choice:  # on a save, that flag means how many more
        ways["a flag on a save"] = open_run("run.npz", flags)[0]

    expected = agent_on(level, **choice).settings.as_dict()
    assert expected.items() >= choice.items()
    assert {way: agent.settings.as_dict() for way, agent in ways.items()} == dict.fromkeys(ways, expected)


@given(
    st.sampled_from(["cliff", "lake", "blackjack", "track-bend", "big-maze"]),
    st.fixed_dictionaries(
        {},
        optional={
            "epsilon": st.floats(0.01, 1),
            "alpha": st.sampled_from([0.3, "1/n"]),
            "gamma": st.floats(0, 1),
            "max_steps": st.integers(1, 10**5),
            "episodes": st.integers(1, 10**9),
        },
    ),
)
def test_choosing_a_setting_moves_no_other(name, choice):
    assert agent_on(name, **choice).settings.as_dict() == agent_on(name).settings.as_dict() | choice


def test_the_order_of_precedence():
    def chosen(**flags):
        settings = agent_on(level_of("S.G", LAYERED), **flags).settings
        return settings.epsilon.end, settings.alpha, settings.gamma

    assert chosen() == (0.3, 0.2, 0.9)
    assert chosen(method="sarsa") == (0.3, 0.5, 0.9)
    assert chosen(method="sarsa", alpha=0.7, epsilon=0.2) == (0.2, 0.7, 0.9)
    assert chosen(method="exploring-starts", epsilon=0.2) == (0.2, 0.2, 0.9)


@pytest.mark.parametrize(
    "written",
    [
        {"method": "exploring-starts", "epsilon": 0.2},
        {"method": "off-policy", "initial_q": 3, "max_steps": 9},
        {"policy": "random", "epsilon": 0.2, "alpha": 0.5},
        {"epsilon": 0.2, "alpha": 0.5},  # on a map that gets exploring starts unasked
    ],
)
def test_what_a_level_wrote_for_its_own_method_stands(written):
    agent = agent_on(level_of(MAPS["long"], "[agent]\n" + toml(written)))
    assert agent.settings.as_dict().items() >= written.items()
    assert agent.notes == []


@pytest.mark.parametrize(
    ("written", "flags", "set_aside"),
    [
        ({"epsilon": 0.3}, {"method": "exploring-starts"}, ["epsilon"]),
        ({"epsilon": 0.3, "alpha": 0.2}, {"policy": "random"}, ["epsilon"]),
        ({"epsilon": 0, "max_steps": 9, "alpha": 0.2}, {"method": "off-policy"}, ["epsilon", "max_steps"]),
        ({"method": "exploring-starts", "epsilon": 0}, {"method": "sarsa"}, ["epsilon"]),
        ({"epsilon": 0, "initial_q": 5, "max_steps": 9}, {"method": "q-learning"}, []),
        ({"epsilon": 0.3, "initial_q": -50, "max_steps": 5000}, {"method": "off-policy"}, []),
    ],
)
def test_a_method_sets_aside_only_what_it_cannot_work_with_and_says_so(written, flags, set_aside):
    agent = agent_on(level_of("S.G", "[agent]\n" + toml(written)), **flags)
    used = agent.settings.as_dict()
    assert [name for name in written if name not in flags and used[name] != written[name]] == set_aside
    assert [note.split()[2] for note in agent.notes] == set_aside


def test_the_command_says_what_was_set_aside():
    told = run("train cliff --method exploring-starts --episodes 9").stderr
    assert "The level's epsilon = 0.1 is set aside: exploring starts has to act greedily." in told


def test_a_choice_outlasts_a_change_of_method_a_save_and_an_edit():
    agent = mcterm.load_agent(agent_on("cliff", epsilon=0.2, max_steps=77).train(5).save("run.npz"))
    draft = Draft(agent)
    draft.paint(0, "wall")
    for method in METHODS:
        heir = draft.agent()
        heir.change(method=method)
        assert (heir.epsilon, heir.settings.max_steps) == (0.2, 77)


def test_editing_an_untrained_map_keeps_the_flags_and_chooses_the_method_anew():
    draft = Draft(agent_on(bare(mazes.blank(5, 8)), alpha=0.3, max_steps=44, seed=9))
    assert draft.agent().settings.method == "on-policy"
    draft.paint(11, "pit")
    settings = draft.agent().settings
    assert (settings.method, settings.alpha, settings.max_steps, settings.seed) == (
        "exploring-starts",
        0.3,
        44,
        9,
    )


@pytest.mark.parametrize("source", ["cliff", "layered.txt"])
def test_varying_the_method_changes_nothing_else(source):
    Path("layered.txt").write_text(LAYERED + "---\nS.G")
    agents, _ = open_runs(source, {}, [{"method": method} for method in ("on-policy", "sarsa", "q-learning")])
    first, *others = (agent.settings.as_dict() | {"method": None} for agent in agents)
    assert others == [first, first]
    assert ("[agent.sarsa] is set aside" in " ".join(agents[1].notes)) == (source == "layered.txt")


def test_a_methods_own_table_applies_when_the_method_is_not_what_varies():
    runs = mcterm.compare(level_of("S.G", LAYERED), 1, {"epsilon": [0.1, 0.2]}, method="sarsa", jobs=1).runs
    assert [(each["settings"]["alpha"], each["episodes"]) for each in runs] == [(0.5, 70)] * 2


def test_what_a_method_needs_is_shown_beside_the_results():
    line = "compare corners --policy random --vary method=on-policy,sarsa --episodes 50 --seeds 2"
    shown = run(line + " --plot curves.csv").stdout
    assert "cannot work without:\n1   alpha=1/n\n2   alpha=20/n\n" in shown
    assert "method=sarsa (alpha=20/n)" in Path("curves.csv").read_text()
    assert "also differ" not in run(line + " --alpha 0.1").stdout


def test_a_setting_applies_to_the_runs_that_have_it():
    line = (
        "compare tiny --seeds 1 --vary method=on-policy,off-policy,sarsa --visits every --sampling ordinary"
    )
    used = [(each["settings"]["visits"], each["settings"]["sampling"]) for each in run_json(line)["runs"]]
    assert used == [("every", None), ("every", "ordinary"), ("first", None)]
    assert run("compare tiny --vary method=sarsa,q-learning --visits every").exit_code == 2


def test_a_duel_keeps_the_users_settings_and_the_fixed_policy():
    policy = np.eye(4)[[1, 1]]
    agent = agent_on(level_of("S.G", LAYERED), policy=policy, epsilon=0.4, max_steps=33).train(5)
    agent.alpha = 0.07
    first, second = duel_with(agent, {"method": "sarsa"})
    assert first.settings == agent.settings
    assert second.settings.unlike(agent.settings) == {"method": "sarsa"}
    assert second.greedy.tolist() == policy.tolist()


@pytest.mark.parametrize("episodes_before", [0, 30, 3000])
def test_switching_to_off_policy_in_mid_run_learns(episodes_before):
    agent = agent_on("cliff").train(episodes_before)
    policy = agent.greedy
    agent.change(method="off-policy")
    assert np.array_equal(agent.greedy, policy)
    assert mcterm.evaluate(agent.train(200_000)).value == pytest.approx(-13)
