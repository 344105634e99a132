"""Python's pictures and minibrots."""

import threading
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from support import counts, pixels, report

import clproof


def test_mandelbrot_is_the_commands():
    picture = clproof.mandelbrot(
        0, Decimal(1), "1e-30", 40, 17, palette="ocean", device=clproof.devices()[0]
    )
    assert (picture.counts == counts("-y 1 -xs 1e-30 -W 40 -H 17 --palette ocean -o a.png")).all()
    assert (picture.rgb == pixels("a.png")).all()
    assert (picture.precision, picture.max_iterations) == ("deep", 1024)
    with pytest.warns(UserWarning, match="cannot resolve"):
        clproof.mandelbrot(y=1, size=1e-20, width=4, height=4, precision="float")


def test_mandelbrot_shades_with_a_palette_file_and_gives_distances():
    Path("a.map").write_text("255 0 0\n0 0 255\n")
    picture = clproof.mandelbrot(
        width=40, height=17, palette=Path("a.map"), shading="both", distances=True
    )
    counts("-W 40 -H 17 --palette a.map --shading both -o a.png --distances d.npy")
    assert (picture.rgb == pixels("a.png")).all()
    assert (picture.distances == np.load("d.npy")).all()


@pytest.mark.parametrize(
    ("keyword", "value", "error", "cause"),
    [
        ("x", "0,5", ValueError, "not a decimal"),
        ("y", 1e10, ValueError, "within 1e9"),
        ("size", 0, ValueError, "1e-10000"),
        ("width", -8, ValueError, "too small"),
        ("width", 1.5, TypeError, "whole number"),
        ("height", 1_000_001, ValueError, "1000000"),
        ("rotate", float("nan"), ValueError, "finite"),
        ("rotate", "left", TypeError, "a number"),
    ],
)
@pytest.mark.parametrize("function", [clproof.mandelbrot, clproof.find_minibrot])
def test_a_bad_view_is_refused_by_its_keyword(function, keyword, value, error, cause):
    with pytest.raises(error, match=rf"^{keyword}\b.*{cause}"):
        function(**{keyword: value})


@pytest.mark.parametrize(
    ("keyword", "value", "error", "cause"),
    [
        ("precision", "quad", ValueError, "not auto, float"),
        ("shading", "dark", ValueError, "not none, distance"),
        ("palette", "plaid", ValueError, "ocean"),
        ("antialias", 17, ValueError, "1 to 16"),
        ("max_iterations", 300_000_000, ValueError, "200000000"),
        ("progress", True, TypeError, "a function"),
    ],
)
def test_a_bad_setting_is_refused_by_its_keyword(keyword, value, error, cause):
    with pytest.raises(error, match=rf"^{keyword}\b.*{cause}"):
        clproof.mandelbrot(x="0." + "1" * 50, size=1e-40, **{keyword: value})


def test_find_minibrot_is_the_commands():
    found = clproof.find_minibrot(0, 1, "1e-30", 32, 24, rotate=30)
    said = report("mandelbrot -y 1 -xs 1e-30 -W 32 -H 24 --rotate 30 --find-minibrot")
    view = (said["scene"][key] for key in ("xpos", "ypos", "xsize"))
    assert found == clproof.Minibrot(*view, said["period"], said["scene"]["max_iterations"])
    assert clproof.find_minibrot(x=-0.1, size=0.01) is None


def test_progress_rises_to_the_end_on_the_callers_thread():
    calls = {}
    clproof.mandelbrot(
        width=2000, height=1500, progress=lambda now: calls.update({now: threading.get_ident()})
    )
    fractions = [now.fraction for now in calls]
    assert fractions == sorted(fractions)
    assert list(calls)[-1] == clproof.Progress("Rendering", 1, "1500 of 1500 rows")
    assert set(calls.values()) == {threading.get_ident()}


def test_an_exception_from_progress_cancels_the_picture():
    calls = []

    def stop(now):
        calls.append(now.fraction)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        clproof.mandelbrot(-0.76, 0.12, 0.11, 6000, 6000, max_iterations=20_000, progress=stop)
    assert len(calls) == 1
    assert calls[0] < 1
    assert clproof.mandelbrot(width=1, height=1).counts.shape == (1, 1)
