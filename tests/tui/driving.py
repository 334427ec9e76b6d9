import asyncio
import time
from contextlib import asynccontextmanager

from mcterm.tui.app import McTermApp
from mcterm.tui.screens.watch import WatchScreen


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.press = app, pilot, pilot.press

    @property
    def stage(self):
        return self.app.stage

    @property
    def agent(self):
        return self.stage.session.trainer.agents[0]

    @property
    def text(self):
        """The screen as it is painted."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, wanted):
        """Wait for some text to show, or for a function to return true."""
        deadline = time.monotonic() + 60
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
        await self.pilot.pause()

    async def answer(self, text):
        await self.until("enter accepts")
        self.app.screen.query_one("Input").value = text
        await self.press("enter")


@asynccontextmanager
async def driving(opening, size=(80, 24)):
    app = McTermApp(opening)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Driver(app, pilot)


def paused(agent):
    def opening():
        screen = WatchScreen(agent)
        screen.session.pause()
        return screen

    return opening


@asynccontextmanager
async def watching(agent, size=(80, 24)):
    """Paused before the first step, with the kernel loaded."""
    async with driving(paused(agent), size) as driver:
        await driver.until(lambda: driver.stage.session.trainer.ready)
        yield driver
