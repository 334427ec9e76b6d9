"""The upright axis of a curve."""

from typing import Any

import numpy as np

from mcterm.support.arrays import Floats, Ints
from mcterm.support.text import fitted

_WIDEST_RATIO = 1e6  # between the knee of a bent axis and its far end


class ValueAxis:
    """Linear, unless the values span so much that the early ones would flatten the rest."""

    def __init__(self, values: Floats, references: list[float], logarithmic: bool, rows: int) -> None:
        drawable = np.isfinite(values) & (values > 0) if logarithmic else np.isfinite(values)
        finite = np.append(values[drawable], references)
        low, high = (finite.min(), finite.max()) if len(finite) else (1.0, 1.0)
        typical = float(np.quantile(np.abs(finite), 0.25)) if len(finite) else 0.0
        if high < 0:  # all are costs, and the least, which it is heading for, gets the most room
            typical = -high
        if typical:
            typical = max(typical, (high - low) / _WIDEST_RATIO)
        self._logarithmic, self._rows = logarithmic, rows
        self._has_floor, self._has_numbers = bool(np.isneginf(values).any()), bool(len(finite))
        self._finite_rows = max(rows - 1, 1) if self._has_floor else rows
        self._knee = typical if typical and high - low > 8 * typical and not logarithmic else 0.0
        self._top, self._bottom = self._bend(high), self._bend(low)
        self._is_flat = self._top == self._bottom
        if self._is_flat:
            self._bottom -= 1
            if not self._has_floor:  # so that the one value lies in the middle
                self._top += 1

    def _bend(self, value: Any) -> Any:
        if self._logarithmic:
            return np.log(np.maximum(value, 1e-300))
        return np.arcsinh(value / self._knee) if self._knee else value

    def _unbend(self, bent: float) -> float:
        if self._logarithmic:
            return float(np.exp(bent))
        return float(np.sinh(bent) * self._knee if self._knee else bent)

    def place(self, values: Floats) -> Ints:
        """In braille dots from the top."""
        share = (self._top - self._bend(values)) / (self._top - self._bottom)
        dots = np.nan_to_num(share, nan=1).clip(0, 1) * (4 * self._finite_rows - 1)
        places: Ints = np.where(np.isneginf(values), 4 * self._rows - 1, dots.round()).astype(np.int64)
        return places

    def ticks(self, width: int) -> dict[int, str]:
        """Labels by row, all different. One in the middle shows how the axis is bent."""
        rows, shares = self._finite_rows, {0: 0.0} if self._has_numbers else {}
        if shares and not (self._is_flat and self._has_floor):
            shares.setdefault(rows - 1, 1.0)
            if rows > 6 or (self._knee and rows > 2):
                shares[rows // 2] = (rows // 2 + 0.5) / rows
        ticks: dict[int, str] = {}
        for row, share in shares.items():
            if (label := self._label(share, width)) not in ticks.values():
                ticks[row] = label
        return ticks | {self._rows - 1: "−∞"} if self._has_floor else ticks

    def _label(self, share: float, width: int) -> str:
        value = self._unbend(self._top + share * (self._bottom - self._top))
        tiny = self._logarithmic and value < 0.01
        return f"{value:.0e}".replace("e-0", "e-") if tiny else fitted(value, width)
