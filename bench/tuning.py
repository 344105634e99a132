"""Tuning examples/kernels/gemm.cl beside Kernel Tuner: whole processes, with every cache cold.

Both are given NumPy's product, and verify every candidate against it.
"""

import functools
import json
import os
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import NDArray

from harness import cost, default_device, interleave, ratio, report, show

KERNELS = Path(__file__).parents[1] / "examples" / "kernels"
EXAMPLE = tomllib.loads((KERNELS / "gemm.toml").read_text())
RELATIVE = 1e-5
CACHES = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"]


def write_problem(n: int) -> None:
    a, b = np.random.default_rng(1).random((2, n, n), np.float32)
    for name, values in {"a": a, "b": b, "c": a.astype(np.float64) @ b}.items():
        np.save(f"{name}.npy", values)
    keys = {key: EXAMPLE[key] for key in ["version", "kernel", "global", "local", "constraints"]}
    keys["source"] = str(KERNELS / "gemm.cl")
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    lines += ["[arguments]", f"n = {n}", 'a.file = "a.npy"', 'b.file = "b.npy"']
    lines += [f'c = {{ expect = "c.npy", relative = {RELATIVE} }}', "[parameters]"]
    lines += [f"{name} = {values}" for name, values in EXAMPLE["parameters"].items()]
    Path("gemm.toml").write_text("\n".join(lines))


def peer_numbers(name: str) -> tuple[int, int]:
    """PyOpenCL's wheel has its own loader, which may number the platforms in another order."""
    import pyopencl

    for platform, found in enumerate(pyopencl.get_platforms()):
        for device, each in enumerate(found.get_devices()):
            if each.name.strip() == name:
                return platform, device
    raise SystemExit(f"PyOpenCL does not see {name}")


def run_peer() -> None:
    import kernel_tuner

    platform, device = peer_numbers(Path("device.txt").read_text())
    a, b, c = (np.load(f"{name}.npy") for name in "abc")
    answer: list[NDArray[Any] | None] = [None, None, None, c.astype(np.float32)]
    results, _ = kernel_tuner.tune_kernel(
        "gemm",
        (KERNELS / "gemm.cl").read_text(),
        a.shape,
        [np.int32(len(a)), a, b, np.zeros_like(a)],
        EXAMPLE["parameters"],
        block_size_names=["GROUP_X", "GROUP_Y"],
        grid_div_x=["GROUP_X", "WORK_X"],
        grid_div_y=["GROUP_Y", "WORK_Y"],
        restrictions=EXAMPLE["constraints"],
        answer=answer,  # It allows a relative error of 1e-5.
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    timed = [each for each in results if isinstance(each.get("time"), float)]
    best = min(timed, key=lambda each: each["time"])
    winner = {name: int(best[name]) for name in EXAMPLE["parameters"]}
    Path("peer.json").write_text(json.dumps({"best": winner, "verified": len(timed)}))


def cold(command: str) -> float:
    with mock.patch.dict(os.environ, dict.fromkeys(CACHES, tempfile.mkdtemp(dir=Path.cwd()))):
        return cost(command, output="last.json").seconds


def tune(flags: str = "") -> tuple[float, Any]:
    seconds = cold(f"clproof tune --no-sanitize gemm.toml -q --json {flags}")
    return seconds, json.loads(Path("last.json").read_text())


def kernel_seconds(winner: str) -> float:
    return float(report(f"clproof bench gemm.toml --set {winner}")["benchmarks"][0]["seconds"])


def measure(rounds: int) -> None:
    device = default_device()
    gpu = device["type"] == "gpu"
    write_problem(2048 if gpu else 512)
    seconds, whole = tune()
    verified = sum(each["status"] == "pass" for each in whole["candidates"])
    show("candidates that clproof verified", verified, least=200)
    show("its time", seconds, "s")
    fifth = len(whole["candidates"]) // 5
    budgeted_seconds, budgeted = tune(f"--evaluations {fifth}")
    show(f"with {fifth} evaluations", budgeted_seconds, "s")

    Path("device.txt").write_text(device["name"])
    peer_seconds = cold(f"{sys.executable} {__file__}")
    peer = json.loads(Path("peer.json").read_text())
    show("candidates that Kernel Tuner verified", peer["verified"], least=200)
    show("its time", peer_seconds, "s")
    show("clproof's time over Kernel Tuner's", seconds / peer_seconds, most=0.25 if gpu else 0.6)

    ours, theirs, quick = (
        ",".join(f"{name}={value}" for name, value in found["best"].items())
        for found in (whole, peer, budgeted)
    )
    print(f"  Winners: {ours}; Kernel Tuner's {theirs}; with a fifth {quick}")
    calls = {each: functools.partial(kernel_seconds, each) for each in (ours, theirs, quick)}
    times = interleave(rounds, calls)
    show("our winner's run time over Kernel Tuner's", ratio(times, ours, theirs), most=1.03)
    behind = max(ratio(times, quick, best) for best in (ours, theirs))
    show("with a fifth of the evaluations, over the best", behind, most=1.05)


if __name__ == "__main__":
    run_peer()
