"""A little of each kind of job, so that ASan and UBSan watch the worker processes too."""

import pytest
from support import ROOT, report

SUM = ROOT / "examples/kernels/sum.toml"
CASES = (
    "half/vload_half2/global math/sqrt/float/1 generated/calls/2 program/struct/* "
    "workload/pricing/price workload/mandelbrot/double"
)


@pytest.mark.parametrize(
    "words",
    [
        ["check", CASES, SUM],
        ["bench launch/* half/* --scale 0.002"],
        ["tune pricing/price --scale 0.001 --dry-run --evaluations 2"],
        ["tune --evaluations 3", SUM],
        ["soak --duration 1 --memory 1M"],
    ],
    ids=["check", "bench", "tune-workload", "tune-kernel", "soak"],
)
def test_a_job_passes(words):
    assert report(*words)["passed"]
