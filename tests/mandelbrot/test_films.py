import math
import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from support import DATA, content_of, pixels, report, run, scene_of

TARGET = "mandelbrot -x 0 -y 1 -xs 4e-20 -W 40 -H 18 --palette ocean"


def test_a_film_zooms_steadily_and_resumes():
    assert report(TARGET, "--frames 6 -o film -e")["frames"] == {"total": 6, "drawn": 6}
    frames = sorted(Path("film").iterdir())
    assert [path.name for path in frames] == [f"frame-0000{index}.png" for index in range(6)]
    scenes = [scene_of(path) for path in frames]
    assert [math.log10(float(s["xsize"]) / 4) for s in scenes] == pytest.approx(
        [0, -4, -8, -12, -16, -20]
    )
    assert [scenes[index]["precision"] for index in (0, 2, 5)] == ["float", "double", "deep"]
    assert (scenes[0]["xpos"], scenes[0]["ypos"]) == ("0", "0")
    for scene in scenes[1:]:
        assert abs(Decimal(scene["ypos"]) - 1) < Decimal(scene["xsize"]) / 10
    starts = [scene["colour_scale"]["start"] for scene in scenes]
    assert starts == sorted(set(starts))
    assert scenes[-1] == report(TARGET)["scene"]

    run("mandelbrot", frames[-1], "-o last.png")
    assert (pixels("last.png") == pixels(frames[-1])).all()

    frames[1].unlink()
    frames[4].write_bytes(frames[4].read_bytes()[:-20])
    assert report(TARGET, "--frames 6 -o film")["frames"]["drawn"] == 2
    assert report(TARGET, "--frames 6 -o film --max-iterations 99")["frames"]["drawn"] == 6


def test_colours_follow_the_depth_smoothly_unless_a_scale_is_given():
    film = "mandelbrot -x -0.743643887037151 -y 0.13182590420533 -xs 1e-4 -W 33 -H 19 --frames 400"
    run(film, "-o film")
    scales = [scene_of(path)["colour_scale"] for path in sorted(Path("film").iterdir())]
    start, period = (
        np.array([each[key] + each[key + "_fraction"] for each in scales])
        for key in ("start", "period")
    )
    assert start[-1] > 20 * (start[0] + 1)
    # How far the colour of any count moves from one frame to the next, in cycles.
    assert (np.abs(np.diff(start)) / period[1:] + np.abs(np.diff(np.log(period)))).max() < 0.06
    assert report(film, "-o film")["frames"]["drawn"] == 0
    run(TARGET, "--frames 3 --colour-scale 50 -o fixed")
    assert {scene_of(path)["colour_scale"]["period"] for path in Path("fixed").iterdir()} == {50}


def test_a_film_from_a_png_follows_the_depth_to_that_picture():
    run(TARGET, "--colour-scale log:40.5:9 -o last.png")
    run("mandelbrot last.png --frames 3 -o film")
    assert scene_of("film/frame-00000.png")["colour_scale"]["start"] == 0
    assert content_of("film/frame-00002.png") == content_of("last.png")


def test_a_frame_of_an_earlier_version_is_kept():
    Path("film").mkdir()
    shutil.copy(DATA / "stored/picture.png", "film/frame-00000.png")
    assert report("mandelbrot", DATA / "stored/picture.png", "--frames 1 -o film")["frames"] == {
        "total": 1,
        "drawn": 0,
    }


def test_frames_that_a_rerun_keeps_are_never_taken_for_verified_or_for_its_own():
    run(TARGET, "--frames 3 -o film")
    again = run(TARGET, "--frames 3 -o film -e")
    assert "left 2 frames, kept and not verified" in again.stderr
    assert "Checked 256 pixels" in again.stdout
    assert "longer film" in run(TARGET, "--frames 2 -o film").stderr


def test_a_frame_that_cannot_be_written_ends_the_film_and_leaves_whole_frames():
    run(TARGET, "--frames 6 -o whole")
    Path("film/frame-00003.png").mkdir(parents=True)
    assert "frame-00003.png" in run(TARGET, "--frames 6 -o film", code=2).stderr
    written = sorted(path for path in Path("film").iterdir() if path.is_file())
    assert [content_of(path) for path in written] == [
        content_of(path) for path in sorted(Path("whole").iterdir())[:3]
    ]
