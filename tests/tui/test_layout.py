import pytest

from tests.helpers import agent_on
from tests.tui.driving import watching

PANELS = ("inspector", "settings", "curve", "returns", "algorithm", "second-curve")


@pytest.mark.parametrize("name", ["cliff", "tiny", "lake-8x8", "track-bend", "blackjack"])
async def test_panels_fill_the_screen_and_never_collide(name):
    async with watching(agent_on(name).train(50)) as screen:
        for size, least in (((80, 24), 3), ((120, 36), 4), ((200, 55), 5)):
            await screen.pilot.resize_terminal(*size)
            await screen.until(lambda: screen.panel("title").room.width == screen.app.size.width)
            await screen.pilot.pause()
            shown = [name for name in PANELS if screen.panel(name).region]
            assert set(shown) >= set(PANELS[:3])
            assert len(shown) == 3 if size == (80, 24) else len(shown) >= least

            regions = [screen.panel(name).region for name in (*shown, "board")]
            stage = screen.top.stage.region
            assert all(stage.contains_region(region) for region in regions)
            assert not any(a.overlaps(b) for a in regions for b in regions if a is not b)
            assert sum(region.area for region in regions) > 0.95 * stage.area
            assert screen.text.split("\n")[-1].rstrip().endswith("? help  q quit")


async def test_below_the_least_size_it_says_so_and_recovers():
    async with watching(agent_on("cliff"), (59, 24)) as screen:
        assert "mcterm needs 60×21" in screen.text
        await screen.pilot.resize_terminal(60, 21)
        await screen.shows("board", "cliff")


async def test_from_120_columns_every_blackjack_cell_shows_its_value_or_its_count():
    agent = agent_on("blackjack").train(200_000)
    hard_sixteen = [agent.level.observation_of((16, dealer, 0)) for dealer in range(1, 11)]

    def shown():
        line = next(line for line in screen.text_of("board").split("\n") if line.split()[:1] == ["16"])
        return [
            float(word.replace("−", "-").replace("k", "e3")) for word in line.replace("▕", " ").split()[1:11]
        ]

    async with watching(agent, (120, 36)) as screen:
        assert "the dealer shows" in screen.text
        assert shown() == pytest.approx(agent.q[hard_sixteen].max(axis=1), abs=0.005)
        await screen.press("v", "v")
        assert shown() == pytest.approx(agent.visits[hard_sixteen].sum(axis=1), rel=0.05)
