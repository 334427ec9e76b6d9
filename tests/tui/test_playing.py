"""Matches and drills, as a new user meets them."""

import mcterm
from mcterm.game.drill import past_answers
from mcterm.game.scores import best_scores
from mcterm.tui.screens.drill import DrillScreen
from mcterm.tui.screens.home import HomeScreen
from mcterm.tui.screens.opponent import match_screen
from tests.helpers import agent_on, level_of
from tests.tui.driving import driving, watching


async def test_from_home_through_a_match_to_the_next_opponent_and_back():
    async with driving(HomeScreen) as screen:
        await screen.press("down", "down", "down", "down")
        await screen.shows("about", "keep away from")
        await screen.press("p")
        await screen.shows("caption", "when 10% of moves go a random way")
        await screen.press("enter")
        await screen.shows("score", "10% random moves")
        await screen.press("g", "enter", "g", "enter", "g", "enter")
        await screen.shows("dialog", "The agent wins the match, by finishing 3 rounds to 0.")
        await screen.press("down", "enter")
        await screen.shows("title", "against hard")
        await screen.press("escape")
        await screen.shows("about", "against medium")


async def test_the_review_draws_each_mistake_and_covers_the_match():
    # Two starts, so that no move is random. From either, up is a cliff and left is a wall.
    agent = agent_on(level_of("C#/SG/C#/SG")).train(500)
    async with driving(lambda: match_screen(agent, True, rounds=2)) as screen:
        await screen.press("left", "up", "right")
        await screen.shows("review", "2 mistakes in this round")
        await screen.press("down")
        await screen.shows(
            "caption", "At move 2 you chose ↑ up off the cliff, when → right was worth 100 more."
        )
        assert "✗ ↑" in screen.text_of("board")
        assert "✓ →" in screen.text_of("board")
        await screen.press("down")
        await screen.shows(
            "caption", "At move 1 you chose ← left into a wall, when → right was worth 1 more."
        )
        await screen.press("enter", "right")
        await screen.shows("dialog", "2 mistakes in the match cost you 101.")  # it opens by itself
        assert "50%" in screen.text
        await screen.press("end", "enter")
        await screen.shows("entries", "Cliff")


async def test_blackjack_hides_the_agents_play_and_keeps_your_mistakes_for_the_drill():
    agent = agent_on(mcterm.load_level("blackjack", start=(8, 6, 0))).train(5000)
    async with driving(lambda: match_screen(agent, True, rounds=1)) as screen:
        await screen.shows("board", "agent plays after you")
        await screen.until(lambda: screen.top.optimal)
        await screen.press("v", "s")
        assert "agent plays after you" not in screen.text_of("board")
        await screen.press("down")
        await screen.shows("caption", "You stuck on hard 8 against a 6")
        await screen.press("enter", "end", "up", "enter")
        await screen.shows("title", "1 of 20")
        assert agent.level.observation_of((8, 6, 0)) in [each.decision for each in screen.top.drill.questions]
    assert [score.rounds for score in best_scores().values()] == [1]


async def test_a_drill_keeps_its_answers_and_ends_with_a_card():
    level = mcterm.load_level("blackjack")
    optimal = mcterm.solve(level)
    async with driving(lambda: DrillScreen(level, 2)) as screen:
        for pick, verdict in (("argmax", "right"), ("argmin", "wrong")):
            await screen.shows("caption", "Hit or stick?")
            drill = screen.top.drill
            q = optimal.q[drill.questions[len(drill.answers)].decision]
            await screen.press("sh"[getattr(q, pick)()], "h")  # a second answer is ignored
            await screen.shows("title", verdict)
            await screen.press("enter")
        await screen.shows("dialog", f"1 of 2 right: you gave up {q.max() - q.min():.3f} bets.")
    assert len(past_answers(level)) == 2


async def test_leaving_a_match_returns_to_training_as_it_was():
    agent = agent_on("track-bend").train(50_000)
    before = agent.estimates.tobytes()
    async with watching(agent) as screen:
        await screen.press("p", "8", "9", "v", "g")
        await screen.shows("caption", "you gave up")
        await screen.press("escape")
        await screen.shows("title", "paused")
    assert agent.estimates.tobytes() == before


async def test_a_run_that_would_only_wander_is_offered_after_opponents_that_play():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("p")
        await screen.shows("opponents", "your run")
        await screen.press("down", "down", "enter")
        await screen.shows("title", "against 0 episodes")
        await screen.press("escape")
        await screen.shows("title", "paused")
