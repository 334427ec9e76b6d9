"""Runs the app and paints its screen into docs/screenshot.png."""

import asyncio
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

import mcterm
from mcterm.tui.app import McTermApp
from mcterm.tui.screens.watch import WatchScreen

COLUMNS, LINES = 160, 48
WIDTH, HEIGHT = 10, 20  # of a character, in pixels
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
BLOCKS = {"▀": (0, 0.5), **{block: (1 - eighths / 8, 1) for eighths, block in enumerate("▁▂▃▄▅▆▇█", 1)}}


async def screen_strips():
    """The cliff in the middle of a backward pass."""
    screen = WatchScreen(mcterm.Agent(mcterm.load_level("cliff"), seed=1))
    async with McTermApp(lambda: screen).run_test(size=(COLUMNS, LINES)) as pilot:
        while not screen.session.ready:
            await pilot.pause(0.1)
        screen.session.pace.multiplier = 16
        while screen.session.latest[0].episodes < screen.session.latest[0].settings.episodes:
            await pilot.pause(0.1)
        screen.session.finish_episode()
        screen.session.step()
        replay = screen.session.replay(0)
        replay.seek(replay.outcome_beat + 8)
        screen.redraw()
        await pilot.pause(5)  # for the exact values, and the histogram
        return screen._compositor.render_strips()


def draw_character(pen, x, y, character, ink, font):
    if "⠀" <= character <= "⣿":
        for bit, (across, down) in enumerate(BRAILLE_DOTS):
            if ord(character) >> bit & 1:
                pen.circle((x + (across + 0.5) * WIDTH / 2, y + (down + 0.5) * HEIGHT / 4), 1.6, ink)
    elif character in BLOCKS:
        top, bottom = BLOCKS[character]
        pen.rectangle((x, y + top * HEIGHT, x + WIDTH - 1, y + bottom * HEIGHT - 1), ink)
    else:
        pen.text((x, y), character, ink, font)


def main():
    fonts = [ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", 16) for weight in ("", "-Bold")]
    image = Image.new("RGB", (COLUMNS * WIDTH, LINES * HEIGHT))
    pen = ImageDraw.Draw(image, "RGBA")
    for line, strip in enumerate(asyncio.run(screen_strips())):
        characters = [(character, segment.style) for segment in strip for character in segment.text]
        for column, (character, style) in enumerate(characters):
            x, y = column * WIDTH, line * HEIGHT
            pen.rectangle((x, y, x + WIDTH, y + HEIGHT), style.bgcolor.get_truecolor().hex)
            if character != " ":
                draw_character(pen, x, y, character, style.color.get_truecolor().hex, fonts[bool(style.bold)])
    image.save(Path(__file__).parent.parent / "docs" / "screenshot.png", optimize=True)


main()
