"""`clproof check` as a whole process, with the driver's own cache cold and warm."""

import os
import tempfile
from pathlib import Path
from unittest import mock

from harness import MIB, cost, default_device, show

CHECK = f"clproof check -q --expect {Path(__file__).parents[1]}/examples/known-failures.txt"


def measure(_rounds: int) -> None:
    for name, pattern in {"half loads": "half/vload*", "half": "half/*", "everything": "*"}.items():
        cache = tempfile.mkdtemp(dir=Path.cwd())
        with mock.patch.dict(os.environ, POCL_CACHE_DIR=cache, CUDA_CACHE_PATH=cache):
            for state in ("cold", "warm"):
                show(f"{name}, {state}", cost(f"{CHECK} {pattern}").seconds, "s")
    longest = 5 if default_device()["type"] == "gpu" else 30
    for mode in ("rte", "rtz", "rtp", "rtn"):
        sweep = cost(f"{CHECK} --exhaustive half/*_{mode}/*exhaustive")
        show(f"all floats, {mode}", sweep.seconds, "s", most=longest)
        show("its memory", sweep.peak_bytes / MIB, "MiB", most=1024)
