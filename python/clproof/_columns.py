"""Turns what callers pass into columns for the pricer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clproof import _core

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


def _sign(word: object) -> int:
    return _SIGNS.get(str(word).strip().lower(), 0)


def _arrow_sign(word: bytes) -> int:
    return _sign(word.decode(errors="replace"))


def _arrow_signs(types: Any) -> NDArray[np.int8] | None:
    """None unless it is a column of text, or of categories of text, in Arrow's memory."""
    if hasattr(types, "__arrow_array__") and getattr(types.dtype, "storage", "") == "pyarrow":
        types = types.__arrow_array__()  # An array of pandas, which makes no copy for this.
    if hasattr(types, "columns") or not hasattr(types, "__len__"):
        return None
    if hasattr(types, "__arrow_c_array__"):
        result = np.zeros(len(types), np.int8)
        schema, array = types.__arrow_c_array__()
        return result if _core.array_signs(schema, array, result, _arrow_sign) else None
    if hasattr(types, "__arrow_c_stream__"):
        result = np.zeros(len(types), np.int8)
        is_text = _core.stream_signs(types.__arrow_c_stream__(), result, _arrow_sign)
        return result if is_text else None
    return None


def _polars_signs(types: Any) -> NDArray[np.int8] | None:
    """Reads the codes of a Categorical of Polars, whose export to Arrow would hash every row."""
    dtype: Any = getattr(types, "dtype", None)
    if type(dtype).__name__ != "Categorical" or not hasattr(dtype, "categories"):
        return None
    codes = types.to_physical()
    first, last = codes.min(), codes.max()
    # All columns share the categories, so other columns' words may lie between this one's.
    if first is None or last - first > 1000:
        return None
    table = np.zeros(last + 2, np.int8)
    table[first:-1] = [_sign(dtype.categories[code]) for code in range(first, last + 1)]
    return np.asarray(table[codes.fill_null(last + 1).to_numpy()])


def _numpy_signs(array: NDArray[Any]) -> NDArray[np.int8]:
    if array.dtype.kind in "fi":
        return np.asarray(np.subtract(array == 1, array == -1, dtype=np.int8))
    if array.dtype.kind not in "OTU":
        raise TypeError(f"type must be 'call' and 'put', or 1 and -1, not {array.dtype}")
    words = np.ascontiguousarray(array).reshape(-1)
    result = np.empty(array.shape, np.int8)
    if array.dtype.kind == "O":
        _core.object_signs(words.ctypes.data, result, _sign)
    else:
        _core.item_signs(words.ctypes.data, words.itemsize, result, lambda row: _sign(words[row]))
    return result


def signs(types: Any) -> NDArray[np.int8]:
    """1 for a call, -1 for a put, and 0 for anything else."""
    if types is None or isinstance(types, str):
        if _sign(types) == 0:
            raise ValueError(f"type must be 'call' or 'put', not {types!r}")
        return np.array(_sign(types), np.int8)
    if np.ma.isMaskedArray(types):
        return np.where(np.ma.getmask(types), np.int8(0), signs(np.asarray(types)))
    if isinstance(types, list | tuple) and types and isinstance(types[0], str):
        result = np.empty(len(types), np.int8)
        _core.list_signs(types if isinstance(types, list) else list(types), result, _sign)
        return result
    types = getattr(types, "array", types)  # What a Series of pandas holds.
    if hasattr(types, "categories"):
        # A missing value has the code -1.
        return np.asarray(np.append(signs(types.categories), np.int8(0)).take(types.codes))
    for read in (_polars_signs, _arrow_signs):
        if (found := read(types)) is not None:
            return found
    return _numpy_signs(np.asarray(types))


def column(array: NDArray[Any], shape: tuple[int, ...]) -> Any:
    """One number for all rows, or one for each; copied only if it has another layout."""
    if array.size == 1:
        return array.item()
    if array.shape == shape and array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(np.broadcast_to(array, shape), order="C")
