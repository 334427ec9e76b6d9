"""Matches, as a new user meets them."""

from mcterm.game.scores import best_scores
from mcterm.tui.screens.home import HomeScreen
from mcterm.tui.screens.opponent import match_screen
from tests.helpers import agent_on
from tests.tui.driving import driving, watching


async def test_from_home_to_a_won_match_and_back():
    async with driving(HomeScreen) as screen:
        await screen.press("down", "down", "down")
        await screen.shows("about", "keep away from")
        await screen.press("p")
        await screen.shows("caption", "The best possible is −13")
        await screen.press("down", "enter")
        for _ in range(3):
            await screen.shows("title", "your move")
            await screen.press("up", *["right"] * 11, "down")
            await screen.shows("review", "You made no mistake")
            if not screen.top.match.over:
                await screen.press("enter")
        await screen.shows("caption", "You win the match, 3 to 0")
        await screen.press("escape")
        await screen.shows("entries", "★ beat hard")
        await screen.shows("about", "won 3 to 0 against hard, 100%")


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
        await screen.shows("caption", "you gave up")
        await screen.press("escape")
        await screen.shows("title", "paused")
    assert agent.estimates.tobytes() == before
