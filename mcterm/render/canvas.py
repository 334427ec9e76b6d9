"""A picture made of characters: square pixels, two to a character, with text on top."""

import copy
from functools import lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from rich.segment import Segment

from mcterm.render.colours import Colour, ink_on
from mcterm.render.palette import BOLD, PLAIN, REVERSE, Line, Palette
from mcterm.support.arrays import Bools, Ints

_BRAILLE = 0x2800
_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint32)  # [down, across]
_COLOUR_BITS = 0xFFFFFF


class Canvas:
    """x counts characters, y counts lines, and a line is two rows of pixels.

    Text takes the colour of the lower pixel behind it. Without colour only the text is seen, so whatever
    must be visible then needs a glyph. Anything that falls outside is left out. It is not for users' text:
    every character must be one column wide.
    """

    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.width, self.height, self.palette = width, height, palette
        self.pixels = np.full((2 * height, width), palette.ground)
        self.glyphs = np.zeros((height, width), np.uint32)  # code points; 0 lets the pixels show
        self.inks = np.zeros((height, width), np.int64)
        self.attributes = np.zeros((height, width), np.int64)
        self.words = np.zeros((height, width), np.int64)  # which piece of text a character is part of, or 0
        self._word_count = 0

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name in ("pixels", "glyphs", "inks", "attributes", "words"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def fill(self, x: int, top: int, width: int, rows: int, colour: Colour) -> None:
        """A rectangle of pixels."""
        self.pixels[max(top, 0) : max(top + rows, 0), max(x, 0) : max(x + width, 0)] = colour

    def write(self, x: int, y: int, text: str, ink: Colour, attributes: int = PLAIN) -> None:
        """A word. Any other that it touches is erased whole: part of a number would be another number."""
        if not (text and self.contains(x, y) and x + len(text) <= self.width):
            return
        place = y, slice(x, x + len(text))
        if self.words[place].any():
            self.erase(place)
        self._word_count += 1
        self.glyphs[place] = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self.inks[place], self.attributes[place], self.words[place] = ink, attributes, self._word_count

    def chip(self, x: int, y: int, text: str, ground: Colour) -> None:
        """A word on a patch of colour, moved sideways if it would not fit."""
        x = min(max(x, 0), self.width - len(text))
        self.fill(x, 2 * y, len(text), 2, ground)
        self.write(x, y, text, ink_on(ground), BOLD | REVERSE)

    def scatter(self, where: Any, glyphs: Any, inks: Any, attributes: int = PLAIN) -> None:
        """Single characters that are texture, and no word. `where` is any index into [y, x]."""
        self.glyphs[where] = ord(glyphs) if isinstance(glyphs, str) else glyphs
        self.inks[where], self.attributes[where] = inks, attributes

    def erase(self, where: Any) -> None:
        """The text at these places, and the rest of each word that is touched."""
        touched = set(self.words[where].ravel().tolist()) - {0}
        self.glyphs[where] = self.attributes[where] = 0
        for word in touched:
            rest = self.words == word
            self.glyphs[rest] = self.attributes[rest] = self.words[rest] = 0

    def stamp(self, x: int, top: int, shape: Bools, colours: Any) -> None:
        """Pixels that cover whatever is there. `colours` is one, or an array like `shape`."""
        rows, columns = np.nonzero(shape)
        inside = (rows + top >= 0) & (rows + top < 2 * self.height)
        inside &= (columns + x >= 0) & (columns + x < self.width)
        rows, columns = rows[inside], columns[inside]
        self.erase(((rows + top) // 2, columns + x))
        self.pixels[rows + top, columns + x] = np.broadcast_to(colours, shape.shape)[rows, columns]

    def dots(self, across: Ints, down: Ints, ink: Colour) -> None:
        """Braille dots, two across and four down a character. They pass behind words."""
        inside = (across >= 0) & (across < 2 * self.width) & (down >= 0) & (down < 4 * self.height)
        across, down = across[inside], down[inside]
        free = self.words[down // 4, across // 2] == 0
        across, down = across[free], down[free]
        place = down // 4, across // 2
        there = self.glyphs[place]
        self.scatter(place, np.where(there & ~np.uint32(0xFF) == _BRAILLE, there, _BRAILLE), ink)
        np.bitwise_or.at(self.glyphs, place, _BRAILLE_BITS[down % 4, across % 2])

    def lines(self) -> list[Line]:
        palette, has_text = self.palette, self.glyphs > 0
        upper, lower = self.pixels[0::2], self.pixels[1::2]
        if not palette.in_colour:
            upper = lower = np.full_like(upper, palette.ground)
        # The half that is not the ground is the ink, so that the ground can be the terminal's own.
        stands_on_ground = ~has_text & (upper == palette.ground)
        blocks = np.where(upper == lower, ord(" "), np.where(stands_on_ground, ord("▄"), ord("▀")))
        glyphs = np.where(has_text, self.glyphs, blocks).astype("<u4")
        inks = np.where(has_text, self.inks, np.where(stands_on_ground, lower, upper))
        if not palette.in_colour:
            inks = upper
        grounds = np.where(stands_on_ground, upper, lower)
        # A blank needs no ink, so it keeps that of the character before, and they make one segment.
        has_ink = has_text | (upper != lower)
        before = np.maximum.accumulate(np.where(has_ink, np.arange(self.width), 0), axis=1)
        styles = self.attributes << 48 | np.take_along_axis(inks, before, axis=1) << 24 | grounds
        return [
            _line(text.tobytes(), row.tobytes(), palette) for text, row in zip(glyphs, styles, strict=True)
        ]


@lru_cache(512)
def _line(glyphs: bytes, packed_styles: bytes, palette: Palette) -> Line:
    """Remembered, because from one frame to the next most lines stay as they were."""
    text, styles = glyphs.decode("utf-32-le"), np.frombuffer(packed_styles, np.int64)
    firsts = [0, *(np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist()] if text else []
    return [
        Segment(text[first:end], palette.paint(style >> 24 & _COLOUR_BITS, style & _COLOUR_BITS, style >> 48))
        for (first, end), style in zip(pairwise([*firsts, len(text)]), styles[firsts].tolist(), strict=True)
    ]
