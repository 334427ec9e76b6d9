"""Compile plain Python functions with numba, on first use.

Hot loops are written without decorators, so that importing them costs nothing and the same
source serves Python callers. numba's cache watches only the entry function's file: keep a function
and its helpers in one module.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Nothing compiled allocates, so reference counting (_nrt) would only slow the inner loops.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_unregistered: list[Callable[..., Any]] = []


def inlined(function: F) -> F:
    """Mark a helper that compiled functions call."""
    _unregistered.append(function)
    return function


def compiled(function: F) -> F:
    return cast(F, _compile(function))


@cache
def _compile(function: Callable[..., Any]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(_unregistered.pop())
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder, beside the source or the user's own, can hold the cache
        return njit(nogil=True, **_OPTIONS)(function)
