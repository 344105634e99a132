"""Turns what callers pass into columns for the pricer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SIGNS = {"call": 1, "c": 1, "ce": 1, "1": 1, "1.0": 1}
_SIGNS |= {"put": -1, "p": -1, "pe": -1, "-1": -1, "-1.0": -1}


def numbers(name: str, values: ArrayLike | None) -> NDArray[np.float64]:
    if values is None:
        raise TypeError(f"{name} must be numbers, not None")
    if np.ma.isMaskedArray(values):
        return np.where(np.ma.getmask(values), np.nan, numbers(name, np.asarray(values)))
    array = np.asarray(values)
    has_text = array.dtype.kind == "O" and any(isinstance(x, str | bytes) for x in array.flat)
    if array.dtype.kind not in "fiuO" or has_text:
        raise TypeError(f"{name} must be numbers, not {'text' if has_text else array.dtype}")
    if array.dtype.kind == "O":
        # The missing value of pandas refuses to become a float.
        cells = [None if type(x).__name__ == "NAType" else x for x in array.flat]
        return np.array(cells, np.float64).reshape(array.shape)
    return array.astype(np.float64, copy=False)


def signs(types: ArrayLike | None) -> NDArray[np.int8]:
    """1 for a call, -1 for a put, and 0 for anything else."""
    if types is None or isinstance(types, str):
        word = str(types).strip().lower()
        if word not in _SIGNS:
            raise ValueError(f"type must be 'call' or 'put', not {types!r}")
        return np.array(_SIGNS[word], np.int8)
    array = np.asarray(types)
    if np.ma.isMaskedArray(types):
        return np.where(np.ma.getmask(types), np.int8(0), signs(array))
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
