"""`price` and `implied-vol` as whole processes, on plain books and on option chains."""

import math
import random
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import NormalDist, median

from harness import MIB, cost, default_device, fresh_seconds, interleave, ratio, show, typical

HEADER = "type,spot,strike,time,rate,dividend,vol\n"
RANGES = [(10, 100), (10, 100), (0.1, 10), (0.01, 0.05), (0, 0.03), (0.05, 0.6)]
DECIMALS = {"short": [2, 1, 3, 4, 4, 4], "long": [30] * 6}
POLARS = Path(__file__).parent / "peers" / "price_with_polars.py"


def random_rows(count: int, decimals: list[int]) -> str:
    draw = random.Random(1)

    def row() -> str:
        numbers = (round(draw.uniform(*r), d) for r, d in zip(RANGES, decimals, strict=True))
        return ",".join([draw.choice(["call", "put"]), *map(repr, numbers)]) + "\n"

    return "".join(row() for _ in range(count))


def cat_of(millions: int) -> list[str]:
    return ["cat", "header.csv", *["rows.csv"] * (10 * millions)]


def write_book(millions: int, numbers: str) -> None:
    Path("header.csv").write_text(HEADER)
    Path("rows.csv").write_text(random_rows(100_000, DECIMALS[numbers]))
    with open("large.csv", "wb") as large:
        subprocess.run(cat_of(millions), stdout=large, check=True)


def write_chains(count: int) -> None:
    """European chains of 1,000 rows each, at a vol of 20%, a rate of 0 and a forward of 101."""
    chance, rows = NormalDist().cdf, []
    for days in range(30, 330, 30):
        spread = 0.2 * math.sqrt(days / 365)
        for strike in (88 + step / 2 for step in range(50)):
            d1 = math.log(101 / strike) / spread + spread / 2
            call = 101 * chance(d1) - strike * chance(d1 - spread)
            for kind, price in ("C", call), ("P", call - 101 + strike):
                rows.append(f",100,{days},{kind},{strike},{price - 0.01:.2f},{price + 0.01:.2f}\n")
    with open("chains.csv", "w") as file:
        file.write("underlying_symbol,spot,days,type,strike,bid,ask\n")
        for chain in range(count):
            file.writelines(f"T{chain}{row}" for row in rows)


def measure_chains() -> None:
    for millions in (1, 10):
        write_chains(1000 * millions)
        solved = cost("clproof implied-vol chains.csv --rate 0 -q -o /dev/null")
        show(f"{millions} million rows of chains", solved.seconds, "s")
        show("its memory", solved.peak_bytes / MIB, "MiB")


def measure(rounds: int) -> None:
    Path("small.csv").write_text(HEADER + random_rows(100, DECIMALS["long"]))
    gpu = default_device()["type"] == "gpu"
    small = [cost("clproof price small.csv").seconds for _ in range(4 * rounds + 1)][1:]
    show("100 rows", median(small), "s", most=None if gpu else 0.15)

    millions = 20 if gpu else 10
    calls = {"clproof": partial(fresh_seconds, "clproof price large.csv -q", "priced.csv")}
    if not gpu:
        peer = f"{sys.executable} {POLARS} large.csv"
        calls["polars"] = partial(fresh_seconds, peer, "priced.csv")
    for numbers in DECIMALS:
        write_book(millions, numbers)
        times = interleave(rounds, calls)
        name = f"{millions} million rows of {numbers} numbers, file to file"
        show(name, typical(times, "clproof"), "s", most=2 if gpu else None)
        if not gpu:
            show("over Polars with NumPy", ratio(times, "clproof", "polars"), "x", most=0.5)

    for size in (millions, 10 * millions):
        with subprocess.Popen(cat_of(size), stdout=subprocess.PIPE) as cat:
            piped = cost("clproof price - -q", cat.stdout)
        show(f"{size} million, piped", piped.seconds, "s")
        show("its memory", piped.peak_bytes / MIB, "MiB", most=None if gpu else 400)
    measure_chains()
