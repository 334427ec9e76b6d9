"""The screens for a user's own script and own table."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import mcterm
from mcterm.debugging.process import ScriptProcess
from mcterm.debugging.script_run import ScriptRun
from mcterm.formats.table_agents import open_table
from mcterm.live.script_session import ScriptSession
from mcterm.tui.screens.script import ScriptScreen
from mcterm.tui.screens.table import TableScreen, match_against_table
from tests.debugging.planting import planted_script, sound_script
from tests.helpers import FIXTURES, agent_on, level_of, run, run_json
from tests.tui.driving import driving, watching
from tests.tui.test_random_keys import survives

TABLES = FIXTURES / "tables"
LAST_VISIT = """
import mcterm, numpy as np, os, time
open("level.txt", "w").write("SG")
env, Q = mcterm.make_env("level.txt"), np.zeros((2, 4))
print("[b]hello \\x1b[2J")
for episode in range({episodes}):
    env.reset()
    steps, G, seen = [(action, env.step(action)[1]) for action in (3, 3, 1)], 0, set()
    for action, reward in reversed(steps):
        G += reward
        if action not in seen:
            seen.add(action)
            Q[0, action] += 0.1 * (G - Q[0, action])
    while episode == 20 and not os.path.exists("go"):
        time.sleep(0.01)
"""


@pytest.fixture
def started():
    processes = []

    def start(text):
        Path("agent.py").write_text(text, encoding="utf-8")
        processes.append(ScriptProcess(Path("agent.py"), [], None, keeps_output=True))
        return ScriptRun(processes[-1], None)

    yield start
    for process in processes:
        process.close()


def screen_of(script_run):
    report = script_run.report()
    return lambda: ScriptScreen("[red]agent.py", script_run, report, report.diagnosis.world)


def finished(script_run):
    assert script_run.wait(60)
    return script_run


async def test_a_fault_is_seen_happening(started):
    """On SG, left, left, right has returns of −3, −2 and −1."""
    async with driving(screen_of(finished(started(LAST_VISIT.format(episodes=10))))) as screen:
        await screen.shows("verdict", "It keeps the last visit")
        await screen.shows("title", "[red]agent.py")
        await screen.press("f")
        await screen.shows("caption", "Your return was −2, so Q went from 0 to −0.2 · ✗ textbook: −0.3")
        await screen.press("left_square_bracket", "left_square_bracket")
        await screen.shows("caption", "Your Q went from 0 to −0.1 · ✓ as the textbook gives")
        await screen.press("i")
        await screen.shows("dialog", "[b]hello �[2J")
        await screen.press("escape", "t")
        await screen.shows("caption", "That was the last of its 10 episodes")
        assert screen.top.session.latest[0].estimates["q"][0, 3] == pytest.approx(-2 * (1 - 0.9**10))
        await screen.press("r", "space")
        await screen.until(lambda: screen.top.session.latest[0].episodes <= 1)
        await screen.press("q")
    assert screen.app.parting_words == []


async def test_it_keeps_up_with_a_script_that_is_still_running(started):
    script_run = started(LAST_VISIT.format(episodes=40))
    while script_run.episodes < 20:
        assert not script_run.wait(0.02)
    async with driving(screen_of(script_run)) as screen:
        await screen.shows("verdict", "so far")
        await screen.press("t")
        await screen.shows("caption", "Waiting for the script")
        Path("go").touch()
        await screen.shows("caption", "That was the last of its 40 episodes")


@pytest.mark.parametrize(
    "name", ["lake_mc_sums_and_counts", "blackjack_sarsa_counts", "cliff_q_nested_lists"]
)
def test_the_playback_has_the_scripts_own_numbers(started, name):
    """Each trace carries Q from the snapshot before it to the one after, and the last has every step."""
    report = finished(started(sound_script(name))).report()
    session = ScriptSession(report, report.diagnosis.world)
    learner = session._learner
    while learner.next_shown:
        learner.go_to(learner.episodes)
        before, trace = learner.snapshot(), learner.record_episode()
        q = before.estimates["q"].copy()
        for update in (update for update in trace.updates if update.change):
            q[trace.observation(update.t), trace.moves[update.t].action] = update.change.after.q
        after = learner.snapshot()
        assert trace.number == before.episodes + 1 == after.episodes
        earned = after.history.total("episode_return") - before.history.total("episode_return")
        assert earned == pytest.approx(sum(move.reward for move in trace.moves))
        assert np.array_equal(q, after.estimates["q"])
        assert all(check.is_right for check in trace.checks.values())
    learner.go_to(learner.last_episode)
    assert learner.snapshot().estimates["visits"].sum() == report["steps"]
    assert learner.snapshot().history.total("steps") == report["steps"]
    session.close()


KEYS = [*"fitrnNBhbvczx0+", "space", "space", "left_square_bracket", "up", "right", "escape", "escape"]


@pytest.mark.parametrize(
    ("fault", "name"), [("next-state", "blackjack_mc_defaultdict"), ("steps-after-end", "lake_q_optimistic")]
)
async def test_no_keys_crash_a_scripts_screen(started, fault, name):
    assert await survives(screen_of(finished(started(planted_script(fault, name)))), Random(0), KEYS, 120)


async def test_a_table_is_frozen_until_it_is_asked_to_learn():
    table = open_table("gym:FrozenLake-v1", str(TABLES / "lake-q.pkl"), {"seed": 0})
    given = table.agent.q.copy()
    async with driving(lambda: TableScreen(table)) as screen:
        await screen.shows("summary", "Worth 0.5325")
        await screen.until(lambda: ".248" in screen.cell(0, 1))
        await screen.press("t")
        await screen.until(lambda: screen.top.session.latest[0].episodes > 20_000)
        await screen.press("space")
        assert np.array_equal(screen.top.session.latest[0].estimates["q"], given)
        await screen.press("l", "space")
        await screen.until(lambda: screen.top.session.ready)
        await screen.press("N", "N")
        learned = screen.agent
        assert 0 < np.abs(learned.q - given).max() < 0.05  # nudged, and not replaced
        assert np.array_equal(mcterm.load_agent(learned.save("run.npz")).q, learned.q)


async def test_a_doubt_about_a_table_is_shown_before_a_match():
    table = open_table("gym:FrozenLake-v1", str(TABLES / "lake-not-slippery.csv"), {})
    async with driving(lambda: match_against_table(table)) as screen:
        await screen.shows("dialog", "does not slip")
        await screen.press("escape")
        await screen.shows("title", "against lake-not-slippery.csv")


@pytest.mark.parametrize(
    ("level", "file", "value"),
    [
        ("gym:FrozenLake-v1", "lake-printed-q.txt", 0.532480),
        ("gym:CliffWalking-v1", "cliff-policy-grid.txt", -15),
        ("blackjack", "blackjack-chart.csv", -0.075852),
        ("blackjack", "blackjack-dict-items.csv", -0.075852),
    ],
)
def test_show_gives_a_table_the_value_that_grade_does(level, file, value):
    assert run_json(f"show {level} --table {TABLES / file}")["greedy_value"] == pytest.approx(value, abs=1e-6)


def test_a_table_of_state_values_or_of_the_textbooks_hands():
    np.save("v.npy", mcterm.solve(mcterm.load_level("cliff"), gamma=0.9).v)
    assert run_json("show cliff --table v.npy --gamma 0.9")["greedy_value"] == pytest.approx(-7.458134)
    level = mcterm.load_level("blackjack")
    q, book = mcterm.solve(level).q, np.zeros((10, 10, 2, 2))
    for (total, dealer, ace), row in zip(level.states, q, strict=True):
        if total >= 12:
            book[total - 12, dealer - 1, ace] = row
    np.save("book.npy", book)
    assert run_json("show blackjack --table book.npy")["greedy_value"] == pytest.approx(-0.043113, abs=1e-6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show run.npz --table q.npy", "a save has its own Q"),
        ("show run.npz --gamma 0.9", "only with --table"),
        ("play tiny --actions up", "only with --table"),
        ("play tiny --table q.npy --vary alpha=0.1,0.2", "watched alone"),
        ("versus tiny --table q.npy --difficulty easy", "as it stands"),
        ("play tiny --table missing.csv", "missing.csv"),
    ],
)
def test_refusals(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr


async def test_a_q_written_through_python_is_drawn():
    agent = agent_on(level_of("S.G"))
    agent.q[0] = [-9, -4, -9, -9]
    async with watching(agent) as screen:
        assert "−4.0" in "".join(screen.cell(0, 0))
        assert screen.cell(0, 1) == []
