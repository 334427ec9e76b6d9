from pathlib import Path

import numpy as np

import mcterm
from mcterm.tui.screens.home import HomeScreen
from tests.helpers import agent_on
from tests.tui.driving import driving, watching


async def test_build_train_and_save_a_level():
    async with driving(HomeScreen) as screen:
        await screen.press("n")
        await screen.answer("2x3")
        await screen.shows("title", "editing")
        await screen.press("right", "w", "up", "w")
        await screen.shows("caption", "no goal can be reached")
        await screen.press("right", "down", "x", "u", "l")
        await screen.answer("0.2")
        await screen.press("S")
        await screen.answer("levels/mine")
        await screen.shows("caption", "Saved levels/mine.txt")
        assert screen.top.session.level_path == Path("levels/mine.txt")
        await screen.press("enter")
        await screen.until(lambda: screen.top.session.latest[0].episodes)
        assert screen.agent.level.spec.rows == ("..G", "S#.")
        assert screen.agent.level.fingerprint == mcterm.load_level("levels/mine.txt").fingerprint


async def test_painting_with_the_mouse_keeps_what_was_learned():
    agent = agent_on("cliff").train(300)
    async with watching(agent) as screen:
        await screen.press("m")
        await screen.click_on("pit", "brushes")
        await screen.pilot.click(offset=screen.cell_region(0, 0).offset)
        assert screen.agent.level.spec.rows[0] == "X" + "." * 11
        assert np.array_equal(screen.agent.q, agent.q[1:])


async def test_renaming_resizing_and_wind_reach_the_saved_file():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("m")
        await screen.click_on("rename", "properties")
        await screen.answer("a[/x]c =1+1")
        await screen.shows("title", "a[/x]c =1+1")
        await screen.press("d")
        await screen.answer("1x1")
        await screen.shows("dialog", "on one cell")
        await screen.answer("3x4")
        await screen.press("right", "right", "right", "plus", "plus", "minus", "S")
        await screen.answer("mine")
        await screen.shows("caption", "Wind blows it 1 cell up")
    level = mcterm.load_level("mine.txt")
    assert (level.name, level.spec.rows) == ("a[/x]c =1+1", ("..G.", "S.X.", "...."))
    assert level.board.terrain.wind == (0, 0, 0, 1)


async def test_escape_keeps_both_the_edit_and_the_pause():
    async with watching(agent_on("cliff").train(5)) as screen:
        await screen.press("m", "up", "up", "space", "escape")
        await screen.shows("title", "paused")
        assert screen.agent.level.spec.rows[1][0] == "#"
