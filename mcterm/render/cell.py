"""One cell of a board, as lines of text, at any size."""

from enum import IntEnum
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from mcterm.render.palette import GREEN, RED, WHITE, Line, Palette, blend, chip, ink_on, paint
from mcterm.support.text import short

TILE_COLOURS = {"goal": GREEN, "pit": "#7d1f2b", "cliff": "#4a1a24"}
_TILE_GLYPHS = {"goal": "★", "pit": "✖", "cliff": "▒", "wall": "█"}
FOUR_WIDE = 12


class Detail(IntEnum):
    """How much a cell has room to say. Each includes those before it."""

    COLOUR = 0
    ARROW = 1
    VALUE = 2
    VISITS_BESIDE = 3  # the arrow
    VISITS_BELOW = 4
    ALL_Q = 5


class Zoom(NamedTuple):
    width: int
    height: int  # 0: half a line, so that a cell is one square of colour
    stride: int = 1  # more than 1: only every so-many cells are drawn

    @property
    def detail(self) -> Detail:
        if self.height < 2:
            return Detail.ARROW if self.height else Detail.COLOUR
        if self.width >= FOUR_WIDE and self.height >= 4:
            return Detail.ALL_Q
        if self.width < 6:
            return Detail.VALUE
        return Detail.VISITS_BELOW if self.height >= 3 else Detail.VISITS_BESIDE

    def size(self, rows: int, columns: int) -> tuple[int, int]:
        """The width and height, on screen, of a map."""
        rows, columns = ceil(rows / self.stride), ceil(columns / self.stride)
        return columns * self.width, rows * self.height if self.height else ceil(rows / 2)


class Mark(NamedTuple):
    """Something drawn over a cell. It always has a glyph, so that colour is never the only signal."""

    glyph: str
    colour: str
    cover: str = "corner"  # "all" of the cell, its top "band", the "arrow" alone, or its "corner"
    text: str = ""  # in place of the arrow
    glow: float = 0.0  # how far the whole cell is tinted with the colour


class Face(NamedTuple):
    ground: str
    arrow: str = ""
    value: str = ""
    visits: str = ""
    compass: tuple[str, ...] = ()  # Q up, right, down and left
    best: int = 0  # which of those to embolden, as bits
    tag: str = ""  # a start, fog, a reward or wind
    faint: bool = False


@lru_cache(768)
def tile_face(
    role: str, reward: float, zoom: Zoom, mark: Mark | None, selected: bool, palette: Palette
) -> list[Line]:
    """A cell that no agent stands in."""
    width, height = zoom.width, zoom.height
    ground = TILE_COLOURS.get(role, palette.wall)
    texts = [""] * height
    if role in ("wall", "cliff"):
        style = paint("#a8434f" if role == "cliff" else ground, ground)
        texts = [_TILE_GLYPHS[role] * width] * height
    else:
        style = paint(WHITE, ground, True)
        middle = (height - 1) // 2 if height != 3 else 0
        texts[middle] = _TILE_GLYPHS[role]
        if height > 1:
            texts[middle + 1] = "+" + short(reward, width - 2) if reward > 0 else short(reward, width - 1)
    if mark:
        style, texts = chip(mark.colour), [""] * height
        texts[(height - 1) // 2] = mark.text if 0 < len(mark.text) <= width else mark.glyph
    lines = [[Segment(text.center(width), style)] for text in texts]
    if role == "cliff" and not mark and height > 1 and width > 4:
        left, price, right = short(reward, width - 1).center(width, "▒").partition(short(reward, width - 1))
        lines[(height - 1) // 2] = [
            Segment(left, style),
            Segment(price, paint("#f0b8bd", "#79303a")),
            Segment(right, style),
        ]
    if selected:
        inner = texts[height // 2].center(width)[1:-1]
        lines[height // 2] = [Segment(f"[{inner}]"[:width], chip(RED if mark else WHITE))]
    return lines


class _Inks(NamedTuple):
    plain: Style
    soft: Style
    strong: Style


@lru_cache(768)
def state_face(face: Face, zoom: Zoom, mark: Mark | None, selected: bool, palette: Palette) -> list[Line]:
    width, height = zoom.width, zoom.height
    whole = mark is not None and (mark.cover == "all" or (width < 3 and not mark.glow))
    ground = face.ground
    if mark:
        ground = blend(ground, mark.colour, 1 if whole else mark.glow)
    ink, faint = ink_on(ground), face.faint and not mark
    quiet = blend(ink, ground, 0.5 if faint else 0.25)
    inks = _Inks(paint(quiet if faint else ink, ground), paint(quiet, ground), paint(ink, ground, True))
    arrow = mark.text if mark and 0 < len(mark.text) < width else face.arrow
    if width < 3:
        return [[_narrow_face(face, arrow, mark, selected, width, inks, ink)]]

    # The first column holds marks, and keeps neighbours' numbers apart.
    if face.compass:
        rows, arrow_line, arrow_index, value_line = _compass(face, arrow, zoom, inks), 1, 1, 3
    else:
        rows, arrow_line, arrow_index, value_line = _stack(face, arrow, zoom, inks), 0, 0, min(1, height - 1)
    border = Segment("▏" if zoom.detail == Detail.ALL_Q else " ", paint(palette.ground, ground))
    edges = [border] * len(rows)
    if face.tag:
        edges[-1] = Segment(face.tag[0], inks.strong)
    if mark and mark.cover == "arrow":
        row = rows[arrow_line]
        row[arrow_index : arrow_index + 1] = _highlit(row[arrow_index], arrow, mark.colour)
    elif mark:
        if not (arrow == mark.text and mark.glyph in arrow):
            edges[0] = Segment(mark.glyph, inks.strong if mark.colour == WHITE else chip(mark.colour))
        if mark.cover == "band":
            rows[0] = [Segment(part.text, chip(mark.colour)) for part in rows[0]]
    if selected:
        edges[value_line] = Segment("▸", chip(ink))
        rows[value_line] = [Segment(part.text, chip(ink)) for part in rows[value_line]]
    spare, blank = height - len(rows), [border, Segment(" " * (width - 1), inks.soft)]
    lines = [blank] * (spare // 2) + [[edge, *row] for edge, row in zip(edges, rows, strict=True)]
    lines += [blank] * (spare - spare // 2)
    if spare and zoom.detail == Detail.ALL_Q:
        lines[-1] = [border, Segment("▁" * (width - 1), border.style)]
    return lines


def _narrow_face(
    face: Face, arrow: str, mark: Mark | None, selected: bool, width: int, inks: _Inks, ink: str
) -> Segment:
    """Two characters at most: a mark or a tag, and the arrow."""
    lead, style = face.tag[:1], inks.plain
    if mark:
        lead, style = mark.glyph, inks.strong
        arrow = face.arrow if mark.glyph in arrow else arrow
    if selected:
        lead, style = "▸", chip(ink)
    return Segment((lead + arrow[:1]).rjust(width), style)


def _stack(face: Face, arrow: str, zoom: Zoom, inks: _Inks) -> list[Line]:
    """The arrow over the value over the visits."""
    inner = zoom.width - 1
    top = Segment(arrow.center(inner)[:inner], inks.plain if face.faint else inks.strong)
    if zoom.detail == Detail.VISITS_BESIDE and face.visits and len(arrow) == 1:
        top = Segment(arrow + face.visits.rjust(inner - 1), inks.plain)
    parts = [
        top,
        Segment(face.value.center(inner), inks.plain),
        Segment(face.visits.center(inner), inks.soft),
    ]
    return [[part] for part in parts[: zoom.height]]


def _compass(face: Face, arrow: str, zoom: Zoom, inks: _Inks) -> list[Line]:
    """Each action's Q on its own side of the arrow, and the visits below."""
    inner, footer = zoom.width - 1, face.visits and f"n {face.visits}"
    if len(arrow) > 1 and arrow != face.arrow:  # a mark's text is too long for the middle
        footer, arrow = arrow, face.arrow
    up, right, down, left = (
        Segment(text, inks.strong if face.best >> index & 1 else inks.soft)
        for index, text in enumerate(face.compass)
    )
    arrow = arrow if len(arrow) == 1 else "+"
    middle = f" {arrow} " if len(left.text + right.text) + 3 <= inner else arrow
    spare = inner - len(left.text + middle + right.text)
    before = min(max((inner - len(middle)) // 2 - len(left.text), 0), spare)
    across = [
        Segment(" " * before + left.text, left.style),
        Segment(middle, inks.strong),
        Segment(right.text + " " * (spare - before), right.style),
    ]
    above, below = ([Segment(part.text.center(inner), part.style)] for part in (up, down))
    return [above, across, below, [Segment(footer.center(inner), inks.soft)]]


def _highlit(segment: Segment, arrow: str, colour: str) -> Line:
    before, found, after = segment.text.partition(
        f" {arrow} " if f" {arrow} " in segment.text else arrow or " "
    )
    return [Segment(before, segment.style), Segment(found, chip(colour)), Segment(after, segment.style)]
