"""Generated maps to start a level from."""

from random import Random


def blank(height: int, width: int) -> tuple[str, ...]:
    return _with_ends([["."] * width for _ in range(height)], (height - 1, 0), (0, width - 1))


def maze(height: int, width: int, seed: int | None = None, loops: int = 0) -> tuple[str, ...]:
    """A walled maze by depth-first carving, with `loops` extra gaps. Even sides lose a cell."""
    random = Random(seed)
    height, width = _odd(height), _odd(width)
    cells = [["#"] * width for _ in range(height)]
    cells[1][1] = "."
    path = [(1, 1)]
    while path:
        row, column = path[-1]
        ahead = [(row - 2, column), (row, column + 2), (row + 2, column), (row, column - 2)]
        uncut = [(r, c) for r, c in ahead if 0 < r < height and 0 < c < width and cells[r][c] == "#"]
        if uncut:
            r, c = random.choice(uncut)
            cells[r][c] = cells[(row + r) // 2][(column + c) // 2] = "."
            path.append((r, c))
        else:
            path.pop()
    between = [
        (r, c) for r in range(1, height - 1) for c in range(1 + r % 2, width - 1, 2) if cells[r][c] == "#"
    ]
    for r, c in random.sample(between, min(loops, len(between))):
        cells[r][c] = "."
    return _with_ends(cells, (1, 1), (height - 2, width - 2))


def _odd(side: int) -> int:
    return side if side % 2 else side - 1


def _with_ends(cells: list[list[str]], start: tuple[int, int], goal: tuple[int, int]) -> tuple[str, ...]:
    cells[start[0]][start[1]], cells[goal[0]][goal[1]] = "S", "G"
    return tuple("".join(row) for row in cells)
