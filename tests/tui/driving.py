import asyncio
import re
import time
from contextlib import asynccontextmanager

from textual.css.query import NoMatches
from textual.geometry import Offset, Region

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

    def panel(self, name):
        """One of the screen's widgets, by its id. "board" is whatever shows the world."""
        return self.top.query_one("WorldView" if name == "board" else f"#{name}")

    def text_of(self, panel):
        """One of the screen's panels as it is painted. "dialog" is whatever lies over them."""
        if panel == "dialog":
            return self.text if self.app.screen is not self.top else ""
        try:
            return self.painted(self.panel(panel).region)
        except NoMatches:
            return ""

    def cell_region(self, row, column):
        """On the screen, less the gap at its left."""
        board = self.panel("board")
        width, height, _ = board.painter.window.zoom
        corner = board.region.offset + board.margins + (column * width + 1, row * height)
        return Region(*corner, width - 1, height)

    def cell(self, row, column):
        """The numbers in one cell of the board, line by line."""
        return re.findall(r"−?\d*\.?\d+(?:[kM]|e\d)?", self.painted(self.cell_region(row, column)))

    def find(self, text, panel):
        """Where some text is on the screen."""
        region = self.panel(panel).region
        lines = self.painted(region).split("\n")
        y = next(y for y, line in enumerate(lines) if text in line)
        return Offset(region.x + lines[y].index(text), region.y + y)

    async def click_on(self, text, panel):
        await self.shows(panel, text)
        await self.pilot.click(offset=self.find(text, panel))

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
