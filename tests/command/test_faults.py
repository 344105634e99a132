"""A wrong device never passes for a right one."""

from pathlib import Path

import pytest
from support import BOOK, DATA, faults, refusal, run

PICTURE = "mandelbrot -x -0.76 -y 0.12 -xs 0.11 -W 200 -H 90 -o out"


@pytest.mark.parametrize(
    ("words", "find", "replace"),
    [
        # A normal distribution that is off by far less than the usual five-term one.
        (["price -x 999 -o out"], "0.7104674071157814", "0.7104674071257814"),
        (["price --greeks -o out", BOOK], "0.3989422804014327", "0.3989423"),
        (
            ["implied-vol --column quote=true_price -o out", DATA / "prices.csv"],
            "LAST_STEP 3e-4",
            "LAST_STEP 0.3",
        ),
        # A compiler that contracts multiply-adds.
        ([PICTURE, "--no-fma"], "((a) * (b) + (c))", "fma(a, b, c)"),
        ([PICTURE], "rgb[1] = packed >> 8;", "rgb[1] = (packed >> 8) ^ (pixel == 0 ? 4 : 0);"),
        (
            [PICTURE, "-y 1 -x 0 -xs 1e-40"],
            "r->count += best_length;",
            "r->count += best_length + 1;",
        ),
        (
            [PICTURE, "-y 1 -x 0 -xs 1e-30 --antialias 2"],
            "rgb[0] = encoding[level.x];",
            "rgb[0] = 9;",
        ),
    ],
    ids=["price", "greeks", "vol", "count", "colour", "deep", "deep colour"],
)
def test_verify_fails_and_writes_nothing(words, find, replace):
    assert (
        "Failed"
        in run(*words, "-e --no-cache", env=faults(find=find, replace=replace), code=1).stdout
    )
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("words", "find", "replace"),
    [
        ("check */antialias", "rgb[0] = encoding[level.x];", "rgb[0] = 9;"),
        ("check */deep-boundary", "all = saved[item];", "all = saved[item]; all.count += 1;"),
        ("check */deep-boundary", "growth.exponent < -160", "growth.exponent < 0"),
        ("bench */inside/float --scale 0.01 --no-cache", "return next;", "return z;"),
    ],
)
def test_a_wrong_workload_is_caught(words, find, replace):
    assert "should be" in run(words, env=faults(find=find, replace=replace), code=1).stdout


@pytest.mark.parametrize("words", ["price -o out", PICTURE])
@pytest.mark.parametrize(
    ("launch", "cause"), [("fail", "CL_OUT_OF_RESOURCES"), ("crash", "crashed")]
)
def test_a_failed_launch_ends_the_command(words, launch, cause):
    assert cause in refusal(words, env=faults(launch=launch), code=1)


@pytest.mark.parametrize("words", ["price -x 99", PICTURE])
def test_a_launch_that_does_nothing_fails_verification(words):
    assert "Failed" in run(words, "-e", env=faults(launch="drop"), code=1).stdout
