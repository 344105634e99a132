"""`clproof check` as a whole process, with the driver's own cache cold and warm."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

from harness import MIB, cost, default_device, report, show

CHECK = f"clproof check -q --expect {Path(__file__).parents[1]}/examples/known-failures.txt"


# With the most seconds that two cores may take, cold.
RUNS = {
    "half/vload*": None,
    "half/*": None,
    "math/*": None,
    "convert/*": None,
    "generated/*": 90,
    "api/* image/*": None,
    "printf/* language/*": None,
    "--quick": 45,
    "*": 600,
}


def measure_reducing() -> None:
    """The first few default kernels that this driver gets wrong, each by itself."""
    faults = report(f"{CHECK} generated/*")["faults"]
    seconds, lines = [], []
    for fault in faults[:5]:
        start = time.perf_counter()
        [reduced] = report(f"{CHECK} --reproducers reduced {fault['cases'][0]}")["faults"]
        seconds.append(time.perf_counter() - start)
        lines.append(reduced["kernel_lines"])
    if faults:
        show("reducing a generated kernel, median", median(seconds), "s", most=30)
        show("the longest that is left", max(lines), "lines", most=30)


def measure(_rounds: int) -> None:
    measure_reducing()

    for words, most in RUNS.items():
        cache = tempfile.mkdtemp(dir=Path.cwd())
        with mock.patch.dict(os.environ, POCL_CACHE_DIR=cache, CUDA_CACHE_PATH=cache):
            cold = cost(f"{CHECK} {words}")
            show(f"check {words}, cold", cold.seconds, "s", most=most)
            show("its largest process", cold.peak_bytes / MIB, "MiB", most=1024)
            show("warm", cost(f"{CHECK} {words}").seconds, "s")
    if default_device()["type"] == "gpu":
        show(
            "sin of all floats",
            cost(f"{CHECK} --exhaustive math/sin/float/1").seconds,
            "s",
            most=15,
        )
    longest = 5 if default_device()["type"] == "gpu" else 30
    for mode in ("rte", "rtz", "rtp", "rtn"):
        sweep = cost(f"{CHECK} --exhaustive half/*_{mode}/*exhaustive")
        show(f"all floats, {mode}", sweep.seconds, "s", most=longest)
        show("its memory", sweep.peak_bytes / MIB, "MiB", most=1024)
