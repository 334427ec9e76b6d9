import asyncio
import time
from contextlib import asynccontextmanager

from textual.geometry import Region

from mcterm.tui.app import McTermApp
from mcterm.tui.screens.watch import WatchScreen


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.press = app, pilot, pilot.press

    @property
    def top(self):
        return self.app.top_screen

    @property
    def agent(self):
        """A copy of it, as it stands."""
        return self.top.session.copy_of_agent(0)

    @property
    def text(self):
        """The screen as it is painted."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def painted(self, region):
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        return "\n".join(strip.crop(region.x, region.right).text for strip in strips)

    def text_of(self, panel):
        """One of the screen's panels, by its name, as it is painted. "dialog" is whatever lies over them."""
        if panel == "dialog":
            return self.text if self.app.screen is not self.top else ""
        return self.painted(self.top.panels[panel].region) if panel in self.top.panels else ""

    def cell(self, row, column):
        """The words and numbers in one cell of the board."""
        board = self.top.panels["board"]
        width, height = board._zoom.width, board._zoom.height
        corner = board.region.offset + board._margins + (column * width, row * height)
        return self.painted(Region(*corner, width, height).shrink((0, 0, 0, 1))).split()

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
        await self.pilot.pause()

    async def shows(self, panel, text):
        await self.until(lambda: text in self.text_of(panel))

    async def answer(self, text):
        await self.shows("dialog", "enter accepts")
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
        await driver.until(lambda: driver.top.session.ready)
        yield driver
