from pathlib import Path

import pytest

from mcterm.game.campaign import progress
from mcterm.game.campaign.loading import CAMPAIGN, load_challenge
from mcterm.support.files import unsaved_folder
from mcterm.tui.campaign import challenge_screen, crowd
from mcterm.tui.campaign.chapters import CampaignScreen
from mcterm.tui.screens.home import HomeScreen
from tests.game.test_blind import key_for, shortest_route
from tests.game.test_challenge_files import HOMEWORK
from tests.tui.driving import driving


@pytest.fixture(autouse=True)
def quick_playback(monkeypatch):
    monkeypatch.setattr(crowd, "_ATTEMPT_SECONDS", 0)


def playing(name, size=(80, 24), **settings):
    return driving(lambda: challenge_screen(load_challenge(name), settings), size)


async def attempt(screen):
    finished = len(screen.top.results)
    await screen.press("enter")
    await screen.until(lambda: len(screen.top.results) > finished)


async def test_from_home_through_the_lesson_and_back_to_its_stars():
    async with driving(HomeScreen) as screen:
        await screen.press("enter", "enter")
        await screen.shows("brief", "Walk to the ★")
        assert "this episode" not in screen.text
        await screen.press("right", "right", "up")
        await screen.shows("brief", "add up to +8")
        await screen.shows("table", "this episode")
        assert not screen.text_of("inspector")
        await screen.press("enter", "1", "0", "enter", "9", "enter", "8", "enter")
        await screen.shows("board", "G=8")
        await screen.press("enter", "right", "left", "right", "right", "up", "6", "enter")
        await screen.shows("brief", "got 8")
        await screen.press("7", "enter", "enter")
        await screen.shows("title", "★★★ passed")
        await screen.press("w")
        await screen.shows("title", "first-visit MC")
        assert screen.agent.episodes >= 2
        await screen.press("escape", "escape")
        await screen.shows("title", "★ 3 of")
        await screen.shows("words", "Heads or Tails")


async def test_a_tune_fails_hints_passes_and_leads_on():
    async with playing("creature-of-habit") as screen:
        await attempt(screen)
        await screen.shows("title", "not yet")
        assert "Hint" not in screen.text
        await screen.press("enter")
        await screen.shows("caption", "Change something first")
        await screen.press("right")
        await attempt(screen)
        await screen.shows("caption", "Hint")
        await screen.press("w", "space", "N")
        await screen.shows("title", "first-visit MC")
        await screen.press("escape")
        while screen.top.changes() != {"epsilon": 0.5}:
            await screen.press("right")
        await attempt(screen)
        await screen.shows("title", "★★★ passed")
        await screen.shows("caption", "With ε at 0")
        await screen.shows("crowd", "all score 8.15")
        await screen.press("enter")
        await screen.shows("title", "Mind the Gap")
    assert progress.best_stars() == {load_challenge("creature-of-habit").key: 3}
    assert not unsaved_folder().exists()


async def test_a_build_is_played_by_keyboard():
    async with playing("thin-ice") as screen:
        await screen.press("space")
        await screen.shows("caption", "only on bare floor")
        await screen.press("right", "space", "up", "space", "space", "right", "space")
        await screen.shows("pieces", "0 left")
        await attempt(screen)
        await screen.shows("title", "★★★ passed")


async def test_a_blind_world_is_hidden_until_the_end_and_a_new_one_can_be_had():
    async with playing("in-the-dark") as screen:
        game = screen.top.game
        for way in shortest_route(game.level.spec.rows) * 4:
            assert "★" not in screen.text
            await screen.press(("up", "right", "down", "left")[key_for(game, way)])
        await screen.shows("title", "★★★ passed")
        await screen.shows("revealed", "goal +10")
        await screen.press("n")
        await screen.shows("title", "episode 1 of 4")
        assert "goal +10" not in screen.text


@pytest.mark.parametrize("size", [(80, 24), (60, 21)])
async def test_every_challenge_opens_with_its_whole_brief(size):
    async with driving(CampaignScreen, size) as screen:
        for name in CAMPAIGN:
            challenge = load_challenge(name)
            screen.app.open(challenge_screen(challenge))
            await screen.until(lambda brief=challenge.brief: brief in " ".join(screen.text.split()))
            await screen.press("escape")


async def test_a_teachers_words_stay_text():
    Path("levels").mkdir()
    text = HOMEWORK.replace("Homework", r"[b]x[/]\u001b[2J").replace("Walk.", r"[/i] \u001b[31m.")
    Path("levels/work.txt").write_text(text)
    async with driving(CampaignScreen) as screen:
        await screen.press("end")
        for panel in ("words", "title"):
            await screen.shows(panel, "[b]x[/]")
            assert "[/i]" in screen.text
            assert "\x1b" not in screen.text
            await screen.press("enter")


async def test_methods_are_listed_and_chosen_by_key_or_click():
    async with playing("on-the-edge") as screen:
        await screen.shows("knobs", "○ q-learning")
        await screen.press("down")
        await screen.shows("knobs", "● sarsa")
        await screen.click_on("q-learning", "knobs")
        await screen.shows("caption", "guess about the best")
        assert screen.top.changes() == {"method": "q-learning"}


async def test_a_setting_that_the_chosen_method_lacks_is_left_out():
    Path("work.txt").write_text(HOMEWORK.replace('["epsilon"]', '["method", "sampling"]'))
    async with playing("work.txt") as screen:
        await attempt(screen)
        await screen.shows("result", "5 of 5")
        await screen.press("right", "right")
        assert screen.top.changes() == {"method": "off-policy", "sampling": "weighted"}


async def test_a_crowd_that_never_arrives_is_said_to_be_lost():
    async with playing("the-long-way-home") as screen:
        await attempt(screen)
        await screen.shows("crowd", "all of them get lost")
