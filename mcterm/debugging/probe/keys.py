"""One spelling for an observation or a dictionary's key, however the script spells it."""

from __future__ import annotations

import re
from enum import Enum
from typing import Any

import numpy as np

from .messages import Key

_NUMPY_WRAPPING = re.compile(r"np\.\w+")
_WORD = re.compile(r"(?:(?<![A-Za-z\d])-)?\d+(?:\.\d+)?|[A-Za-z]+")
_TRUTH = {"True": 1, "False": 0, "soft": 1, "hard": 0}


def key_of(value: Any) -> Key:
    """`((13, 2, True), 1)` and `"(13, 2, True)_1"` are both (13, 2, 1, 1)."""
    if type(value) is int:
        return (value,)
    if isinstance(value, (np.ndarray, np.generic)):
        return key_of(value.tolist())
    if isinstance(value, (tuple, list)):
        return tuple([part for item in value for part in key_of(item)])
    if isinstance(value, dict):
        return key_of(list(value.values()))
    if isinstance(value, Enum):
        return key_of(value.value)
    if isinstance(value, (int, float)):
        return (int(value) if float(value).is_integer() else float(value),)
    words = _WORD.findall(_NUMPY_WRAPPING.sub("", str(value)))
    return tuple([_TRUTH.get(word, word) if word.isalpha() else key_of(float(word))[0] for word in words])
