"""The picker, matches and the editor, as a new user meets them."""

from pathlib import Path

import numpy as np

import mcterm
from mcterm.game.scores import best_scores
from mcterm.tui.screens.opponent import match_screen
from mcterm.tui.screens.picker import PickerScreen
from tests.helpers import agent_on, posix_only
from tests.tui.driving import driving, watching


async def test_from_the_picker_to_a_won_match_and_back():
    async with driving(PickerScreen) as screen:
        await screen.press("down", "down", "down")
        await screen.shows("about", "keep away from")
        await screen.press("p")
        await screen.shows("menu", "The optimum is −13")
        await screen.press("down", "enter")
        for _ in range(3):
            await screen.shows("title", "your move")
            await screen.press("up", *["right"] * 11, "down")
            await screen.shows("review", "You made no mistake")
            if not screen.top.match.over:
                await screen.press("enter")
        await screen.shows("notes", "You win the match, 3 to 0")
        await screen.press("escape", "down", "down", "down")
        await screen.shows("about", "won 3 to 0 against hard, 100% accurate")


async def test_blackjack_shows_the_agents_play_only_after_yours():
    async with driving(lambda: match_screen(agent_on("blackjack").train(5000), True, rounds=2)) as screen:
        for _ in range(2):
            await screen.shows("board", "agent plays after you")
            await screen.press("v", "s")
            await screen.shows("review", "● You ")
            assert "agent plays after you" not in screen.text_of("board")
            if not screen.top.match.over:
                await screen.press("enter")
        await screen.until(best_scores)
    assert [score.rounds for score in best_scores().values()] == [2]


async def test_leaving_a_match_returns_to_training_as_it_was():
    agent = agent_on("track-bend").train(3000)
    before = agent.estimates.tobytes()
    async with watching(agent) as screen:
        await screen.press("p", "8", "9", "v", "g")
        await screen.shows("notes", "you gave up")
        await screen.press("escape")
        await screen.shows("title", "paused")
    assert agent.estimates.tobytes() == before


async def test_build_train_and_save_a_level():
    async with driving(PickerScreen) as screen:
        await screen.press("n")
        await screen.answer("2x3")
        await screen.shows("title", "editing")
        await screen.press("right", "w", "up", "w")
        await screen.shows("notes", "no goal can be reached")
        await screen.press("right", "down", "x", "u", "l")
        await screen.answer("0.2")
        await screen.press("S")
        await screen.answer("levels/mine")
        await screen.shows("notes", "Saved levels/mine.txt")
        assert screen.top.session.level_path == Path("levels/mine.txt")
        await screen.press("enter")
        await screen.until(lambda: screen.top.session.latest[0].episodes)
        assert screen.agent.level.spec.rows == ("..G", "S#.")
        assert screen.agent.level.fingerprint == mcterm.load_level("levels/mine.txt").fingerprint


async def test_painting_with_the_mouse_keeps_what_was_learned():
    agent = agent_on("cliff").train(300)
    async with watching(agent) as screen:
        await screen.press("m")
        await screen.shows("title", "editing")
        board = screen.top.panels["board"]
        await screen.pilot.click(board, offset=board._margins)
        assert screen.agent.level.spec.rows[0] == "#" + "." * 11
        assert np.array_equal(screen.agent.q, agent.q[1:])


@posix_only  # Windows allows no escape character in a name
async def test_broken_and_awkward_files_are_listed_with_the_rest():
    Path("levels").mkdir()
    Path("levels/a[b]\x1b[31m.txt").write_text("[/x] = 1\n---\nSG")
    Path("levels/z.txt").write_text('name = "a[/x]c \\u001b[2J"\n---\nS.G')
    agent_on("tiny").train(42).save("saves/good.npz")
    async with driving(PickerScreen) as screen:
        await screen.press("end", "up", "up")
        await screen.shows("about", "line 1")
        await screen.press("enter", "down")
        await screen.shows("about", "a[/x]c")
        assert "\x1b" not in screen.text
        await screen.press("down")
        await screen.shows("about", "42 episodes")
        await screen.press("enter")
        assert screen.agent.episodes >= 42


async def test_the_last_unsaved_run_is_in_the_picker():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("N", "N", "o", "end")
        await screen.shows("about", "2 episodes of first-visit MC")
