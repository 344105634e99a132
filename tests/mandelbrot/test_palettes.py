"""Palettes from files, and the colour scale and cap that a picture gets by default."""

from pathlib import Path

import numpy as np
import pytest
from support import DATA, content_of, pixels, refusal, report, run, scene_of, write

VIEW = "mandelbrot -x -0.7453 -y 0.1127 -xs 0.0065 -W 60 -H 30"
KFR = "Re: -0.7453\r\nIm: 0.1127\r\nZoom: 1000\r\nIterations: 2000\r\n"
COLOURS = "Colors: 0,128,255,200,20,10,255,255,255,\r\n"
SAME = ["ff8000", "0a14c8", "ffffff"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.map", "255 128 0\n10 20 200\n255 255 255\n"),
        ("a.MAP", b"255 128   0  caf\x82, 1 2\r\n\r\n 10\t20 200;blue\r\n255 255 255\r\n\x1a\x1a"),
        ("a.map", "\ufeff# warm\n255,128,0\r010 020 200\n255 255 255"),
        ("a.kfp", "IterDiv: 0.1\r\n" + COLOURS),
        ("a.kfp", "Colors: 0,128,2\n55,200,20\n,10, 255,255,255\nSmooth: 1"),
        ("a.kfr", KFR + COLOURS),
    ],
)
def test_palette_files(name, text):
    assert report(VIEW, "--palette", write(name, text))["scene"]["colours"] == SAME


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
    scale = report(VIEW, flags, "-e --palette", palette)["scene"]["colour_scale"]
    assert flags or scale["cycles"] < 0.03


def test_a_kfr_has_its_own_colours_and_shading_until_a_palette_is_named():
    location = write("a.kfr", KFR + COLOURS + "ColorMethod: 7\nSlopes: 1\nSlopeAngle: 30\n")
    result = run("mandelbrot -W 30", location, "--save-location b.kfr")
    own = scene_of("mandelbrot.png")
    assert (own["colours"], own["shading"], own["light_angle"]) == (SAME, "both", 150)
    assert result.stderr == ""
    assert report("mandelbrot -W 30 b.kfr")["scene"] == own
    named = report("mandelbrot -W 30 --palette ocean", location)["scene"]
    assert (named["palette"], named["version"]) == ("ocean", 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.map", "1 2 3\n4 5\n", "line 2"),
        ("a.map", "1 2 256\n", "0 to 255"),
        ("a.map", "\n", "no colours"),
        ("a.map", "1 2 3\n" * 4097, "limit is 4096"),
        ("a.kfp", "Colors: 1,2,3,4\n", "three for each"),
        ("a.kfp", "Colors: 1,2,-3\n", "0 to 255"),
        ("a.kfr", KFR, "Colors"),
        ("a.ugr", "", ".map"),
    ],
)
def test_a_bad_palette_is_refused_by_its_cause(name, text, cause):
    assert cause in refusal(VIEW, "--palette", write(name, text))


def scale_of(*words):
    return report("mandelbrot -W 64 -H 36", *words)["scene"]["colour_scale"]


def test_locations_and_deep_views_get_an_automatic_scale_and_nothing_else_does():
    usual = {"logarithmic": False, "start": 0, "period": 256}
    for words in [
        [DATA / "pictures/noise-by-default.kfr"],
        [write("a.kfr", KFR)],
        ["-y 1 -xs 1e-30"],
    ]:
        assert scale_of(*words) == scale_of(*words, "--colour-scale auto") != usual
        assert scale_of(*words, "--colour-scale 256 -o stored.png") == usual
        assert scale_of("stored.png") == usual
    assert scale_of() == scale_of("-y 1 -xs 1e-10") == usual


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


def test_the_default_cap_stays_but_a_picture_that_needs_more_says_so():
    starved = "mandelbrot -x -0.743643887037151 -y 0.13182590420533 -xs 1e-7 -W 90 -H 50"
    assert "--max-iterations auto" in run(starved).stderr
    assert scene_of("mandelbrot.png")["max_iterations"] == 1024
    for words in [starved + " --max-iterations 1024", starved + " -q", VIEW, "mandelbrot"]:
        assert run(words).stderr == ""
