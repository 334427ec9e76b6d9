"""Where each panel goes, for any size of terminal. Panels that are left out are hidden."""

from textual.geometry import Region

from mcterm.render.board import ZOOMS, fitting_zoom
from mcterm.render.cell import Zoom
from mcterm.render.chart import chart_size
from mcterm.worlds.level import Level

Places = dict[str, Region]
SMALLEST = (40, 12)
NARROW, WIDE = 31, 47  # a column of panels
_TALL, _BROAD = 26, 120  # a body with room for every panel at once


def frame(width: int, height: int, dials: bool = True) -> tuple[Places, Region]:
    """The bars at the top and bottom, and the body between them."""
    top = [("title", 1), ("dials", 1)] if dials else [("title", 1)]
    rows = [*top, ("body", 0), ("notes", 3 if height >= 30 else 2), ("keys", 1)]
    places = down(Region(0, 0, width, height), *rows)
    return places, places.pop("body")


def down(area: Region, *parts: tuple[str, int], gap: int = 0) -> Places:
    """Stack parts of the given heights. Those of height 0 share what is left."""
    spare = area.height - sum(size + gap for _, size in parts) + gap
    sharing = sum(not size for _, size in parts)
    places, y = {}, area.y
    for name, size in parts:
        if not size:
            size = max(spare, 0) // sharing
            spare, sharing = spare - size, sharing - 1
        size = min(size, area.bottom - y)
        places[name] = Region(area.x, y, area.width, max(size, 0))
        y += size + gap
    return places


def across(area: Region, *parts: tuple[str, int]) -> Places:
    turned = down(Region(area.y, area.x, area.height, area.width), *parts, gap=1)
    return {name: Region(box.y, box.x, box.height, box.width) for name, box in turned.items()}


def board_zoom(level: Level, width: int, height: int) -> Zoom:
    """The whole map if it fits. One that nearly fits with its arrows is better scrolled than shrunk."""
    assert level.board
    wide, high = Zoom(2, 1).size(*level.board.terrain.tiles.shape)
    least = Zoom(2, 1) if wide <= 1.3 * width and high <= 1.3 * height else Zoom(1, 0)
    return fitting_zoom(level, width, height, least)


def split_for_board(level: Level, body: Region, least_below: int, least_beside: int) -> tuple[Region, Region]:
    """The board, and the rest: below it or beside it, whichever gives the larger cells."""
    assert level.board
    shape = level.board.terrain.tiles.shape
    rooms = (
        (body.width, max(body.height - least_below, 4)),
        (max(body.width - least_beside - 1, 20), body.height),
    )
    largest = ZOOMS[-1] if body.height >= _TALL else Zoom(13, 4)
    over, by = (min(board_zoom(level, *room), largest, key=ZOOMS.index) for room in rooms)
    high = over.size(*shape)[1]
    suits_strip = shape[1] > shape[0] and len(level.actions) <= 4
    is_larger_over = ZOOMS.index(over) > ZOOMS.index(by) or (over == by and suits_strip)
    if high <= rooms[0][1] and is_larger_over:
        roomy = body.height >= _TALL and high + 2 <= rooms[0][1] - 3
        places = down(body, ("board", high + 2 if roomy else high), ("rest", 0))
    else:
        places = across(body, ("board", min(by.size(*shape)[0] + 2, rooms[1][0])), ("rest", 0))
    return places["board"], places["rest"]


def watching_board(level: Level, body: Region, details: bool) -> Places:
    """`details` asks for the algorithm and the episode table where they must take the others' place."""
    tall, broad = body.height >= _TALL, body.width >= _BROAD
    board, rest = split_for_board(level, body, 15 if tall else 5, WIDE if broad else NARROW)
    inspector = min(len(level.actions), 9 if tall else 7) + 2
    arrange = _strip if rest.width == body.width else _column
    return {"board": board} | arrange(rest, inspector, details)


def _strip(area: Region, inspector: int, details: bool) -> Places:
    area = area.shrink((0, 1, 0, 1))
    if area.width >= _BROAD and area.height >= 14:
        left, middle, right = across(area, ("", WIDE), (" ", WIDE), ("  ", 0)).values()
        places = down(left, ("inspector", inspector + 1), ("counters", 0), gap=1)
        places |= down(middle, ("algorithm", min(9, area.height - 5)), ("table", 0))
        return places | down(right, ("curve", 0), ("second-curve", 0))
    upper = lower = area
    if area.height >= 11:
        upper, lower = down(area, ("upper", max(6, area.height // 2)), ("lower", 0)).values()
    beside = [("inspector", NARROW), ("curve", 0)]
    if area.width >= 70:
        beside.append(("counters", 18))
    usual, backward = across(upper, *beside), across(lower, ("algorithm", NARROW), ("table", 0))
    if upper != lower:
        return usual | backward
    return backward if details else usual


def _column(area: Region, inspector: int, details: bool) -> Places:
    if area.width >= 2 * NARROW + 16:
        left, right = across(area, ("left", 0), ("right", 0)).values()
        curves = [("curve", 0), ("second-curve", 0)] if area.height >= _TALL else [("curve", 0)]
        return down(left, ("inspector", inspector + 1), ("counters", 6), *curves) | down(
            right, ("algorithm", 10), ("table", 0)
        )
    if area.height >= 34:
        return down(
            area, ("inspector", inspector + 1), ("counters", 6), ("curve", 0), ("algorithm", 9), ("table", 8)
        )
    if details:
        return down(area, ("algorithm", 9), ("table", 0))
    return down(area, ("inspector", inspector), ("counters", 5), ("curve", 0))


def chart_zoom(width: int, height: int) -> Zoom:
    """For the hard and soft charts side by side."""
    zooms = [Zoom(2, 1), Zoom(3, 1), Zoom(4, 1), Zoom(6, 1), Zoom(5, 2), Zoom(6, 2)]
    for zoom in reversed(zooms):
        wide, high = chart_size(False, zoom)
        if 2 * wide + 1 <= width and high <= height:
            return zoom
    return zooms[0]


def one_chart(body: Region, soft: bool) -> tuple[Places, Zoom]:
    """A chart enlarged until its numbers fit."""
    tall = chart_size(soft, Zoom(7, 2))[1] <= body.height
    return {"soft" if soft else "hard": body.shrink((0, 1, 0, 2))}, Zoom(7, 2 if tall else 1)


def watching_cards(body: Region, details: bool) -> tuple[Places, Zoom]:
    zoom = chart_zoom(body.width - 30, body.height)
    (wide, hard_high), (_, soft_high) = chart_size(False, zoom), chart_size(True, zoom)
    hard, soft, rest = across(body, ("hard", wide), ("soft", wide), ("rest", 0)).values()
    if zoom.height > 1:
        places = down(hard, ("hard", hard_high), ("table", 0))
        places |= down(soft, ("soft", soft_high), ("cards", 12), ("curve", 0), gap=0)
        panels = ("inspector", 6), ("counters", 10), ("algorithm", 9), ("second-curve", 0)
        return places | down(rest, *panels, gap=1), zoom
    places = {"hard": hard} | down(soft, ("soft", soft_high), ("curve", 0))
    usual, backward = [("inspector", 5), ("counters", 6)], [("algorithm", 7), ("table", 0)]
    shown = backward if details else usual
    if body.height >= 31:
        shown = usual + backward
    return places | down(rest, ("cards", 8), *shown), zoom
