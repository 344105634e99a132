"""Locations through the command. locations.cpp tests the readers themselves."""

import cmath
import math

import pytest
from support import DATA, counts, refusal, report, run, scene_of, write

KFR = "Re: -0.75\r\nIm: 0.25\r\nZoom: 2.00e000\r\nIterations: 90\r\n"
SIZE = "-W 60 -H 20"
SAME = "-x -0.75 -y 0.25 -xs 6 --max-iterations 90 " + SIZE


def test_a_transform_moves_each_pixel_as_documented():
    found = counts(SAME, "--imaginary down --stretch 2 --stretch-angle 30 --rotate 50 --double")
    for column, row in [(28, 9), (33, 12), (25, 14), (37, 6), (31, 10)]:
        along = complex(column - 30, row - 10) / 10 * cmath.rect(1, math.radians(-30))
        offset = complex(2 * along.real, along.imag / 2) * cmath.rect(1, math.radians(80))
        z = c = complex(-0.75, 0.25) + offset
        count = 0
        while count < 90 and abs(z) <= 2:
            z, count = z * z + c, count + 1
        assert found[row, column] == count


def test_flags_override_the_file_and_colours_are_mentioned_once():
    location = write("a.kfr", KFR + "Colors: 0,0,0\n")
    result = run("mandelbrot", location, SIZE, "-x 0.1 --max-iterations 7")
    found = scene_of("mandelbrot.png")
    assert (found["xpos"], found["ypos"], found["max_iterations"]) == ("0.1", "0.25", 7)
    assert result.stderr.count("colour") == 1


@pytest.mark.parametrize("name", ["a.kfr", "a.f3.toml"])
def test_a_saved_location_reads_back(name):
    flags = "--rotate 40 --stretch 4 --stretch-angle 10 --colour-scale auto --save-location"
    saved = report("mandelbrot", SAME, flags, name)["scene"]
    assert report("mandelbrot", name, SIZE)["scene"] == saved


@pytest.mark.parametrize("name", ["huge-cap.kfr", "billion-cap.kfr"])
def test_an_iteration_limit_that_is_too_high_gives_way_to_the_flag_or_is_lowered(name):
    words = ["mandelbrot -W 2 -H 2", DATA / "pictures" / name]
    assert run(*words, "--max-iterations 5000").stderr == ""
    assert "lowered to 200000000" in run(*words).stderr


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("plain-as-hybrid.kfr", -0.5),
        ("rust-fractal.toml", -0.75),
        ("kf-style.png", -1.42311027e-20),
    ],
)
def test_other_programs_files(name, x):
    found = report("mandelbrot", DATA / "pictures" / name, SIZE)["scene"]
    assert float(found["xpos"]) == pytest.approx(x, rel=1e-8, abs=0)


def test_what_cannot_be_drawn_is_refused_by_name():
    assert "Burning Ship" in refusal("mandelbrot", write("a.kfr", KFR + "FractalType: 1\n"))
