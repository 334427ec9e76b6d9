"""Lending a writable array to users' code, and knowing when they can no longer write to it."""

import weakref
from typing import Any

import numpy as np

from mcterm.support.arrays import Floats


class Lender:
    """Writes to an array cannot be seen, so its owner has to look it over for as long as a loan is out."""

    def __init__(self) -> None:
        self.may_be_written = False
        self._loan: weakref.ref[Floats] | None = None

    def lend(self, array: Floats) -> Floats:
        """A view of `array`, which must be the same memory every time."""
        view = self._loan() if self._loan else None
        if view is None:
            # NumPy makes a slice of a view refer to the first array under it that is no view of another.
            # Going through a memoryview makes that array this one, so it lives while any slice does.
            view = np.asarray(array.data)
            self._loan = weakref.ref(view)
        self.may_be_written = True
        return view

    def settle(self) -> None:
        """The owner has looked it over. It need not again, unless someone still holds the view."""
        self.may_be_written = self._loan is not None and self._loan() is not None

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has memory of its own, of which nothing is on loan."""
        return {"may_be_written": self.may_be_written, "_loan": None}
