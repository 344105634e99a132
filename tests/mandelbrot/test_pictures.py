import signal
import time
from pathlib import Path

import numpy as np
import pytest
from support import content_of, counts, in_progress, pixels, refusal, report, run, scene_of, write

SPIRAL = "mandelbrot -x -0.7453 -y 0.1127 -xs 0.0065 --double"


def light(levels):
    values = levels / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def test_antialiasing_averages_in_linear_light():
    run(SPIRAL, "-W 64 -H 20 --antialias 3 -e -o smooth.png")
    shift = 0.0065 / 192  # A pixel's samples are centred on its point.
    run(SPIRAL, f"-W 192 -H 60 -x {-0.7453 - shift:.25} -y {0.1127 + shift:.25} -o large.png")
    mean = light(pixels("large.png")).reshape(20, 3, 64, 3, 3).mean(axis=(1, 3))
    assert np.quantile(np.abs(light(pixels("smooth.png")) - mean), 0.98) < 0.01


@pytest.mark.parametrize("palette", ["ocean", "ember", "aurora", "dusk", "ink"])
def test_a_palette_has_no_bands(palette):
    found = counts(
        "-x 0.6 -y 0.9 -xs 0.5 -W 900 -H 3 -e -o a.png --colour-scale 12 --palette", palette
    )
    colours = pixels("a.png")[1]
    assert len(set(found[1])) > 1
    assert np.abs(np.diff(colours, axis=0)).max() <= 2
    assert np.ptp(colours, axis=0).max() > 30


def test_automatic_limit_and_colours_suit_the_view():
    view = "-x -0.743643887037151 -y 0.13182590420533 -xs 1e-11 -W 90 -H 40"
    found = counts(view, "--max-iterations auto --palette ocean -o a.png")
    scene = scene_of("a.png")
    assert (found == scene["max_iterations"]).mean() < 0.01
    assert found.min() <= scene["colour_scale"]["start"] < np.median(found)
    assert report("mandelbrot --max-iterations auto")["scene"]["max_iterations"] <= 16384


def test_a_picture_carries_its_view():
    run(
        SPIRAL,
        "-W 70 -H 30 --palette dusk --antialias 2 --rotate 20 --max-iterations 777 -o old.png",
    )
    run("mandelbrot old.png -o same.png")
    assert content_of("same.png") == content_of("old.png")
    run("mandelbrot old.png -W 700 -o large.png")
    assert scene_of("large.png") == scene_of("old.png") | {"width": 700, "height": 300}


def test_ctrl_c_leaves_the_earlier_file_and_a_terminal_shows_progress():
    write("poster.png", "earlier")
    with in_progress(SPIRAL, "-W 50000 -H 50000 -o poster.png") as process:
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"poster.png": "earlier"}


@pytest.mark.parametrize("flags", ["-o mine.kfr", "-o a.JPG", "--counts a.png"])
def test_an_output_named_as_another_format_is_refused(flags):
    write("mine.kfr", "Re: 0\nIm: 1\nZoom: 100\nIterations: 100\n")
    assert "another format" in refusal("mandelbrot mine.kfr -W 8 -H 8", flags)


@pytest.mark.parametrize("output", ["-o a.png", "--counts a.npy"])
def test_an_all_black_picture_suggests_a_higher_limit(output):
    deep = f"mandelbrot -y 1 -xs 1e-100 -W 9 -H 5 {output} --max-iterations"
    assert "--max-iterations auto" in run(deep, "100").stderr
    assert run(deep, "1000").stderr == ""
