"""Posters, deep locations and films, as whole processes."""

import json
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

from harness import MIB, cost, default_device, fresh_seconds, interleave, ratio, show, typical

VIEWS = json.loads((Path(__file__).parents[1] / "tests/data/deep_pixels.json").read_text())
POSTER = "clproof mandelbrot -q -x -0.7453 -y 0.1127 -xs 0.0065"
LOCATIONS = ["1e24", "1e50", "5e113", "4.2e275", "4e533", "1e1086"]
ORBITS = Path("cache/clproof/orbits")


def command_for(name: str, width: int, height: int) -> str:
    [view] = [each for each in VIEWS if name in each["name"]]
    place = f"-x {view['xpos']} -y {view['ypos']} -xs {view['xsize']} -W {width} -H {height}"
    return f"clproof mandelbrot -q {place} --max-iterations {view['max_iterations']}"


def seconds_with_new_orbit(command: str, output: str) -> float:
    shutil.rmtree(ORBITS, ignore_errors=True)
    return fresh_seconds(command, output)


def posters(rounds: int, gpu: bool) -> None:
    side = 20_000 if gpu else 6_000
    poster = f"{POSTER} -W {side} -H {side}"
    calls: dict[str, Callable[[], float]] = {
        "png": partial(fresh_seconds, poster, "poster.png"),
        "counts": lambda: cost(f"{poster} --counts /dev/null").seconds,
    }
    times = interleave(rounds, calls)
    show(f"a poster of {side:,} x {side:,}", typical(times, "png"), "s", most=2 if gpu else None)
    show("over its counts alone", ratio(times, "png", "counts"), "x", most=None if gpu else 1.25)
    show("its size", Path("poster.png").stat().st_size / 1e6, "MB")
    small = cost(f"{poster} -o /dev/null").peak_bytes
    large = cost(f"{POSTER} -W {side} -H {10 * side} -o /dev/null").peak_bytes
    show("its memory", small / MIB, "MiB")
    show("at ten times the height", large / MIB, "MiB")


def locations(rounds: int, gpu: bool) -> None:
    width, height = (3840, 2160) if gpu else (640, 360)
    for name in LOCATIONS:
        command = command_for(name, width, height)
        calls = {
            "new": partial(seconds_with_new_orbit, command, "deep.png"),
            "cached": partial(fresh_seconds, command, "deep.png"),
        }
        times = interleave(rounds, calls)
        new, cached = (2.5, 1.0) if name == "1e1086" else (0.9, None)
        show(f"{name} at {width} x {height}", typical(times, "new"), "s", most=new if gpu else None)
        show("with its orbit cached", typical(times, "cached"), "s", most=cached if gpu else None)


def films(rounds: int, gpu: bool) -> None:
    width, height = (1920, 1080) if gpu else (320, 180)
    film = command_for("5e113", width, height)
    times = interleave(
        rounds, {"film": partial(seconds_with_new_orbit, f"{film} --frames 60", "film")}
    )
    show(f"60 frames of {width} x {height}", typical(times, "film"), "s", most=2 if gpu else None)
    for frames in (60, 600):
        memory = cost(f"{film} --frames {frames} -o film-{frames}").peak_bytes
        show(f"the memory of {frames} frames", memory / MIB, "MiB")


def measure(rounds: int) -> None:
    with mock.patch.dict(os.environ, XDG_CACHE_HOME=os.path.abspath("cache")):
        gpu = default_device()["type"] == "gpu"
        for jobs in (posters, locations, films):
            jobs(rounds, gpu)
