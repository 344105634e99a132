"""The sanitizer on clproof's own kernels, with the launches that small commands really make."""

import itertools
import re
import subprocess
from pathlib import Path

import pytest
from planting import SLOW
from support import BOOK, DATA, PROGRAM, ROOT, TYPE, UNIFIED_MEMORY, faults, run, write

# The suites' kernels test a driver's limits, and test_oclgrind.py checks them.
FILES = {
    path.stem: path.read_text()
    for path in (ROOT / "src").rglob("*.cl")
    if not {"suites", "sanitizer"} & set(path.relative_to(ROOT).parts)
}
KERNELS = {
    f"{stem}/{name}"
    for stem, text in FILES.items()
    for name in re.findall(r"\bkernel\s+void\s+(\w+)", text)
}

VALLEY = "mandelbrot -x -0.75 -y 0.1 -xs 0.1 -W 21 -H 9 --max-iterations 600 -o a.png"
DEEP = "mandelbrot -y 1 -xs 1e-320 -W 7 -H 3 --max-iterations 1000 -o a.png"
SOLVE = "implied-vol --column quote=true_price -o out.csv"
# Each command, and the kernels that it is there for. Each of those costs a build.
COMMANDS = {
    "greeks": ("price --greeks -o out.csv book.csv", "price/price"),
    "vols": (f"{SOLVE} prices.csv", "implied_vol/implied_vol"),
    "american": ("price --greeks -o out.csv american.csv", "price/price"),
    "american-vols": (f"{SOLVE} american.csv", "implied_vol/implied_vol"),
    "float": (f"{VALLEY} --antialias 2", "direct/iterate colour/colour"),
    "deep": (DEEP, "deep/iterate colour/total"),
    "soak": (
        "soak --duration 0.01 --memory 1M",
        "chains/KERNEL local/soak_local patterns/soak_write patterns/soak_compare",
    ),
    "peaks": (
        "bench memory/* arithmetic/fp32 half/* --scale 0.0001",
        "memory/read memory/copy arithmetic/chains half/widen half/narrow",
    ),
}
VARIANTS = {
    "prices": ("price -x 37", "price/price"),
    "double": (f"{VALLEY} --double --no-fma", "direct/iterate"),
    "shaded": (f"{VALLEY} --shading both", "direct/iterate colour/colour"),
    "deep-floats": (f"{DEEP} --precision deep-float --shading both", "deep/iterate"),
}
DEVICES = {"cpu": {}, "gpu": {TYPE: 4, UNIFIED_MEMORY: 0}}
# These compile in much less time at a GPU's widths.
ON_GPU = {"greeks", "vols", "float"}
RUNS = (
    list(itertools.product(COMMANDS | VARIANTS, DEVICES))
    if SLOW
    else [(row, "gpu" if row in ON_GPU else "cpu") for row in COMMANDS]
)


def source_of(launch):
    return (launch / "kernel.cl").read_text()


def launches_of(kernel):
    """The recorded launches of FILE/NAME. A macro may give the name."""
    stem, name = kernel.split("/")
    found = []
    for launch in sorted(Path("launches").iterdir()):
        launched, source = launch.name.split("-")[0], source_of(launch)
        if FILES[stem] in source and (launched == name or f"#define {name} {launched}\n" in source):
            found.append(launch)
    assert found, f"{kernel} was not launched"
    # Further launches of one program cost little, but further programs do not.
    return [each for each in found if SLOW or source_of(each) == min(map(source_of, found))]


def record(words, device=None):
    write("book.csv", BOOK.read_text())
    for name, lines in {"prices.csv": 40, "american.csv": 4}.items():
        write(name, "".join((DATA / name).read_text().splitlines(True)[:lines]))
    run(words, "--no-cache", env=faults(device, record="launches"))


def sanitize(launch):
    words = [PROGRAM.with_name("sanitize_launch"), PROGRAM, launch]
    result = subprocess.run(words, capture_output=True, text=True, timeout=600)
    return result.returncode, result.stdout


@pytest.mark.parametrize(("row", "device"), RUNS)
def test_kernels_are_sanitized_with_no_finding(row, device):
    words, kernels = (COMMANDS | VARIANTS)[row]
    record(words, DEVICES[device])
    for kernel in kernels.split():
        for launch in launches_of(kernel):
            assert sanitize(launch) == (0, ""), kernel


def test_no_kernel_is_left_out():
    assert {kernel for _, kernels in COMMANDS.values() for kernel in kernels.split()} == KERNELS


def test_a_read_past_the_end_is_found():
    record("bench half/load --scale 0.0001")
    [launch] = launches_of("half/widen")
    write(launch / "kernel.cl", source_of(launch).replace("(work_item(), h", "(work_item() + 1, h"))
    code, findings = sanitize(launch)
    assert code == 1
    assert "out-of-bounds" in findings
    assert "work_item() + 1, halves" in findings
