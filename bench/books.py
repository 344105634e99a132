"""`clproof price` as a whole process, on books whose numbers have all their digits."""

import random
import subprocess
from pathlib import Path
from statistics import median

from harness import MIB, cost, show

HEADER = "type,spot,strike,time,rate,dividend,vol\n"
RANGES = [(10, 100), (10, 100), (0.1, 10), (0.01, 0.05), (0, 0.03), (0.05, 0.6)]


def random_rows(count: int) -> str:
    draw = random.Random(1)
    return "".join(
        ",".join([draw.choice(["call", "put"]), *(repr(draw.uniform(*r)) for r in RANGES)]) + "\n"
        for _ in range(count)
    )


def measure(rounds: int) -> None:
    Path("small.csv").write_text(HEADER + random_rows(100))
    small = [cost("clproof price small.csv").seconds for _ in range(4 * rounds + 1)][1:]
    show("100 rows, warm", median(small), "s", most=0.15)

    Path("header.csv").write_text(HEADER)
    Path("rows.csv").write_text(random_rows(100_000))
    with open("large.csv", "wb") as large:
        subprocess.run(["cat", "header.csv", *["rows.csv"] * 100], stdout=large, check=True)
    costs = [cost("clproof price large.csv -q -o priced.csv") for _ in range(rounds)]
    show("10 million rows, file to file", 10 / median(c.seconds for c in costs), "M rows/s", 1.5)
    show("its memory", max(c.peak_bytes for c in costs) / MIB, "MiB", most=400)

    with subprocess.Popen(
        ["cat", "header.csv", *["rows.csv"] * 1000], stdout=subprocess.PIPE
    ) as cat:
        piped = cost("clproof price - -q", cat.stdout)
    show("100 million rows, piped", 100 / piped.seconds, "M rows/s")
    show("its memory", piped.peak_bytes / MIB, "MiB", most=400)
