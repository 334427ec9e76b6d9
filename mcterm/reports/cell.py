"""One cell of a board, as lines of text, at any size."""

from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment

from mcterm.reports.palette import BLACK, GREEN, RED, WHITE, Line, Palette, blend, chip, ink_on, paint
from mcterm.support.text import fitted

TILE_COLOURS = {"goal": GREEN, "pit": "#7d1f2b", "cliff": "#4a1a24"}
_TILE_GLYPHS = {"goal": "★", "pit": "✖", "cliff": "▒", "wall": "█"}
FOUR_WIDE = 12


class Zoom(NamedTuple):
    width: int
    height: int  # 0: half a line, so that a cell is one square of colour
    stride: int = 1  # more than 1: only every so-many cells are drawn

    @property
    def detail(self) -> int:
        """How much a cell can say: colour, arrow, value, visits, then all four Q values."""
        if self.width >= FOUR_WIDE and self.height >= 4:
            return 5
        if self.height >= 2:
            return 4 if self.width >= 6 and self.height >= 3 else 3 if self.width >= 6 else 2
        return self.height

    def size(self, rows: int, columns: int) -> tuple[int, int]:
        """The width and height, on screen, of a map."""
        rows, columns = -(-rows // self.stride), -(-columns // self.stride)
        return columns * self.width, rows * self.height or -(-rows // 2)


class Mark(NamedTuple):
    """Something drawn over a cell. It always has a glyph, so that colour is never the only signal."""

    glyph: str
    colour: str
    cover: str = "corner"  # "all" of the cell, its top "band", the "arrow" alone, or its "corner"
    text: str = ""  # in place of the arrow


class Face(NamedTuple):
    ground: str
    arrow: str = ""
    value: str = ""
    visits: str = ""
    compass: tuple[str, ...] = ()  # Q up, right, down and left
    best: int = 0  # which of those to embolden, as bits
    tag: str = ""  # a start, fog, a reward or wind
    faint: bool = False


@lru_cache(4096)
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
            texts[middle + 1] = ("+" if reward > 0 else "") + _short(reward, width - 1 - (reward > 0))
    if mark:
        style, texts = chip(mark.colour), [""] * height
        texts[(height - 1) // 2] = mark.text if 0 < len(mark.text) <= width else mark.glyph
    lines = [[Segment(text.center(width), style)] for text in texts]
    if selected:
        inner = texts[height // 2].center(width)[1:-1]
        lines[height // 2] = [Segment(f"[{inner}]"[:width], chip(RED if mark else WHITE))]
    return lines


def _short(value: float, width: int) -> str:
    text = f"{value:g}".replace("-", "−")
    return text if len(text) <= width else fitted(value, width)


@lru_cache(16384)
def state_face(face: Face, zoom: Zoom, mark: Mark | None, selected: bool, palette: Palette) -> list[Line]:
    width, height = zoom.width, zoom.height
    whole = mark is not None and (mark.cover == "all" or width < 3)
    ground = mark.colour if mark and whole else face.ground
    ink = ink_on(ground)
    quiet = blend(ink, ground, 0.5 if face.faint and not whole else 0.25)
    plain, soft, strong = (
        paint(quiet if face.faint else ink, ground),
        paint(quiet, ground),
        paint(ink, ground, True),
    )
    arrow = mark.text if mark and 0 < len(mark.text) < width else face.arrow
    if width < 3:
        text = mark.glyph + (arrow[:1] if mark.cover != "arrow" else "") if mark else face.tag[:1] + arrow[:1]
        return [[Segment(text.rjust(width)[:width], chip(WHITE) if selected else strong if mark else plain)]]

    inner = width - 1  # the first column holds marks, and keeps neighbours' numbers apart
    if face.compass:
        up, right, down, left = (
            Segment(text, strong if face.best >> index & 1 else soft)
            for index, text in enumerate(face.compass)
        )
        gap = inner - 10
        rows = [
            [Segment(up.text.center(inner), up.style)],
            [
                Segment(left.text.rjust(5), left.style),
                Segment(arrow[:gap].center(gap), strong),
                Segment(right.text.ljust(5), right.style),
            ],
            [Segment(down.text.center(inner), down.style)],
            [Segment((face.visits and f"n {face.visits}").center(inner), soft)],
        ]
        arrow_line, arrow_index, value_line = 1, 1, 3
    else:
        top = (
            arrow + face.visits.rjust(inner - len(arrow))
            if zoom.detail == 3 and face.visits
            else arrow.center(inner)
        )
        texts = [
            (top[:inner], plain if face.faint or zoom.detail == 3 else strong),
            (face.value.center(inner), plain),
        ]
        rows = [[Segment(*part)] for part in [*texts, (face.visits.center(inner), soft)][:height]]
        arrow_line, arrow_index, value_line = 0, 0, min(1, height - 1)

    edges = [Segment(" ", soft) for _ in rows]
    if face.tag:
        edges[-1] = Segment(face.tag[0], strong)
    if mark and mark.cover == "arrow":
        rows[arrow_line][arrow_index : arrow_index + 1] = _highlit(
            rows[arrow_line][arrow_index], arrow, mark.colour
        )
    elif mark:
        band = paint(ink_on(mark.colour), mark.colour, True)
        edges[0] = Segment(mark.glyph, band)
        if mark.cover == "band":
            rows[0] = [Segment(part.text, band) for part in rows[0]]
    if selected:
        edges[value_line] = Segment("▸" if height > 1 or not mark else mark.glyph, paint(WHITE, BLACK, True))
        rows[value_line] = [Segment(part.text, paint(WHITE, BLACK, True)) for part in rows[value_line]]
    lines = [[edge, *row] for edge, row in zip(edges, rows, strict=True)]
    spare = height - len(lines)
    blank = [Segment(" " * width, soft)]
    return [blank] * (spare // 2) + lines + [blank] * (spare - spare // 2)


def _highlit(segment: Segment, arrow: str, colour: str) -> Line:
    before, found, after = segment.text.partition(
        f" {arrow} " if f" {arrow} " in segment.text else arrow or " "
    )
    return [Segment(before, segment.style), Segment(found, chip(colour)), Segment(after, segment.style)]
