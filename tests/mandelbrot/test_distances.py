"""Distance estimates, shading, and the raw channels of EXR files."""

import math
import os
from fractions import Fraction

import numpy as np
import OpenEXR
import pytest
from support import (
    TYPE,
    UNIFIED_MEMORY,
    USED_ONCE,
    counts,
    exact_orbit,
    faults,
    pixels,
    refusal,
    report,
    run,
    view_flags,
    write,
)

SPIRAL = "-x -0.7453 -y 0.1127 -xs 0.0065 -W 90 -H 50"


def view_at(x, y, size):
    return {"xpos": x, "ypos": y, "xsize": size, "width": 21, "height": 9, "max_iterations": 3000}


def exact_distance(view, column, row):
    """In pixels, far past the radius at which the kernels stop."""
    # dz/dc passes the range of floats, so it is kept as a mantissa and an exponent.
    derivative, exponent = 1, 0
    for z in exact_orbit(view, column, row):
        if abs(z) > 1e30:
            break
        derivative = 2 * z * derivative + 2.0**-exponent
        if abs(derivative) > 2**100:
            derivative, exponent = derivative / 2**100, exponent + 100
    pixel = Fraction(view["xsize"]) / view["width"] * 2**exponent
    return abs(z) * math.log(abs(z)) / abs(derivative) / float(pixel)


@pytest.mark.parametrize(
    ("view", "precision"),
    [
        (view_at("-0.6", "0.1", "5"), "float"),
        (view_at("-0.7453", "0.1127", "0.0065"), "double"),
        (view_at("-2", "0", "1e-11"), "double"),
        (view_at("0", "1", "1e-400"), "deep"),
        (view_at("0", "1", "1e-400"), "deep-float"),
        # These orbits pass |z| = 2 at once, and stay within a hair of it for a hundred steps.
        (view_at("-2", "0", "1e-60"), "deep"),
        (view_at("-2", "0", "1e-60"), "deep-float"),
    ],
)
def test_distances_are_the_limit_within_a_hundredth(view, precision):
    cache = USED_ONCE if precision in ("double", "deep-float") else ""
    found = counts(view_flags(view), cache, "--distances d.npy -e --precision", precision)
    distances = np.load("d.npy")
    assert (distances.dtype, distances.shape) == ("<f4", (9, 21))
    assert ((distances == 0) == (found == 3000)).all()
    assert (found == counts(view_flags(view), "--precision", precision)).all()
    clear = np.argwhere(distances > 0.02)[::5]
    assert len(clear) > 20
    exact = [exact_distance(view, int(column), int(row)) for row, column in clear]
    assert distances[tuple(clear.T)] == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("precision", ["float", "deep"])
def test_shading_verifies_in_a_skewed_view_and_distances_leave_the_picture_alone(precision):
    view = f"mandelbrot {SPIRAL} --precision {precision} --rotate 30 --stretch 2 --antialias 2"
    for shading in ("none", "distance", "slope", "both"):
        verdict = report(view, f"-e --light 20 --shading {shading} -o {shading}.png")[
            "verification"
        ]
        assert verdict["checked"] > 200
    run(view, "--distances d.npy -o same.png")
    assert np.load("d.npy").shape == (50, 90)
    assert (pixels("same.png") == pixels("none.png")).all()
    run("mandelbrot both.png -o again.png")
    assert (pixels("again.png") == pixels("both.png")).all()
    darkened = (pixels("none.png") - pixels("distance.png")).sum(axis=2)
    assert darkened[np.load("d.npy") > 2].mean() < darkened[np.load("d.npy") < 0.05].mean() / 5


def test_slopes_that_face_the_light_are_brighter():
    for angle in (0, 90, 180, 270):
        run(f"mandelbrot -W 64 -H 64 --shading slope --light {angle} -o {angle}.png")
    sideways = (pixels("0.png") - pixels("180.png")).sum(axis=2)
    upwards = (pixels("90.png") - pixels("270.png")).sum(axis=2)
    assert sideways[32, 50] > 20
    assert upwards[8, 28] > 20 > -20 > upwards[56, 28]


def test_a_gpus_tuning_and_transfers_give_the_same_distances():
    run("mandelbrot", SPIRAL, "--distances cpu.npy")
    run(
        "mandelbrot",
        SPIRAL,
        "--distances gpu.npy",
        USED_ONCE,
        env=faults({TYPE: 4, UNIFIED_MEMORY: 0}),
    )
    assert (np.load("gpu.npy") == np.load("cpu.npy")).all()


def read_exr(path):
    with OpenEXR.File(path, separate_channels=True) as file:
        return dict(file.header()), {name: c.pixels for name, c in file.channels().items()}


def test_an_exr_has_the_raw_channels_and_its_location():
    view = "-x -0.6 -xs 3.2 -W 640 -H 480"  # More than one band.
    found = counts(view, "--distances d.npy -o a.png --exr a.exr")
    header, raw = read_exr("a.exr")
    assert {name: values.dtype.name for name, values in raw.items()} == (
        dict.fromkeys("RGB", "float16")
        | {"N": "uint32"}
        | dict.fromkeys(["NF", "T", "DEX", "DEY"], "float32")
    )
    assert (header["Iterations"], header["IterationsBias"]) == (1024, 1024)
    outside = found < 1024
    assert ((raw["N"] == 2**32 - 1) == ~outside).all()
    assert np.quantile(np.abs(raw["N"].astype(int) - 1024 - found)[outside], 0.99) <= 2
    for fraction in (raw["NF"], raw["T"]):
        assert 0 <= fraction.min() < 0.9 < fraction.max() < 1
    np.testing.assert_allclose(np.hypot(raw["DEX"], raw["DEY"]), np.load("d.npy"), rtol=1e-6)
    green = 1.055 * raw["G"].astype(float) ** (1 / 2.4) - 0.055
    assert np.abs(255 * green - pixels("a.png")[..., 1])[green > 0.05].max() < 0.5

    # The smooth count falls by 1 / ln 2 for each estimated distance, along the arrow.
    down, right = np.gradient(raw["N"] + raw["NF"].astype(float))
    clear = np.load("d.npy") > 10
    clear[[0, -1]] = clear[:, [0, -1]] = False
    fall = -(right * raw["DEX"] + down * raw["DEY"])[clear]
    assert np.abs(fall * np.log(2) - 1).max() <= 0.03

    for name, key in [("a.kfr", "KallesFraktaler2+"), ("a.f3.toml", "Fraktaler3")]:
        assert (counts(write(name, header[key]), "-W 640 -H 480") == found).all()


def test_an_exr_alone_with_antialiasing_and_a_limit_past_32_bits_with_its_bias():
    run("mandelbrot -x 1 -xs 1 -W 5 -H 3 --antialias 3 --max-iterations 4294967295 -o a.EXR")
    assert os.listdir() == ["a.EXR"]
    header, raw = read_exr("a.EXR")
    assert header["Iterations"] == "4294967295"
    assert (raw["N0"].shape, raw["N1"].max(), raw["N0"].min() // 8) == ((3, 5), 0, 128)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--exr -", "pipe"),
        ("-o a.exr --exr b.exr", "both"),
        ("-o a.exr --frames 2", "PNGs"),
        ("--counts a.npy --distances a.npy", "two outputs"),
    ],
)
def test_outputs_that_cannot_be_are_refused(flags, cause):
    assert cause in refusal("mandelbrot -W 8 -H 8", flags)
