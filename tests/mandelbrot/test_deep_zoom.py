import json
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import (
    DATA,
    EXTENSIONS,
    TYPE,
    USED_ONCE,
    command,
    content_of,
    counts,
    exact_orbit,
    faults,
    own_cache,
    report,
    run,
    view_flags,
)

VIEWS = json.loads((DATA / "deep_pixels.json").read_text())


def misses(view, flags="", **options):
    found = counts(view_flags(view), flags, **options)
    return sum(found[row, column] != count for column, row, count in view["pixels"])


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view["name"])
def test_reference_pixels(view):
    assert misses(view) <= 1
    assert misses(view, "--precision deep-float") <= 2


def test_a_gpus_tuning():
    assert misses(VIEWS[-1], USED_ONCE, env=faults({TYPE: 4})) <= 1


# Around i there is detail at every scale. The sizes are on both sides of each change: float to
# double, double to deep, plain to extended offsets, and the end of doubles' range.
# The last is deep enough for several threads to share each step of the orbit.
@pytest.mark.parametrize(
    ("size", "precision"),
    [("1.3e-3", "float"), ("1.2e-3", "double"), ("2.9e-13", "double"), ("2.8e-13", "deep")]
    + [(f"1e-{digits}", "deep") for digits in (88, 92, 305, 325, 3000)],
)
def test_each_side_of_each_change_of_number_type(size, precision):
    view = {
        "xpos": "0",
        "ypos": "1",
        "xsize": size,
        "width": 20,
        "height": 7,
        "max_iterations": 20000,
    }
    assert report("mandelbrot --counts c.npy", view_flags(view))["scene"]["precision"] == precision
    for column, row in [(2, 1)] if size == "1e-3000" else [(2, 1), (17, 5)]:
        exact = next(count for count, z in enumerate(exact_orbit(view, column, row)) if abs(z) > 2)
        assert np.load("c.npy")[row, column] == exact


@pytest.mark.parametrize(
    "view",
    [
        "-x 0.5 -y 0.6 -xs 3",  # The centre escapes at once, and much of the view never does.
        "-x -2 -y 0 -xs 1e-60",  # |z| stays within a hair of 2.
        "-x -1.7548776662466927600495 -y 1e-30 -xs 1e-25",  # Interior.
        # The centre is inside a small copy of the set but off its nucleus, so its orbit ends early.
        "-x -1.99999999999999998715922416011970505930 -y 5e-36 -xs 2e-34",
        "-x -0.743643887037158704752191506114774 -y 0.131825904205311970493132056385139 -xs 1e-20 "
        "--rotate 33 --stretch 5 --palette ember",
        "-y 1 -xs 1e-20 --rotate 33 --stretch 5 --antialias 2",
    ],
)
@pytest.mark.parametrize("precision", ["deep", "deep-float"])
def test_verification_against_mpfr(view, precision):
    flags = f"-W 45 -H 19 --precision {precision} --max-iterations 12000 -e"
    verdict = report("mandelbrot", view, flags)["verification"]
    assert verdict["passed"]
    assert verdict["checked"] > (200 if precision == "deep" else 100)


def test_without_fp64_floats_take_every_depth_and_any_stored_picture():
    lacking = faults({EXTENSIONS: "none"})
    for size, precision in [
        ("0.1", "float"),
        ("1e-4", "deep-float"),
        ("1e-12", "deep-float"),
        ("1e-40", "deep-float"),
    ]:
        run(f"mandelbrot -y 1 -xs {size} -W 30 -H 20 -o stored.png")
        said = report("mandelbrot stored.png -e --device gpu", env=lacking)
        assert (said["scene"]["precision"], said["verification"]["set_aside"] < 3) == (
            precision,
            True,
        )
    run("mandelbrot stored.png --frames 4 -e -o film", env=lacking)
    assert "deep-float" in run("mandelbrot --precision deep", env=lacking, code=3).stderr


def test_a_long_orbit_shows_its_progress():
    terminal, its_end = pty.openpty()
    view = "mandelbrot -x 0.25000000001 -y 1e-13 -xs 1e-5000 --max-iterations 2000000 --no-cache"
    with subprocess.Popen(command(view), stderr=its_end) as process:
        os.close(its_end)
        shown = b""
        while b"left" not in shown:
            shown += os.read(terminal, 100)
        process.terminate()
    os.close(terminal)
    assert b"Reference orbit" in shown


def test_interior_detection_ends_a_huge_limit():
    view = "-x -1.7548776662466927600495 -y 1e-30 -xs 1e-25 -W 16 -H 9"
    assert (counts(view, "--max-iterations 100000000") == 100_000_000).all()


def test_an_orbit_is_kept_for_another_palette_or_size_and_changes_no_picture():
    view = "mandelbrot -x -0.75 -y 2.5e-4 -xs 1e-20 --max-iterations 16000 -W 40 -H 20"
    run(view, "-o first.png", env=own_cache())
    [orbit] = Path("cache/clproof/orbits").iterdir()
    inode = orbit.stat().st_ino
    run(view, "-W 90 -H 1 --palette ember -e", env=own_cache())
    run(view, "-o again.png", env=own_cache())
    assert [path.stat().st_ino for path in orbit.parent.iterdir()] == [inode]
    assert content_of("again.png") == content_of("first.png")
    orbit.unlink()
    run(view, "--no-cache", env=own_cache())
    assert not orbit.exists()
