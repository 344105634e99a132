"""Drivers that are odd, limited or broken get right answers, or the real reason."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    BOOK,
    EXTENSIONS,
    MAX_BUFFER,
    NAME,
    PROFILE,
    SINGLE_CONFIG,
    TWO_DEVICES,
    TYPE,
    UNIFIED_MEMORY,
    counts,
    faults,
    refusal,
    report,
    run,
    write,
)

FIRST_LACKS_FP64 = TWO_DEVICES | faults({EXTENSIONS: "none"}, device="0")
STRICT = faults(host_pointers="strict") | {"MALLOC_PERTURB_": "165"}


def python(code, env):
    pytest.importorskip("clproof")
    subprocess.run([sys.executable, "-c", code], env=os.environ | env, check=True)


@pytest.mark.parametrize(
    ("words", "used"),
    [
        ("price -x 9", [1]),
        ("price -x 9 --device all", [1]),
        ("mandelbrot -W 9 -H 9 --double", [1]),
        ("mandelbrot -W 9 -H 9 -y 1 -xs 1e-30", [1]),
        ("mandelbrot -W 9 -H 9", [0, 1]),
    ],
)
def test_a_job_that_needs_fp64_picks_a_device_that_has_it(words, used):
    assert [d["index"] for d in report(words, "-e", env=FIRST_LACKS_FP64)["devices"]] == used


def test_a_gpu_without_fp64_keeps_a_deep_view_unless_doubles_are_asked_for():
    env = TWO_DEVICES | faults({EXTENSIONS: "none", TYPE: 4}, device="0")
    for flags, index, precision in [("", 0, "deep-float"), ("--precision deep", 1, "deep")]:
        said = report("mandelbrot -W 9 -H 9 -y 1 -xs 1e-30 -e", flags, env=env)
        assert [each["index"] for each in said["devices"]] == [index]
        assert said["scene"]["precision"] == precision


def test_python_picks_one_too():
    python(
        "import clproof as c; c.price(1, 1, 1, 1); c.mandelbrot(0, 1, '1e-30', 9, 9)",
        FIRST_LACKS_FP64,
    )


def test_a_device_that_is_named_is_not_replaced():
    assert "no double precision" in refusal("price -d 0", env=FIRST_LACKS_FP64, code=3)


def test_a_driver_that_cannot_load_is_named_with_the_reason():
    Path("vendors").mkdir()
    write("vendors/gone.icd", "libgone.so.1\n")
    write("vendors/odd.icd", "libm.so.6")
    env = {"OCL_ICD_VENDORS": os.path.abspath("vendors")}
    for words in ["devices", "price"]:
        message = refusal(words, env=env, code=3)
        assert "gone.icd: it cannot be loaded: libgone.so.1: cannot open" in message
        assert "odd.icd: libm.so.6 is not an OpenCL driver" in message

    write("vendors/pocl.icd", Path("/etc/OpenCL/vendors/pocl.icd").read_text())
    assert [Path(d["driver"]).name for d in report("devices", env=env)["unusable_drivers"]] == [
        "gone.icd",
        "odd.icd",
    ]
    assert "gone.icd" in run("price -x 1 --device gpu", env=env).stderr


def test_a_driver_with_no_device_is_named_with_a_hint():
    env = {"OCL_ICD_VENDORS": "pocl.icd", "POCL_DEVICES": "none"}
    hint = "Portable Computing Language: it has no device"
    assert hint in run("devices", env=env).stdout
    assert hint in refusal("price", env=env, code=3)


def test_event_times_that_are_nonsense_feed_no_rate():
    env = faults(clock="fixed")
    result = run("bench memory/read --scale 0.001", env=env)
    assert "timed by the host" in result.stderr
    assert "B/s" in result.stdout
    timing = report("mandelbrot -x -0.1 -xs 0.1 -W 300 -H 200 --brute-force -t", env=env)["timing"]
    assert 0.1 < timing["kernel_seconds"] / timing["host_to_host_seconds"] <= 1


def test_a_sound_clock_is_believed():
    assert "event_times_wrong" not in report("bench launch/* --scale 0.01")["devices"][0]


@pytest.mark.parametrize("fusing", ["--fma", "--no-fma"])
def test_a_device_that_flushes_subnormal_floats_is_not_wrong(fusing):
    view = f"-x -1.9 -y 1e-39 -xs 0.1 -W 64 -H 2 --precision float {fusing}"
    # Caching a program makes PoCL compile each kernel a second time.
    flushing = ["--no-cache --flags", write("flags.txt", "-cl-denorms-are-zero")]
    no_denorm = faults({SINGLE_CONFIG: 6})
    run("mandelbrot -e", view, *flushing, env=no_denorm)
    if fusing == "--fma":  # Such a device need not flush. The other program would cost a build.
        run("mandelbrot -e", view, env=no_denorm)
    assert "Failed" in run("mandelbrot -e", view, *flushing, code=1).stdout


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="it sets x86's rounding mode")
@pytest.mark.parametrize("fusing", ["--fma", "--no-fma"])
def test_a_device_that_rounds_toward_zero_is_not_wrong(fusing):
    view = f"-x -0.76 -y 0.12 -xs 0.11 -W 90 -H 31 --rotate 10 --no-cache {fusing}"
    line = "const uint first_row = get_global_id(1) * CHAINS;"
    truncating = faults(find=line, replace=line + " __builtin_ia32_ldmxcsr(0x7f80);")
    embedded = faults({PROFILE: "EMBEDDED_PROFILE", SINGLE_CONFIG: 8})
    assert (counts(view, "-e", env=truncating | embedded) != counts(view)).any()
    if fusing == "--fma":  # Each workaround costs a build, so the slowest is refused.
        env = truncating | faults(option="-cl-opt-disable")
        assert "self-test" in run("mandelbrot", view, env=env, code=1).stderr


def test_an_orbit_is_refused_as_soon_as_it_passes_the_largest_buffer():
    env = faults({MAX_BUFFER: 2**20})
    view = "mandelbrot -W 8 -H 8 -xs 1e-30 --max-iterations 200000000"
    assert "lower the iteration limit to 32766" in refusal(view, "-x 0.25", env=env, code=3)
    run(view, "-x 0.25 --max-iterations 32766", env=env)
    run(view, "-x 0.3", env=env)  # This orbit ends long before the cap.


def test_one_array_may_be_several_columns():
    python(
        """
import clproof, numpy as np
a = np.linspace(0.5, 2, 1001)
assert (clproof.price(a, a, a, a) == clproof.price(a, a.copy(), a.copy(), a.copy())).all()
assert (clproof.price(a[1:], a[:-1], 1, 0.2) == clproof.price(a[1:], a[:-1].copy(), 1, 0.2)).all()
""",
        STRICT,
    )


@pytest.mark.parametrize(
    "devices", [{}, TWO_DEVICES, faults({UNIFIED_MEMORY: 0})], ids=["one", "two", "two queues"]
)
def test_wrapped_host_memory_is_never_shared_or_freed(devices):
    run("mandelbrot -y 1 -xs 1e-40 -W 40 -H 30 --frames 3 -e -o film", env=STRICT | devices)
    run("price --greeks -e", BOOK, env=STRICT | devices)


@pytest.mark.parametrize("flags", ["-p 99", "-d 99", "--device cpu -d 99"])
def test_a_wrong_index_points_to_the_list(flags):
    assert "clproof devices" in refusal("price", flags, code=3)


@pytest.mark.parametrize(
    "words", ["price", "mandelbrot --double", "mandelbrot -xs 1e-40 --precision deep"]
)
def test_a_device_without_fp64_is_unavailable(words):
    assert "fp64" in refusal(words, code=3, env=faults({EXTENSIONS: "none"}))


def test_amds_own_fp64_counts():
    assert "Passed!" in run("price -x 9 -e", env=faults({EXTENSIONS: "cl_amd_fp64"})).stdout


def test_devices_lists_each_with_its_properties():
    env = faults({NAME: "Evil\x1b[2J\nname"}) | {"POCL_DEVICES": "pthread pthread"}
    assert "  Device 1: Evil\\x1b[2J\\x0aname (cpu" in run("devices", env=env).stdout
    properties = report("devices --all")["platforms"][0]["devices"][0]["properties"]
    assert len(properties) >= 55
    assert "fma" in properties["double_fp_config"]
    assert len(properties["max_work_item_sizes"]) == properties["max_work_item_dimensions"]


@pytest.mark.parametrize("words", ["devices", "price", "mandelbrot", "check", "bench"])
def test_no_driver_says_how_to_get_one(words):
    Path("empty").mkdir()
    assert "pocl-opencl-icd" in refusal(words, code=3, env={"OCL_ICD_VENDORS": "empty"})
