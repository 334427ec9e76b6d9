"""Array types, and sets of actions held as bit masks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Records = NDArray[Any]


def to_masks(chosen: Bools) -> NDArray[np.int64]:
    masks: NDArray[np.int64] = chosen @ (1 << np.arange(chosen.shape[-1], dtype=np.int64))
    return masks


def from_masks(masks: Ints, actions: int) -> Bools:
    return (masks[..., None] >> np.arange(actions) & 1).astype(bool)


def members(mask: int) -> list[int]:
    return [bit for bit in range(int(mask).bit_length()) if mask >> bit & 1]


def row_max(table: Floats) -> Floats:
    """`table.max(axis=-1)`, several times faster when the last axis is short."""
    top = table[..., 0].copy()
    for column in range(1, table.shape[-1]):
        np.maximum(top, table[..., column], out=top)
    return top


def best_of(table: Floats) -> Bools:
    """Which entries are the greatest along the last axis."""
    best: Bools = table == row_max(table)[..., None]
    return best


def weighted_sum(weights: Floats, values: Floats) -> Floats:
    """Σ weight × value along the last axis, with 0 × ∞ taken as 0."""
    with np.errstate(invalid="ignore"):
        total: Floats = np.einsum("...k,...k->...", weights, np.where(weights > 0, values, 0.0))
    return total
