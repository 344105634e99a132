"""Kernels on a second implementation that finds races and bad accesses.

These are the ones that test_sanitized.py leaves out: the suites', and variants that are slow to
sanitize. Oclgrind takes a GPU's widths.
"""

import shutil
from pathlib import Path

import pytest
from planting import SLOW
from support import DATA, cases, run, write

pytestmark = pytest.mark.skipif(not shutil.which("oclgrind"), reason="Debian 13 has no Oclgrind")

OCLGRIND = ["oclgrind", "--data-races", "--log", "oclgrind.log"]
VALLEY = "mandelbrot -x -0.75 -y 0.1 -xs 0.1 -W 21 -H 9 --max-iterations 600 -t"


@pytest.mark.parametrize(
    "words",
    [
        ["implied-vol --column quote=true_price --greeks -o out.csv american.csv"],
        [VALLEY, "--double --antialias 2 --palette ocean -W 5 -H 3"],
        [VALLEY, "--shading both -W 5 -H 3 --exr a.exr"],
        ["mandelbrot -y 1 -xs 1e-320 -W 3 -H 2 --precision deep-float --shading both"],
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
        "american",
        "double",
        "shaded",
        "deep floats",
        "check",
        "built-ins",
    ],
)
def test_kernels_are_clean(words):
    write("american.csv", "".join((DATA / "american.csv").read_text().splitlines(True)[:4]))
    flags = "" if words[0].startswith("check") else "-e --no-cache"
    output = run(*words, flags, under=OCLGRIND).stdout
    assert "Oclgrind" in output
    assert "Passed!" in output
    assert Path("oclgrind.log").read_text() == ""


def test_generated_kernels_agree_with_the_interpreter_and_are_clean():
    # Oclgrind then sees every access. It also misreads some of what its own optimiser makes.
    strictly = [*OCLGRIND, "--uniform-writes", "--build-options", "-cl-opt-disable"]
    chosen = "generated/*" if SLOW else "generated/*/[1-6]"
    # It lacks the first two, and gets wrong the pointers in a constant's initialiser.
    excluded = [f"--exclude */{family}/*" for family in ("halves", "sub-groups", "tables")]
    found = cases(chosen, "--timeout 200", *excluded, under=strictly)
    assert len(found) > 70
    assert {case["status"] for case in found.values()} == {"pass"}
    assert Path("oclgrind.log").read_text() == ""
