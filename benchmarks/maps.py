"""Generated maps up to 31×31, as the text of level files."""

from random import Random

import mcterm
from mcterm.worlds import mazes
from mcterm.worlds.level_file import level_from_text

_ODD_SIDES = range(5, 32, 2)


def winding(side):
    """One corridor that fills a square: the longest route that it can hold."""
    rows = []
    for row in range(side):
        gap_on_the_right = row % 4 == 1
        wall = "#" * (side - 1) + "." if gap_on_the_right else "." + "#" * (side - 1)
        rows.append(wall if row % 2 else "." * side)
    rows[0] = "S" + rows[0][1:]
    rows[-1] = rows[-1][:-1] + "G" if side % 4 == 1 else "G" + rows[-1][1:]
    return rows


def pit_field(side, seed):
    """A tenth to a quarter of it is pits, with a way from corner to corner."""
    random = Random(seed)
    share = random.uniform(0.1, 0.25)
    while True:
        cells = "S" + "".join("X" if random.random() < share else "." for _ in range(side * side - 2)) + "G"
        rows = [cells[first : first + side] for first in range(0, len(cells), side)]
        try:
            level_from_text("\n".join(rows))
        except mcterm.InputError:
            continue
        return rows


def families():
    """Every other map has a header."""
    straight = [["S" + "." * length + "G"] for length in range(2, 60, 4)]
    drawn = {
        "corridors": straight + [winding(side) for side in _ODD_SIDES],
        "pit fields": [pit_field(side, 1000 * side + seed) for side in range(3, 32) for seed in range(2)],
        "mazes": [mazes.maze(side, side, 1000 * side + seed) for side in _ODD_SIDES for seed in range(3)],
    }
    return {
        family: [
            "\n".join(['name = "x"', "---", *rows] if index % 2 else rows) for index, rows in enumerate(maps)
        ]
        for family, maps in drawn.items()
    }
