"""Palettes from files, and the colour scale and iteration limit that a picture gets by default."""

from pathlib import Path

import numpy as np
import pytest
from support import DATA, USED_ONCE, content_of, pixels, refusal, report, run, scene_of, write

VIEW = "mandelbrot -x -0.7453 -y 0.1127 -xs 0.0065 -W 60 -H 30"


def test_a_picture_goes_through_its_palette_and_reopens_without_the_file():
    palette = write("private.map", "255 0 0\n0 0 255\n")
    run(VIEW, "-e -o a.png --palette", palette)
    red, green, blue = pixels("a.png")[pixels("a.png").sum(axis=2) > 0].T
    assert (green.max(), np.abs(red + blue - 255).max() <= 1, np.ptp(red)) == (0, True, 255)
    assert b"private" not in Path("a.png").read_bytes()
    palette.unlink()
    run("mandelbrot a.png -o same.png --save-location a.kfr")
    run(VIEW, "--palette a.png -o borrowed.png")
    assert content_of("same.png") == content_of("borrowed.png") == content_of("a.png")
    assert report("mandelbrot a.kfr -W 8")["scene"]["colours"] == ["ff0000", "0000ff"]


@pytest.mark.parametrize("flags", ["", "--colour-scale 7 --antialias 2 --shading both"])
def test_a_palette_of_many_colours_goes_round_slowly_and_verifies(flags):
    levels = np.random.default_rng(1).integers(0, 256, (1024, 3))
    palette = write("a.map", "".join(f"{r} {g} {b}\n" for r, g, b in levels))
    scale = report(VIEW, flags, USED_ONCE, "-e --palette", palette)["scene"]["colour_scale"]
    assert flags or scale["cycles"] < 0.03


def scale_of(*words):
    return report("mandelbrot -W 64 -H 36", *words)["scene"]["colour_scale"]


def test_a_location_gets_an_automatic_scale_and_a_png_keeps_its_own():
    location = DATA / "pictures/noise-by-default.kfr"
    automatic = scale_of(location)
    assert automatic == scale_of(location, "--colour-scale auto")
    assert automatic["logarithmic"]
    assert scale_of(location, "--colour-scale 256 -o stored.png") == scale_of("stored.png")
    assert scale_of("stored.png") == scale_of() != automatic


def test_a_scale_with_fractions_verifies_and_is_stored():
    assert (
        scale_of("-e --colour-scale log:2.25:3.5:0.5 -o a.png")
        == scale_of("a.png")
        == {
            "logarithmic": True,
            "start": 2,
            "period": 3,
            "start_fraction": 0.25,
            "period_fraction": 0.5,
            "cycles": 0.5,
        }
    )
    assert "at most 1" in refusal("mandelbrot --colour-scale log:1:1:3")


def test_the_default_limit_stays_but_a_picture_that_needs_more_says_so():
    too_few = "mandelbrot -x -0.743643887037151 -y 0.13182590420533 -xs 1e-7 -W 90 -H 50"
    assert "--max-iterations auto" in run(too_few).stderr
    assert scene_of("mandelbrot.png")["max_iterations"] == 1024
    for words in [too_few + " --max-iterations 1024", too_few + " -q", VIEW, "mandelbrot"]:
        assert run(words).stderr == ""
