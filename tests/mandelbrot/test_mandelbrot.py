import json

import numpy as np
import pytest
from support import (
    DATA,
    TYPE,
    UNIFIED_MEMORY,
    USED_ONCE,
    counts,
    faults,
    pixels,
    report,
    run,
    view_flags,
)

VALLEY = "-x -0.76 -y 0.12 -xs 0.11"


@pytest.mark.parametrize("fusing", ["--fma", f"--no-fma {USED_ONCE}"])
@pytest.mark.parametrize("view", json.loads((DATA / "shallow_pixels.json").read_text()))
def test_reference_pixels(view, fusing):
    found = counts(view_flags(view), "--double --verify", fusing)
    assert found.dtype == "<u4"
    assert [[column, row, found[row, column]] for column, row, _ in view["pixels"]] == view[
        "pixels"
    ]


def test_counts_and_colours_follow_the_documented_arithmetic():
    found = counts(
        "-x -0.75 -y 0.25 -xs 1 -W 128 -H 37 --max-iterations 1000 --double --no-fma -o a.png",
        USED_ONCE,
    )
    cx, cy = np.meshgrid(-0.75 + (np.arange(128) - 64) / 128, 0.25 + (18.5 - np.arange(37)) / 128)
    x, y, count = cx, cy, np.zeros(cx.shape)
    for _ in range(1000):
        going = x * x + y * y <= 4
        x, y = np.where(going, x * x + (cx - y * y), x), np.where(going, 2 * (x * y + cy / 2), y)
        count += going
    assert (found == count).all()

    outside = count < 1000
    angle = (count + 1 - np.log2(np.log2(np.maximum(x * x + y * y, 2)))) * 2 * np.pi / 256
    waves = np.stack([angle, 2 * angle + 2 * np.pi / 3, angle - 2 * np.pi / 3], axis=-1)
    assert np.abs(pixels("a.png") - np.floor(127.5 * (1 + np.cos(waves))))[outside].max() <= 2
    assert 0 < outside.sum() < outside.size
    assert pixels("a.png")[~outside].max() == 0


@pytest.mark.parametrize(
    ("width", "height", "limit"),
    # Only a limit of over 512 takes more than one launch for a band.
    [(1, 1, 1024), (800, 600, 600), (1920, 1080, 40), (3, 4099, 1024), (70001, 2, 600)],
)
def test_float_verifies_at_any_size(width, height, limit):
    view = f"-x -0.5 -y 0.3 -xs 3 -W {width} -H {height} --max-iterations {limit}"
    verdict = report("mandelbrot --precision float -e", view)["verification"]
    assert (verdict["checked"], verdict["wrong"]) == (width * height, 0)


@pytest.mark.parametrize("limit", [1, 31, 33, 257, 5003])
def test_no_iteration_limit_is_overshot(limit):
    assert counts(VALLEY, "-W 90 -H 50 -e --max-iterations", limit).max() == limit


def test_shortcuts_change_no_count():
    flags = "-x -0.6 -y 0.35 -xs 2.9 -W 500 -H 301 --double --max-iterations 6000"
    assert (counts(flags) == counts(flags, "--brute-force")).all()


@pytest.mark.parametrize("devices", [2, 3])
def test_several_devices_give_the_same_picture(devices):
    flags = VALLEY + " -W 2000 -H 257 --double"
    alone = counts(flags, "-o alone.png")
    env = {"POCL_DEVICES": "pthread " * devices}
    assert len(report("mandelbrot -W 1 -H 1 --double", env=env)["devices"]) == devices
    assert (counts(flags, "-o shared.png", env=env) == alone).all()
    assert (pixels("shared.png") == pixels("alone.png")).all()


def test_a_gpus_tuning_and_transfers_give_the_same_counts():
    flags = VALLEY + " -W 1100 -H 500 --double --max-iterations 700"
    assert (
        counts(flags, USED_ONCE, env=faults({TYPE: 4, UNIFIED_MEMORY: 0})) == counts(flags)
    ).all()


def test_timing_counts_iterations_that_were_executed():
    flags = "mandelbrot -x -0.1 -xs 0.1 -W 64 -H 10 --max-iterations 3000 --double -t -i 2"
    timing = report(flags, "--brute-force")["timing"]
    assert (timing["passes"], timing["iterations"], timing["flop"]) == (
        2,
        640 * 3000,
        7 * 640 * 3000,
    )
    assert report(flags)["timing"]["iterations"] == 0


def test_a_forced_precision_that_cannot_resolve_is_warned_of():
    assert "cannot resolve" in run("mandelbrot -xs 1e-9 -W 8 -H 8 --precision float").stderr
    assert run("mandelbrot -W 8 -H 8 --precision float").stderr == ""
    assert pixels("mandelbrot.png").shape == (8, 8, 3)
