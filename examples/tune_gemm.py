"""Tunes a matrix product against NumPy's, and shows the fastest candidates."""

from pathlib import Path

import numpy as np
import pandas as pd

import clproof

n = 256
a, b = np.random.default_rng(1).random((2, n, n), np.float32)
gemm = clproof.Kernel(
    Path(__file__).parent / "kernels" / "gemm.cl",
    "gemm",
    global_size=["n / WORK_X", "n / WORK_Y"],
    local_size=["GROUP_X", "GROUP_Y"],
    arguments={"n": n, "a": a, "b": b},
    reference=lambda a, b: {"c": a.astype(np.float64) @ b},
    relative=1e-5,
    parameters={"GROUP_X": [8], "GROUP_Y": [8], "WORK_X": [1, 4], "WORK_Y": [1, 4], "DEPTH": [16]},
)
tuning = gemm.tune()
print(pd.DataFrame(tuning.candidates).sort_values("seconds").to_string(index=False))
print("Best:", tuning.best)
