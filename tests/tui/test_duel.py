from mcterm.tui.screens.duel import DuelScreen
from tests.helpers import agent_on
from tests.tui.driving import driving, watching


async def test_a_preset_starts_two_agents_and_leaves_the_run_alone():
    async with watching(agent := agent_on("cliff").train(7)) as screen:
        await screen.press("d")
        await screen.shows("dialog", "method=q-learning")
        await screen.press("enter")
        await screen.shows("head1", "B  method=q-learning")
        await screen.press("tab", "g")
        assert [snapshot.settings.gamma for snapshot in screen.top.session.latest] == [1, 0.99]
        await screen.press("escape")
        assert (screen.agent.episodes, agent.episodes, agent.settings.gamma) == (7, 7, 1)


async def test_a_typed_duel_shows_every_difference():
    async with watching(agent_on("cliff")) as screen:
        await screen.press("d", "end", "enter")
        await screen.answer("method=off-policy")
        await screen.shows("head1", "initial_q=-13000")
        assert "max_steps=2000" in screen.text_of("head1")


async def test_a_prediction_is_paired_with_a_prediction():
    async with watching(agent_on("corners", policy="random")) as screen:
        await screen.press("d", "enter")
        await screen.shows("head1", "method=sarsa")
        assert [snapshot.settings.policy for snapshot in screen.top.session.snapshots] == ["random"] * 2


async def test_it_shares_one_scale_and_ends_with_the_books_verdict():
    """Example 6.6: Q-learning finds the route along the edge, and earns less for it."""
    agents = [agent_on("cliff", method=method, episodes=100_000) for method in ("sarsa", "q-learning")]
    async with driving(lambda: DuelScreen(agents)) as screen:
        await screen.press("t")
        await screen.shows("caption", "B has learned the better policy: −13 against")
        await screen.shows("caption", "A earns more while it explores")
        first, second = (world.painter.scale[:2] for world in screen.top.worlds)
        assert first == second
    assert [agent.episodes for agent in agents] == [100_000] * 2
