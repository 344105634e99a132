"""`risk` as a whole process, beside NumPy and beside pricing each scenario anew."""

import csv
import importlib
import itertools
import math
import random
from functools import partial
from pathlib import Path

from harness import (
    MIB,
    cost,
    default_device,
    interleave,
    ratio,
    report,
    seconds_of,
    show,
    typical,
)

NAMES = ["type", "spot", "strike", "time", "rate", "dividend", "vol", "quantity"]


def positions(count: int) -> list[list[float]]:
    """Like listed options: within two deviations of the money, and most of them short-dated."""
    draw = random.Random(1)
    rows = []
    for _ in range(count):
        spot, vol = draw.uniform(10, 500), draw.uniform(0.15, 0.6)
        time = math.exp(draw.uniform(math.log(10 / 365), math.log(2)))
        strike = spot * math.exp(draw.uniform(-2, 2) * vol * math.sqrt(time))
        rates = draw.uniform(0.01, 0.05), draw.uniform(0.002, 0.04)
        numbers = [round(each, 4) for each in (spot, strike, time, *rates, vol)]
        rows.append([draw.choice([1, -1]), *numbers, draw.choice([-5, -1, 2, 10])])
    return rows


def write_book(name: str, rows: list[list[float]]) -> None:
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(
            [NAMES, *(["call" if row[0] > 0 else "put", *row[1:]] for row in rows)]
        )


def grid(spots: int, vols: int, days: int) -> str:
    return f"--spot-shocks -20%:20%:{spots} --vol-shocks -5%:10%:{vols} --days-ahead 0:9:{days}"


def measure_numpy(rows: list[list[float]], rounds: int) -> None:
    """NumPy gets a twenty-fifth of the scenarios, and its book in memory."""
    numpy = importlib.import_module("numpy")
    peer = importlib.import_module("peers.risk_with_numpy")
    book = dict(zip(["sign", *NAMES[1:]], numpy.array(rows).T.copy(), strict=True))
    shocks = numpy.linspace(-0.2, 0.2, 50), numpy.array([-0.05, 0, 0.05, 0.1]), numpy.array([0, 9])
    cost(f"clproof risk large.csv -q -o few.csv {grid(50, 4, 2)}")
    ours = [float(row["value"]) for row in csv.DictReader(Path("few.csv").read_text().splitlines())]
    numpy.testing.assert_allclose(peer.totals(book, *shocks).ravel(), ours, rtol=1e-11)
    times = interleave(
        rounds,
        {
            "numpy": lambda: 25 * seconds_of(partial(peer.totals, book, *shocks)),
            "ours": lambda: cost(f"clproof risk large.csv -q {grid(50, 20, 10)}").seconds,
        },
    )
    show("NumPy and SciPy, scaled to 10,000 scenarios", typical(times, "numpy"), "s")
    show("NumPy and SciPy : risk", ratio(times, "numpy", "ours"), "x", least=20)


def measure_american(rows: list[list[float]], rounds: int) -> None:
    """By the library's calls, with their transfers. `price` gets 27 of the scenarios."""
    write_book("american.csv", rows)
    shocks = itertools.product([0.85, 1, 1.15], [-0.03, 0.025, 0.08], [0, 4 / 365, 9 / 365])
    write_book(
        "shocked.csv",
        [
            [sign, spot * factor, strike, time - years, rate, dividend, vol + shock, quantity]
            for factor, shock, years in shocks
            for sign, spot, strike, time, rate, dividend, vol, quantity in rows
        ],
    )

    def seconds(words: str) -> float:
        timing = report(f"clproof {words} --style american -t -i 3 -o out.csv")["timing"]
        Path("out.csv").unlink()
        return float(timing["host_to_host_seconds"])

    for shape in (25, 8, 5), (10, 10, 10):
        times = interleave(
            rounds,
            {
                "anew": lambda: seconds("price shocked.csv") * 1000 / 27,
                "shared": partial(seconds, f"risk american.csv {grid(*shape)}"),
            },
        )
        name = f"10,000 American positions under {' x '.join(map(str, shape))}"
        show(name, typical(times, "shared"), "s")
        show("  as a share of pricing each anew", ratio(times, "shared", "anew"), most=0.2)


def measure(rounds: int) -> None:
    is_gpu = default_device()["type"] == "gpu"
    # A child's peak memory starts at its parent's, so the book is written in parts.
    write_book("part.csv", part := positions(100_000))
    header, _, lines = Path("part.csv").read_text().partition("\n")
    with open("large.csv", "w") as large:
        large.writelines([header + "\n", *[lines] * 10])
    for shape in (50, 4, 2), (50, 20, 10), *([(500, 20, 10)] if is_gpu else []):
        runs = [
            cost(f"clproof risk large.csv {grid(*shape)} -o out.csv") for _ in range(rounds + 1)
        ]
        name = f"a million positions under {math.prod(shape):,} scenarios"
        target = 1.5 if is_gpu and math.prod(shape) == 10_000 else None
        show(name, sorted(run.seconds for run in runs[1:])[rounds // 2], "s", most=target)
        show("  peak memory", runs[-1].peak_bytes / MIB, "MiB")
    measure_american(part[:10_000], rounds)
    if not is_gpu:
        measure_numpy(part * 10, rounds)
