"""Breadth-first search that needs neither SciPy nor numba on a small level."""

import numpy as np

from mcterm.support.arrays import Ints
from mcterm.support.jit import compiled

UNREACHED = -1
_EDGES_WORTH_COMPILING = 100_000


def distances(nodes: int, tails: Ints, heads: Ints, sources: Ints) -> Ints:
    """The fewest edges from any source to each node, or UNREACHED."""
    distance = np.full(nodes, UNREACHED, np.int32)
    distance[sources] = 0
    search = compiled(_search) if len(tails) > _EDGES_WORTH_COMPILING else _search
    search(
        np.ascontiguousarray(tails, np.int32),
        np.ascontiguousarray(heads, np.int32),
        distance,
        np.full(nodes, -1, np.int32),
        np.empty(len(tails), np.int32),
        np.empty(nodes, np.int32),
    )
    return distance


def _search(
    tails: Ints, heads: Ints, distance: Ints, last_edge: Ints, earlier_edge: Ints, queue: Ints
) -> None:
    for edge in range(len(tails)):
        earlier_edge[edge] = last_edge[tails[edge]]
        last_edge[tails[edge]] = edge
    queued = 0
    for node in range(len(distance)):
        if distance[node] == 0:
            queue[queued] = node
            queued += 1
    done = 0
    while done < queued:
        node = queue[done]
        done += 1
        edge = last_edge[node]
        while edge >= 0:
            if distance[heads[edge]] == UNREACHED:
                distance[heads[edge]] = distance[node] + 1
                queue[queued] = heads[edge]
                queued += 1
            edge = earlier_edge[edge]
