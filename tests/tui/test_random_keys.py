import asyncio
from random import Random

import pytest
from textual import events

from mcterm.game.campaign.loading import load_challenge
from mcterm.tui.campaign import challenge_screen
from mcterm.tui.screens.home import HomeScreen
from mcterm.tui.screens.watch import WatchScreen
from tests.helpers import agent_on
from tests.tui.driving import driving

KEYS = [
    *"nNt0eEgGaAvVcxsSrRpmdfbzZhwulo1579",
    "comma",
    *[
        "space",
        "plus",
        "minus",
        "colon",
        "question_mark",
        "left_square_bracket",
        "pageup",
        "pagedown",
        "tab",
        "ctrl+t",
    ],
    *["up", "down", "left", "right", "escape", "enter"] * 2,
]
SIZES = [(80, 24), (160, 48), (60, 21), (1, 1), (59, 50), (60, 50), (200, 21)]
RUNS = [
    (None, None),
    ("cliff", "on-policy"),
    ("blackjack", "off-policy"),
    ("track-bend", "sarsa"),
    ("fog", "exploring-starts"),
    ("gym:FrozenLake-v1", "q-learning"),
]


@pytest.mark.parametrize(("name", "method"), RUNS)
async def test_no_keys_clicks_or_resizes_crash_it(name, method):
    opening = (lambda: WatchScreen(agent_on(name, method=method))) if name else HomeScreen
    assert await survives(opening, Random(name or 0), KEYS, 200)


@pytest.mark.parametrize("name", ["first-steps", "house-money", "the-coin-farm", "in-the-dark"])
async def test_nor_do_they_crash_a_challenge(name):
    keys = ["up", "down", "left", "right", "enter"] * 3 + ["space", "tab", "1", "minus"]
    assert await survives(lambda: challenge_screen(load_challenge(name)), Random(name), keys, 120)


async def survives(opening, random, keys, count):
    async with driving(opening) as screen:
        app = screen.app
        for _ in range(count):
            chance = random.random()
            if chance < 0.06:
                odd = random.randint(50, 200), random.randint(16, 60)
                await screen.pilot.resize_terminal(*random.choice([*SIZES, odd, odd]))
            elif chance < 0.1:
                # The bottom line is left out: it has a quit button.
                place = random.randrange(app.size.width), random.randrange(max(app.size.height - 1, 1))
                await screen.pilot.click(offset=place)
            else:
                key = random.choice(keys)
                app.post_message(events.Key(key, key if len(key) == 1 else None))
                await asyncio.sleep(random.choice([0, 0, 0.01]))
        await screen.pilot.pause()
        return app.return_code is None
