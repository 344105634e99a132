"""What the sanitizer costs, beside compute-sanitizer on a GPU and Oclgrind on a CPU."""

import shutil
from functools import partial
from pathlib import Path

from harness import MIB, cost, default_device, interleave, output, ratio, report, show, typical

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "bench/peers/sanitized.cl"
EXAMPLE = ROOT / "examples/kernels/gemm.toml"
# Each kernel's width on a GPU, on a CPU, and under Oclgrind.
WIDTHS = {"gemm": (2048, 512, 128), "stencil": (8192, 4096, 512), "reduction": (8192, 4096, 512)}
# racecheck would take minutes at the full width.
CUDA_TOOLS = {"memcheck": 1, "initcheck": 1, "racecheck": 4}


def launch(kernel: str, n: int) -> tuple[list[int], list[int], dict[str, int]]:
    """Its global and local sizes, and the length of each buffer."""
    if kernel == "reduction":
        return [n * n], [256], {"a": n * n, "c": n * n // 256}
    return [n, n], [16, 16], dict.fromkeys("abc" if kernel == "gemm" else "ac", n * n)


def kernel_file(kernel: str, n: int) -> str:
    whole, group, lengths = launch(kernel, n)
    expected = {"gemm": n, "stencil": 1, "reduction": 256}[kernel]
    lines = ["version = 1", f'source = "{SOURCE}"', f'kernel = "{kernel}"']
    lines += [f"global = {whole}", f"local = {group}", "[arguments]", f"n = {n}"]
    for name, length in lengths.items():
        values = f"expect = {expected}" if name == "c" else "fill = 1"
        lines.append(f"{name} = {{ size = {length}, {values} }}")
    Path("k.toml").write_text("\n".join(lines))
    return "k.toml"


def plain_seconds(file: str) -> float:
    return float(report(f"clproof bench {file}")["benchmarks"][-1]["seconds"])


def checked_seconds(file: str) -> float:
    return float(report(f"clproof check --strict {file}")["cases"][0]["sanitizer_seconds"])


def beside_oclgrind(kernel: str, n: int) -> None:
    whole, group, lengths = launch(kernel, n)
    lines = [str(SOURCE), kernel]
    lines += [" ".join(map(str, [*size, 1, 1][:3])) for size in (whole, group)]
    lines += [f"<size=4 fill={n}>", *(f"<size={4 * each} fill=1>" for each in lengths.values())]
    Path("k.sim").write_text("\n".join(lines) + "\n")
    seconds = cost("oclgrind-kernel --data-races --uninitialized k.sim").seconds
    show(f"{kernel}, Oclgrind : plain", seconds / plain_seconds(kernel_file(kernel, n)), "x")


def beside_compute_sanitizer(kernel: str, n: int) -> None:
    for tool, divisor in CUDA_TOOLS.items():
        twin = f"clproof-cuda-twins {kernel} {n // divisor}"
        said = output(f"compute-sanitizer --tool {tool} {twin}").splitlines()
        [seconds] = [float(line) for line in said if not line.startswith("=")]
        show(f"{kernel}, {tool} : plain CUDA", seconds / float(output(twin)), "x")


def measure_memory(n: int) -> None:
    """On a CPU the device's memory is the worker's. A process's peak counts its children's."""
    peaks = [
        cost(f"clproof check -q {flag} {kernel_file('stencil', n)}").peak_bytes
        for flag in ("--no-sanitize", "--strict")
    ]
    show("stencil, buffers", 8 * n * n / MIB, "MiB")
    show("stencil, peak memory of check --no-sanitize", peaks[0] / MIB, "MiB")
    show("stencil, peak memory of check", peaks[1] / MIB, "MiB")


def measure(count: int) -> None:
    device = default_device()
    gpu = device["type"] == "gpu"
    print(f"  on {device['name']}, driver {device['driver_version']}")
    for kernel, (on_gpu, on_cpu, simulated) in WIDTHS.items():
        file = kernel_file(kernel, on_gpu if gpu else on_cpu)
        calls = {"plain": partial(plain_seconds, file), "checked": partial(checked_seconds, file)}
        rounds = interleave(count, calls)
        show(f"{kernel}, plain", 1e3 * typical(rounds, "plain"), "ms")
        show(f"{kernel} : plain", ratio(rounds, "checked", "plain"), "x", most=8 if gpu else 12)
        if gpu and shutil.which("clproof-cuda-twins"):
            beside_compute_sanitizer(kernel, on_gpu)
        if not gpu and shutil.which("oclgrind-kernel"):
            beside_oclgrind(kernel, simulated)

    def check_seconds(flag: str) -> float:
        return cost(f"clproof check -q {flag} {EXAMPLE}").seconds

    flags = {"plain": "--no-sanitize", "checked": "--strict"}
    rounds = interleave(count, {name: partial(check_seconds, flags[name]) for name in flags})
    added = typical(rounds, "checked") - typical(rounds, "plain")
    show("check of the GEMM example, with --no-sanitize", typical(rounds, "plain"), "s")
    show("check of the GEMM example, added by the sanitizer", added, "s", most=1)
    if not gpu:
        measure_memory(WIDTHS["stencil"][1])
