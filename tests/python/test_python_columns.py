"""Python takes columns from any library, with their gaps and without copies."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import CALL, PUT

import clproof


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, pl.Series, lambda v: np.repeat(v, 2)[::2]]
)
def test_columns_of_any_kind(column):
    prices = clproof.price(
        column([100, 100]), 100, 1, column([0.2, 0.2]), 0.05, type=column(["Call", "p"])
    )
    assert prices == pytest.approx([CALL, PUT], rel=1e-14)


LONG = "   put" + " " * 20
WORDS = ["call", "put", " Call ", "P", "cal", "calls", "", "çall", LONG, LONG + "x", "put", "-1"]
SIGNS = [1, -1, 1, -1, 0, 0, 0, 0, -1, 0, -1, -1]


def arrow_chunks(words):
    return pa.chunked_array([words[:5], [], words[5:]], pa.string())


TEXT_COLUMNS = {
    "objects": lambda words: np.array(words, object),
    "list": list,
    "tuple": tuple,
    "pandas": pd.Series,
    "pandas python": lambda words: pd.Series(words, dtype="string[python]"),
    "pandas arrow": lambda words: pd.Series(words, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda words: pd.Series(words, dtype="category"),
    "pandas index": pd.Index,
    "polars": pl.Series,
    "polars chunks": lambda words: pl.Series(words[:5]).append(pl.Series(words[5:])),
    "polars category": lambda words: pl.Series(words, dtype=pl.Categorical),
    "polars enum": lambda words: pl.Series(words, dtype=pl.Enum(sorted(set(WORDS)))),
    "polars objects": lambda words: pl.Series(words, dtype=pl.Object),
    "arrow": pa.array,
    "arrow large": lambda words: pa.array(words, pa.large_string()),
    "arrow views": lambda words: pa.array(words, pa.string_view()),
    "arrow chunks": arrow_chunks,
    "arrow dictionary": lambda words: arrow_chunks(words).dictionary_encode(),
    "numpy variable": lambda words: np.array(words, np.dtypes.StringDType(na_object=None)),
    "numpy fixed": lambda words: np.array([word or "" for word in words]),
}


@pytest.mark.parametrize("column", TEXT_COLUMNS.values(), ids=TEXT_COLUMNS)
def test_a_column_of_words_in_any_memory(column):
    types = column([*WORDS, None, *WORDS])
    expected = np.array([np.nan, CALL, PUT])[[*SIGNS, 0, *SIGNS]]
    for rows in (slice(None), slice(3, -2), slice(0, 1), slice(0, 0)):
        prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types[rows])
        assert prices == pytest.approx(expected[rows], nan_ok=True)


@pytest.mark.parametrize("name", [name for name in TEXT_COLUMNS if name != "polars objects"])
def test_a_column_of_words_makes_no_object_for_each_row(name):
    types = TEXT_COLUMNS[name](["call", "put"] * 50_000)
    tracemalloc.start()
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
    assert tracemalloc.get_traced_memory()[1] < 1.4 * prices.nbytes
    tracemalloc.stop()
    assert prices[-2:] == pytest.approx([CALL, PUT])


@pytest.mark.parametrize("others", [0, 254, 5000])
def test_polars_categories_that_other_columns_share(others):
    size = pl.UInt8 if others < 255 else pl.UInt32
    shared = pl.Categorical(pl.Categories.random(physical=size))
    earlier = pl.Series(["put", *map(str, range(2, others))], dtype=shared)
    types = pl.Series(["call", None, earlier[0]], dtype=shared)
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
    assert prices == pytest.approx([CALL, np.nan, PUT], nan_ok=True)


def test_a_list_that_shrinks_while_it_is_read():
    class Shrinker:
        def __str__(self):
            types.clear()
            return "put"

    types = ["call", Shrinker(), "put"]
    with pytest.raises(IndexError):
        clproof.price(100, 100, 1, 0.2, type=types)


def test_words_keep_their_shape_and_strides():
    for dtype in ("U", "T", object):
        types = np.array([["call", "x", "put"], ["put", "x", "put"]], dtype)[:, ::2].T
        assert clproof.price(110, 100, 0, 0, type=types).tolist() == [[10, 0], [0, 0]]


def test_more_different_words_than_are_remembered():
    words = [word for row in range(9000) for word in (f"x{row}", "put")]
    for types in (words, np.array(words), pl.Series(words)):
        prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
        assert prices == pytest.approx([np.nan, PUT] * 9000, nan_ok=True)


@pytest.mark.parametrize("column", [pa.array, pl.Series, pd.Categorical, TEXT_COLUMNS["objects"]])
def test_a_column_of_signs_in_any_memory(column):
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=column([1.0, -1.0, None, 2.0]))
    assert prices == pytest.approx([CALL, PUT, np.nan, np.nan], nan_ok=True)


def test_broadcasting():
    prices = clproof.price([[100], [110], [120]], [100, 90], 0, 0.2)
    assert prices.tolist() == [[0, 10], [10, 20], [20, 30]]
    assert clproof.price(np.array([[100.0, 110], [120, 130]]).T, 100, 0, 0).tolist() == [
        [0, 20],
        [10, 30],
    ]
    assert clproof.price(100, 100, 1, 0.2, 0.05, type=-1) == pytest.approx(PUT)
    assert clproof.price([], 100, 1, 0.2).shape == (0,)


def test_contiguous_doubles_are_not_copied():
    spots = np.full(2_000_000, 100.0)
    spots.flags.writeable = False
    for column in (spots, pd.Series(spots, copy=False), pl.Series(spots)):
        tracemalloc.start()
        prices = clproof.price(column, column, 1, 0.2, 0.05)
        assert tracemalloc.get_traced_memory()[1] < 1.1 * spots.nbytes
        tracemalloc.stop()
        assert prices[-1] == pytest.approx(CALL)


@pytest.mark.parametrize(
    "columns",
    [
        {"type": [1, None]},
        {"type": np.ma.array(["CE", "PE"], mask=[0, 1])},
        {"dividend": pd.Series([0, pd.NA])},
    ],
)
def test_a_missing_value_spoils_only_its_row(columns):
    prices = clproof.price(100, 100, 1, 0.2, 0.05, on_forward=np.False_, **columns)
    assert prices == pytest.approx([CALL, np.nan], nan_ok=True)


def dictionary(values: list[Any]) -> Any:
    return pa.chunked_array([pa.array(values).dictionary_encode()])


def masked(values: list[Any]) -> Any:
    return np.ma.array([values[0], values[0], values[2]], mask=[False, True, False])


@pytest.mark.parametrize(
    "column",
    [
        dictionary,
        lambda values: pa.table({"column": dictionary(values)}),
        lambda values: [dictionary(values)],
        lambda values: [[masked(values)]],
    ],
    ids=["dictionary", "table", "list of dictionaries", "list of masked arrays"],
)
def test_a_missing_value_gets_no_price(column: Callable[[list[Any]], Any]) -> None:
    def prices(strike: Any = 100, kind: Any = "call") -> Any:
        return np.ravel(clproof.price(100, strike, 1, 0.2, 0.05, type=kind))

    np.testing.assert_allclose(prices(strike=column([100.0, None, 100.0])), [CALL, np.nan, CALL])
    for kinds in ([1, None, -1], ["call", None, "put"]):
        np.testing.assert_allclose(prices(kind=column(kinds)), [CALL, np.nan, PUT])
