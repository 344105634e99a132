"""Turns what callers pass into columns for the pricer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SIGNS = {"call": 1, "c": 1, "put": -1, "p": -1}


def numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    if np.ma.isMaskedArray(values):
        return np.where(np.ma.getmask(values), np.nan, numbers(name, np.asarray(values)))
    array = np.asarray(values)
    has_text = array.dtype.kind == "O" and any(isinstance(x, str | bytes) for x in array.flat)
    if array.dtype.kind not in "fiuO" or has_text:
        raise TypeError(f"{name} must be numbers, not {'text' if has_text else array.dtype}")
    return array.astype(np.float64, copy=False)


def signs(types: ArrayLike) -> NDArray[np.int8]:
    """1 for a call, -1 for a put, and 0 for anything else."""
    if isinstance(types, str):
        if types.strip().lower() not in _SIGNS:
            raise ValueError(f"type must be 'call' or 'put', not {types!r}")
        return np.array(_SIGNS[types.strip().lower()], np.int8)
    array = np.asarray(types)
    if array.dtype.kind in "fi":
        return np.where(np.abs(array) == 1, array, 0).astype(np.int8)
    if array.dtype.kind not in "OTU":
        raise TypeError(f"type must be 'call' and 'put', or 1 and -1, not {array.dtype}")
    words = array.ravel().tolist()
    known = {word: _SIGNS.get(str(word).strip().lower(), 0) for word in set(words)}
    return np.fromiter(map(known.__getitem__, words), np.int8, len(words)).reshape(array.shape)


def column(array: NDArray[Any], shape: tuple[int, ...]) -> Any:
    """One number for all rows, or one for each; copied only if it has another layout."""
    if array.size == 1:
        return array.item()
    if array.shape == shape and array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(np.broadcast_to(array, shape), order="C")
