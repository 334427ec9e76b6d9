"""Runs the app and paints its screen into docs/screenshot.png."""

import asyncio
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

import mcterm
from mcterm.tui.app import McTermApp
from mcterm.tui.screens.watch import WatchScreen

COLUMNS, LINES = 100, 33
WIDTH, HEIGHT = 14, 28  # of a character, in pixels
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


async def screen_strips():
    """The cliff in the middle of a backward pass."""
    screen = WatchScreen(mcterm.Agent(mcterm.load_level("cliff"), seed=1).train(1_500_000))
    screen.session.pause()
    async with McTermApp(lambda: screen).run_test(size=(COLUMNS, LINES)) as pilot:
        while not screen.session.ready:
            await pilot.pause(0.1)
        screen.session.step()
        replay = screen.replay(0)
        replay.seek(replay.outcome_beat + 8)
        screen.redraw()
        await pilot.pause(3)  # for the exact values
        return screen._compositor.render_strips()


def draw_character(pen, x, y, character, ink, font):
    if "⠀" <= character <= "⣿":
        for bit, (across, down) in enumerate(BRAILLE_DOTS):
            if ord(character) >> bit & 1:
                pen.circle((x + (across + 0.5) * WIDTH / 2, y + (down + 0.5) * HEIGHT / 4), 2.2, ink)
    elif character == "▒":
        pen.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), ink + "80")
    else:
        pen.text((x, y), character, ink, font)


def main():
    fonts = [ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", 23) for weight in ("", "-Bold")]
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
