"""The Python package beside NumPy with SciPy, and fast-vollib. Every answer is checked."""

from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
import polars as pl
from fast_vollib import fast_implied_volatility
from fast_vollib.jackel.jackel_iv import jackel_iv_black
from numpy.typing import NDArray
from scipy.special import ndtr

import clproof
from harness import Figures, interleave, ratio, seconds_of, show, typical

Floats = NDArray[np.float64]
ROWS = 10_000_000


def numpy_price(spot: Floats, strike: Floats, time: Floats, vol: Floats, rate: Floats) -> Floats:
    spread = vol * np.sqrt(time)
    discounted = strike * np.exp(-rate * time)
    d1 = np.log(spot / discounted) / spread + 0.5 * spread
    price: Floats = spot * ndtr(d1) - discounted * ndtr(d1 - spread)
    return price


def contest(
    rounds: int, calls: dict[str, Callable[[], Floats]], expected: Floats, tolerance: float
) -> list[Figures]:
    for name, call in calls.items():
        if not np.max(np.abs(call() - expected)) <= tolerance:
            raise ArithmeticError(f"{name} is wrong")
    times = interleave(rounds, {name: partial(seconds_of, call) for name, call in calls.items()})
    for name in calls:
        show(name, ROWS / typical(times, name) / 1e6, "M rows/s")
    return times


def type_columns(rounds: int, book: tuple[Floats, ...]) -> None:
    signs = np.random.default_rng(2).choice([1, -1], ROWS)
    words = np.where(signs > 0, "call", "put")
    objects = words.astype(object)
    columns = {
        "NumPy strings": (words, 3),
        "NumPy's StringDType": (words.astype("T"), 3),
        "pandas strings": (pd.Series(objects, dtype="str"), 3),
        "a pandas categorical": (pd.Series(objects, dtype="category"), 3),
        "Polars strings": (pl.Series(words), 3),
        "a Polars categorical": (pl.Series(words, dtype=pl.Categorical), 3),
        "an array of objects": (objects, 10),
        "a list": (words.tolist(), 10),
    }
    price: Callable[..., Floats] = partial(clproof.price, *book)
    expected = price(type=signs)
    for name, (column, most) in columns.items():
        if not np.array_equal(price(type=column), expected):
            raise ArithmeticError(f"{name} is misread")
        calls = {"with": partial(price, type=column), "without": partial(price)}
        times = interleave(rounds, {key: partial(seconds_of, call) for key, call in calls.items()})
        show(f"with types as {name}, over without", ratio(times, "with", "without"), "x", most=most)


def measure(rounds: int) -> None:
    draw = np.random.default_rng(1)
    ranges = [(10, 100), (0.02, 2), (0.1, 0.65), (0.01, 0.05), (-2.5, 2.5)]
    spot, time, vol, rate, deviations = (draw.uniform(*limits, ROWS) for limits in ranges)
    strike = spot * np.exp(deviations * vol * np.sqrt(time))
    book = (spot, strike, time, vol, rate)
    quote = numpy_price(*book)

    pricers: dict[str, Callable[[], Floats]] = {
        "clproof.price": lambda: clproof.price(*book),
        "NumPy and SciPy": lambda: numpy_price(*book),
    }
    times = contest(rounds, pricers, quote, 1e-12)
    show("pricing, against them", ratio(times, "NumPy and SciPy", "clproof.price"), "x", 10)

    type_columns(rounds, book)

    small = [column[:100].copy() for column in book]
    call = partial(clproof.price, *small)
    show(
        "a warm call on 100 rows",
        1e6 * median(seconds_of(call) for _ in range(2000)),
        "us",
        most=200,
    )

    growth = np.exp(rate * time)
    forward, undiscounted, flags = spot * growth, quote * growth, np.full(ROWS, "c")
    solvers: dict[str, Callable[[], Floats]] = {
        "clproof.implied_vol": lambda: clproof.implied_vol(spot, strike, time, quote, rate),
        "fast-vollib, Numba": lambda: fast_implied_volatility(
            quote, spot, strike, time, rate, flags, backend="numba", return_as="numpy"
        ),
        "fast-vollib, Jaeckel": lambda: jackel_iv_black(undiscounted, forward, strike, time, True),
    }
    times = contest(rounds, solvers, vol, 1e-4)
    lead = min(ratio(times, peer, "clproof.implied_vol") for peer in list(solvers)[1:])
    show("implied vol, against the faster", lead, "x", 3)
