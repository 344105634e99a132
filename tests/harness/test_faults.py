"""A wrong device never passes for a right one."""

from pathlib import Path

import numpy as np
import pytest
from support import BOOK, DATA, TYPE, counts, faults, own_cache, refusal, report, run

PICTURE = "mandelbrot -x -0.76 -y 0.12 -xs 0.11 -W 200 -H 90 -o out"
# A GPU's kernels are scalar, so they compile quickly, and have no scalar workaround to try.
GPU = {TYPE: 4}
# Refusing the option spares a second compilation of the same fault.
NO_LAST_WORKAROUND = {"option": "-cl-opt-disable"}


@pytest.mark.parametrize(
    ("words", "find", "replace"),
    [
        # A normal distribution that is off by far less than the usual five-term one.
        (["price -x 999 -o out"], "0.7104674071157814", "0.7104674071257814"),
        (["price --greeks -o out", BOOK], "0.3989422804014327", "0.3989423"),
        (
            ["implied-vol --column quote=true_price -o out", DATA / "prices.csv"],
            "STEP_TOLERANCE 3e-4",
            "STEP_TOLERANCE 0.3",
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
def test_a_wrong_program_fails_its_self_test_and_nothing_is_written(words, find, replace):
    env = faults(GPU, find=find, replace=replace, **NO_LAST_WORKAROUND)
    assert "fails its self-test" in run(*words, "--no-cache", env=env, code=1).stderr
    assert "Failed" in run(*words, "-e --no-cache", env=env, code=1).stdout
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("words", "find", "replace"),
    [
        ("price -x 999 -o out", "sqrt(m.time)", "sqrt(m.time) * (total == 999 ? 1.000001 : 1)"),
        (PICTURE, "rgb[1] = packed >> 8;", "rgb[1] = (packed >> 8) ^ (pixel == 9999 ? 4 : 0);"),
        (
            PICTURE,
            "(uints)(max_iterations) : count;",
            "(uints)(max_iterations) : count + (width == 200);",
        ),
        (PICTURE + " -y 1 -x 0 -xs 1e-40", "all.count = 0;", "all.count = width == 200;"),
    ],
    ids=["price", "colour", "count", "deep"],
)
def test_verify_catches_what_the_self_test_cannot(words, find, replace):
    env = faults({} if "uints" in find else GPU, find=find, replace=replace)
    output = run(words, "-e --no-cache", env=env, code=1).stdout
    assert "Failed" in output
    assert "self-test" not in output
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("orders", "workaround"),
    [
        ({"replace": ".steps) + done + (WIDTH > 1)"}, "without vectors"),
        ({"replace": ".steps) + done + 1", "optimised": "yes"}, "with -cl-opt-disable"),
    ],
)
def test_a_workaround_gives_the_right_picture_and_is_cached_with_it(orders, workaround):
    view = "-x -0.76 -y 0.12 -xs 0.11 -W 90 -H 31"
    right = counts(view)
    env = own_cache() | faults(find=".steps) + done", **orders)
    no_compiler = own_cache() | faults(find="kernel", build="refuse")
    for each in (env, no_compiler):
        assert workaround in run("mandelbrot --counts c.npy", view, env=each).stderr
        assert (np.load("c.npy") == right).all()
    run("mandelbrot --dump a.bin", view, env=env)
    assert (counts(view, "--load a.bin", env=no_compiler) == right).all()


def test_a_cached_scalar_program_is_no_sign_that_vectors_failed():
    job = "mandelbrot -W 8 -H 8 -y 1 -xs 1e-30"
    run(job, env=own_cache() | faults(GPU))
    assert "workarounds" not in report(job, env=own_cache())


def test_pricing_has_workarounds_too():
    env = faults(find="sqrt(m.time)", replace="sqrt(m.time) * (WIDTH > 1 ? 2 : 1)")
    assert "without vectors" in report("price -x 999 -e --no-cache", env=env)["workarounds"][0]


def test_only_a_program_that_passed_is_cached_and_it_is_not_tested_again():
    wrong = own_cache() | faults(find="sqrt(m.time)", replace="m.time")
    for _ in range(2):
        assert "self-test" in refusal("price -x 1", env=wrong, code=1)
    run("price -x 1", env=own_cache())
    run("price --dump a.bin", env=own_cache() | faults(launch="crash"))


@pytest.mark.parametrize(
    ("words", "find", "replace"),
    [
        ("check */antialias", "rgb[0] = encoding[level.x];", "rgb[0] = 9;"),
        ("check */deep-boundary", "all = saved[item];", "all = saved[item]; all.count += 1;"),
        ("check */deep-boundary", "growth.exponent < -160", "growth.exponent < 0"),
        ("bench */inside/float --scale 0.01 --no-cache", "= half_y + half_y;", "= half_y;"),
    ],
)
def test_a_wrong_workload_is_caught(words, find, replace):
    env = faults(GPU, find=find, replace=replace, **NO_LAST_WORKAROUND)
    verbose = "--verbose" if words.startswith("check") else ""
    assert "should be" in run(words, verbose, env=env, code=1).stdout


@pytest.mark.parametrize("words", ["price -o out", PICTURE])
@pytest.mark.parametrize(
    ("launch", "cause"), [("fail", "CL_OUT_OF_RESOURCES"), ("crash", "crashed")]
)
def test_a_failed_launch_ends_the_command(words, launch, cause):
    assert cause in refusal(words, env=faults(launch=launch), code=1)


@pytest.mark.parametrize("words", ["price -x 99", PICTURE])
def test_a_launch_that_does_nothing_fails_verification(words):
    assert "Failed" in run(words, "-e", env=faults(launch="drop"), code=1).stdout
