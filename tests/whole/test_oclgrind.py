"""Every kernel, on a second implementation that finds races and bad accesses."""

import shutil
from pathlib import Path

import pytest
from support import BOOK, DATA, cases, run, write

pytestmark = pytest.mark.skipif(not shutil.which("oclgrind"), reason="Debian 13 has no Oclgrind")

OCLGRIND = ["oclgrind", "--data-races", "--log", "oclgrind.log"]
VALLEY = "mandelbrot -x -0.75 -y 0.1 -xs 0.1 -W 21 -H 9 --max-iterations 600 -t"


@pytest.mark.parametrize(
    "words",
    [
        ["price -x 37"],
        ["price --greeks -o out.csv", BOOK],
        ["implied-vol --column quote=true_price -o out.csv quotes.csv"],
        ["implied-vol --column quote=true_price --greeks -o out.csv american.csv"],
        [VALLEY, "--no-fma"],
        [VALLEY, "--double --antialias 2 --palette ocean -W 5 -H 3"],
        ["mandelbrot -y 1 -xs 1e-320 -W 7 -H 3 --max-iterations 1000"],
        [VALLEY, "--shading both -W 5 -H 3 --exr a.exr"],
        ["mandelbrot -y 1 -xs 1e-320 -W 3 -H 2 --precision deep-float --shading both"],
        ["soak --duration 0.01 --memory 1M --timeout 600"],
        [
            "check --timeout 200 */tiny program/[bw]* "
            "half/vstore_half3_rtp/*/shifted half/vload_half3/private"
        ],
        [
            "check --timeout 2000 math/modf/float/3/local vector/vstore3/char/local "
            "vector/vload2/short/private atomic/atomic_max/int/local collective/barrier/* "
            "collective/async_work_group_strided_copy/short/3"
        ],
    ],
    ids=[
        "samples",
        "greeks",
        "vols",
        "american",
        "float",
        "double",
        "deep",
        "shaded",
        "deep floats",
        "soak",
        "check",
        "built-ins",
    ],
)
def test_kernels_are_clean(words):
    write("quotes.csv", "".join((DATA / "prices.csv").read_text().splitlines(True)[:40]))
    write("american.csv", "".join((DATA / "american.csv").read_text().splitlines(True)[:4]))
    flags = {"check": "", "soak": "--no-cache"}.get(words[0].split()[0], "-e --no-cache")
    output = run(*words, flags, under=OCLGRIND).stdout
    assert "Oclgrind" in output
    assert "Passed!" in output
    assert Path("oclgrind.log").read_text() == ""


def test_generated_kernels_agree_with_the_interpreter_and_are_clean():
    # Oclgrind then sees every access. It also misreads some of what its own optimiser makes.
    strictly = [*OCLGRIND, "--uniform-writes", "--build-options", "-cl-opt-disable"]
    found = cases("generated/* --timeout 200", under=strictly)
    assert len(found) > 200
    assert {case["status"] for case in found.values()} == {"pass"}
    assert Path("oclgrind.log").read_text() == ""
