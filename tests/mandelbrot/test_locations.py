import cmath
import io
import json
import math
import zlib
from pathlib import Path

import pytest
from PIL import Image
from support import DATA, counts, refusal, report, run, write

KFR = "Re: -0.75\r\nIm: 0.25\r\nZoom: 2.00e000\r\nIterations: 90\r\n"
TOML = (
    '[location]\nreal = """\\\n-0.7\\\n5"""\nimag = "0.25"\nzoom = "2"\n'
    "[bailout]\niterations = 90\n"
)
RUST = 'real = "-0.75"\nimag = "0.25"\nzoom = "2E0"\niterations = 90\n'
TEN_KEYS = (
    "Power: 2\nFractalType: 0\nRotateAngle: 30\nStretchAngle: 40\nStretchAmount: 1\n"
    "ImagPointsUp: 1\n"
)
HYBRID = "UseHybridFormula: 1\nHybridFormula: 0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0"
SIZE = "-W 60 -H 20"
SAME = "-x -0.75 -y 0.25 -xs 6 --max-iterations 90 " + SIZE


def scene(name, text, flags=""):
    return report("mandelbrot", write(name, text), SIZE, flags)["scene"]


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.kfr", KFR, "--imaginary down"),
        ("a.KFR", "\ufeff" + KFR + "ImagPointsUp: 1\nRatio: 360.000000\nRotate: 0\n", ""),
        (
            "a.kfr",
            "Re: -7.\n5 0\nE-1\nIm: 0.25\nZoom: 0.2\n0e1\nIterations: 90",
            "--imaginary down",
        ),
        ("a.f3.toml", TOML, ""),
        ("a.f3.toml", "transform.reflect = true\n" + TOML, "--imaginary down"),
        ("a.f3.toml", TOML + "[transform]\nrotate = 30\n[[formula]]\npower = 2\n", "--rotate 30"),
        ("a.f3.toml", "transform.stretch_amount = 100\n" + TOML, "--stretch 2"),
        (
            "a.kfr",
            KFR + "ImagPointsUp: 1\nStretchAmount: 1\nStretchAngle: 45\n",
            "--stretch 2 --stretch-angle -45",
        ),
        ("a.kfr", KFR + "ImagPointsUp: 1\nRotateAngle: 30\n", "--rotate -30"),
        ("a.kfr", KFR + "RotateAngle: 30\n", "--rotate 30 --imaginary down"),
        # As release 0.1 saved it.
        ("a.kfr", KFR + TEN_KEYS, "--rotate 30 --stretch 2 --stretch-angle 10"),
        ("a.kfr", KFR + TEN_KEYS + "Smooth: 1", "--rotate -30 --stretch 2 --stretch-angle -10"),
        (
            "a.kfr",
            KFR + "Power: 3\n" + HYBRID + "/2|0,0,0,0,2,1,0;0,0,0,0,0,0,0;1",
            "--imaginary down",
        ),
        ("a.kfr", KFR + "Colors: 255,0,0,0,255", "--imaginary down"),
        ("a.toml", RUST + "rotate = 30", "--rotate 30 --imaginary down"),
    ],
)
def test_a_location_is_the_same_as_flags(name, text, flags):
    assert (counts(write(name, text), SIZE) == counts(SAME, flags)).all()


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
    found = scene("a.kfr", KFR, "-x 0.1 --max-iterations 7")
    assert (found["xpos"], found["ypos"], found["max_iterations"]) == ("0.1", "0.25", 7)
    assert (
        run("mandelbrot", write("b.kfr", KFR + "Colors: 0,0,0\n"), SIZE).stderr.count("colour") == 1
    )


@pytest.mark.parametrize("name", ["a.kfr", "a.f3.toml"])
@pytest.mark.parametrize("axis", ["up", "down"])
def test_a_saved_location_reads_back(name, axis):
    flags = f"-x -0.{'7' * 60} --rotate 40 --stretch 4 --stretch-angle 10 --imaginary {axis}"
    saved = report("mandelbrot", SAME, flags, "--colour-scale auto --save-location", name)["scene"]
    assert report("mandelbrot", name, SIZE)["scene"] == saved


def test_a_saved_kfr_has_kalles_fraktalers_angles():
    run("mandelbrot", SAME, "--rotate 40 --stretch 4 --stretch-angle 10 --save-location a.kfr")
    assert "RotateAngle: -40\nStretchAngle: -50\n" in Path("a.kfr").read_text()


@pytest.mark.parametrize("name", ["huge-cap.kfr", "billion-cap.kfr"])
def test_a_cap_past_the_limit_gives_way_to_the_flag_or_is_lowered(name):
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


def chunk(kind, content):
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)


@pytest.mark.parametrize("pixel_bytes", [0, 5_000_000])
def test_text_after_a_pngs_pixels_is_read(pixel_bytes):
    saved = report("mandelbrot", SAME, "-o own.png")["scene"]
    start, end = foreign_png()[:-12] + chunk(b"IDAT", bytes(pixel_bytes)), foreign_png()[-12:]
    own = chunk(b"zTXt", b"clproof\0\0" + zlib.compress(json.dumps(saved).encode()))
    assert report("mandelbrot", write("a.png", start + own + end))["scene"] == saved
    comment = chunk(b"tEXt", b"Comment\0" + KFR.encode())
    assert scene("a.png", start + comment + end) == scene("a.kfr", KFR)


def foreign_png():
    Image.new("RGB", (1, 1)).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.kfr", KFR + "FractalType: 1\n", "Burning Ship"),
        ("a.kfr", KFR + "Power: 3\n", "Power is 3"),
        ("a.kfr", KFR + "Power: 2\nPower: 3\n", "Power a second value"),
        ("a.f3.toml", TOML.replace("imag", "im"), "'im'"),
        ("a.kfr", KFR.replace("Zoom", "Zom"), "Zoom"),
        ("a.kfr", KFR.replace("2.00e000", "0"), "above 0"),
        ("a.f3.toml", TOML + "[[formula]]\nabs_x = true\n", "abs_x"),
        ("a.f3.toml", TOML + "[[formula]]\npower = 4\n", "power = 4"),
        ("a.f3.toml", "location.real = 0.1\n", "in quotes"),
        ("a.f3.toml", "[location\n", "line 1"),
        ("a.kfr", KFR + HYBRID.replace("|0,0", "|1,1"), "HybridFormula"),
        ("a.kfr", KFR + HYBRID + "|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0", "HybridFormula"),
        ("a.toml", RUST + 'fractal_type = "burningship"', "burningship"),
        ("a.toml", RUST.replace("imag", "im"), "no imag"),
        ("a.txt", KFR, ".kfr"),
        ("a.png", foreign_png(), "no view"),
        ("a.png", foreign_png()[:30], "damaged"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(name, text, cause):
    assert cause in refusal("mandelbrot", write(name, text))
