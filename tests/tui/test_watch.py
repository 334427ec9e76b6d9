from pathlib import Path

import numpy as np
import pytest

import mcterm
from mcterm.render.views import VIEWS
from mcterm.support.files import unsaved_folder
from mcterm.support.text import fitted
from mcterm.tui.screens.watch import WatchScreen
from mcterm.worlds import mazes
from tests.helpers import agent_on, bare, level_of
from tests.tui.driving import driving, watching


@pytest.mark.parametrize("name", ["cliff", "lake-8x8", "windy", "maze"])
async def test_every_cell_shows_its_value_and_visits_at_80_by_24(name):
    agent = agent_on(name).train(20_000)
    async with watching(agent) as screen:
        for state, q, visits in zip(agent.level.states, agent.q, agent.visits.sum(axis=1), strict=True):
            if not visits:
                continue
            value, count = map(as_number, screen.cell(*state))
            assert value == pytest.approx(q.max(), rel=0.06, abs=0.001)
            assert count == pytest.approx(visits, rel=0.35)  # 1,500 is "2k" in the narrowest tile
            best = (
                {"↑▲", "→▶", "↓▼", "←◀"}
                if (q == q.max()).sum() > 1
                else {("↑▲", "→▶", "↓▼", "←◀")[q.argmax()]}
            )
            assert set(screen.painted(screen.cell_region(*state))) & {*"".join(best), "∗", "↻"}


def as_number(text):
    return float(text.replace("−", "-").replace("k", "e3").replace("M", "e6"))


async def test_all_four_q_values_where_there_is_room():
    agent = agent_on("tiny").train(500)
    async with watching(agent, (160, 48)) as screen:
        for state, (up, right, down, left) in zip(agent.level.states, agent.q, strict=True):
            numbers = [word for word in screen.cell(*state) if word.startswith("−")]
            assert numbers == [fitted(q, 5) for q in (up, left, right, down)]


async def test_stepping_shows_the_move_then_the_update():
    agent = agent_on(level_of("SG"), policy=[[0, 1, 0, 0]], alpha=0.5)
    async with watching(agent) as screen:
        await screen.press("n")
        await screen.shows("caption", "Step 1: headed → right · its policy · reached the goal · reward −1")
        assert screen.top.session.snapshots[0].estimates["q"][0, 1] == 0
        await screen.press("n")
        await screen.shows("caption", "Q ← 0 + 0.5 × (−1 + 0) = −0.5")
        assert "▸    Q ← Q + α(G − Q)" in screen.text_of("algorithm")
        await screen.press("left_square_bracket")
        assert screen.top.session.snapshots[0].estimates["q"][0, 1] == 0
        await screen.press("N", "N", "N")
        assert agent.episodes == 3


async def test_settings_change_by_key_and_by_typing():
    agent = agent_on("cliff")
    async with watching(agent) as screen:
        await screen.press("N", "E", "g", "A")
        assert (agent.settings.epsilon.typed, agent.settings.gamma, agent.settings.alpha) == (
            0.15,
            0.99,
            0.001,
        )
        await screen.press("colon")
        await screen.answer("gamma=2")
        await screen.shows("dialog", "expected a number from 0 to 1")
        await screen.answer("gamma=0.7 alpha 1/n")
        await screen.shows("gamma", " 0.7")
        await screen.shows("alpha", " 1/n")
        assert [mark.episode for mark in agent.marks] == [1] * 4


async def test_alpha_steps_between_averages_and_constants_and_back():
    async with watching(agent := agent_on("cliff")) as screen:
        seen = []
        for key in "aaaaaAAAAAAaa":
            await screen.press(key)
            seen.append(agent.alpha)
    down = ["10/n", "5/n", "2/n", "1/n", "1/n"]
    assert seen == [*down, "2/n", "5/n", "10/n", "20/n", 0.001, 0.002, 0.001, "20/n"]


async def test_the_keypad_works_as_the_kitty_protocol_names_it():
    async with watching(agent := agent_on("cliff")) as screen:
        await screen.press("subtract")
        assert screen.top.session.pace.speed
        await screen.press("colon", *"alpha", "equal", "2", "decimal", "5", "divide", "n", "enter")
        assert agent.alpha == "2.5/n"


async def test_paging_the_command_palette_before_it_is_laid_out():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("ctrl+p")
        await screen.shows("dialog", "Algorithm and")
        commands = screen.app.screen.query_one("CommandList")
        commands.styles.height = 0
        await screen.pilot.pause()
        commands.clear_options().add_option("not laid out").highlighted = 0
        await screen.press("pagedown", "pageup", "escape")
        assert screen.app.screen is screen.top


async def test_the_command_palette_runs_commands():
    async with watching(agent := agent_on("tiny")) as screen:
        await screen.press("ctrl+p", *"end of the episode")
        await screen.until(lambda: "To the end of the episode" in screen.text and "Go on" not in screen.text)
        await screen.press("enter")
        await screen.until(lambda: agent.episodes == 1)


async def test_views_are_tabs_and_each_says_what_it_means():
    async with watching(agent_on("cliff", epsilon=0.1).train(100), (200, 55)) as screen:
        await screen.shows("curve", "best while exploring −2")
        for view in list(VIEWS.values())[1:]:
            await screen.press("v")
            await screen.shows("caption", view.meaning)
        await screen.pilot.click("#optimal")
        await screen.until(lambda: "−13.0" in screen.cell(3, 0))


async def test_cells_are_selected_by_key_and_by_mouse():
    async with watching(agent_on("cliff")) as screen:
        await screen.press("up", "right")
        await screen.shows("inspector", "(2,1)")
        await screen.pilot.click(offset=screen.cell_region(3, 5).offset)
        await screen.shows("inspector", "A cliff. Stepping")
    async with watching(agent_on("blackjack")) as screen:
        await screen.pilot.click(screen.panel("board"), offset=(27 + 5 + 2, 9))
        await screen.shows("inspector", "soft 13 v 2")


async def test_a_large_map_scrolls_with_the_selection():
    async with watching(agent_on(bare(mazes.blank(200, 200)))) as screen:
        board = screen.panel("board")
        assert 199 in board.painter.window.rows
        await screen.press(*"zzzzz", *["up"] * 15)
        assert 184 in board.painter.window.rows
        assert 199 not in board.painter.window.rows


async def test_s_names_a_new_file_each_time():
    async with watching(agent := agent_on("tiny").train(9)) as screen:
        await screen.press("s", "s")
        await screen.until(lambda: len(list(Path().glob("saves/*.npz"))) == 2)
        await screen.shows("caption", "Saved saves/tiny-9-")
        await screen.press("q")
    assert all(np.array_equal(mcterm.load_agent(path).q, agent.q) for path in Path("saves").iterdir())
    assert screen.app.parting_words == []


async def test_a_failed_save_leaves_the_run_to_be_saved_elsewhere():
    Path("saves").write_text("in the way")
    Path("taken.npz").write_text("mine")
    async with watching(agent_on("tiny").train(9)) as screen:
        await screen.press("s")
        await screen.shows("caption", "Cannot write saves")
        await screen.press("S")
        await screen.answer("taken.npz")
        await screen.shows("dialog", "exists")
        assert Path("taken.npz").read_text() == "mine"
        await screen.answer("elsewhere")
        await screen.shows("caption", "Saved elsewhere.npz")
    assert mcterm.load_agent("elsewhere.npz").episodes == 9


async def test_restarting_keeps_the_last_run():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("N", "N", "r")
        assert screen.agent.episodes == 0
    assert [mcterm.load_agent(path).episodes for path in unsaved_folder().iterdir()] == [2]


async def test_the_coach_offers_its_fix_on_one_key():
    async with watching(agent_on("cliff", max_steps=5).train(100)) as screen:
        await screen.shows("caption", "cut off at 5 steps.  f cap 500")
        await screen.press("f")
        assert screen.agent.settings.max_steps == 500


async def test_a_run_that_stops_short_is_told_so():
    async with driving(lambda: WatchScreen(agent_on("lake-8x8").train(50), episodes=300)) as screen:
        await screen.press("t")
        await screen.shows("caption", "Stopped at episode 350")
        await screen.shows("caption", "▲ ")


@pytest.mark.parametrize("name", ["cliff", "blackjack"])
async def test_no_color(name, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with watching(agent_on(name).train(100)) as screen:
        await screen.press("N", "question_mark", "escape")
        strips = screen.app.screen._compositor.render_strips()
        colours = {
            colour for strip in strips for part in strip for colour in (part.style.color, part.style.bgcolor)
        }
        assert all(colour is None or colour.is_default for colour in colours)


async def test_one_key_goes_to_the_backward_pass_of_a_long_episode():
    async with watching(agent_on("cliff")) as screen:
        await screen.press("B")
        await screen.shows("title", "backward pass")
        await screen.shows("caption", "Step 500, ")  # the cap, and so the last move


async def test_the_three_figures_of_the_cliff_are_reconciled():
    async with watching(agent_on("cliff").train()) as screen:
        await screen.shows(
            "caption", "It can earn −15, or −20.7 with its random moves. They make −13 too risky."
        )
