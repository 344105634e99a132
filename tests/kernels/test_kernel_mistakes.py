"""A mistake in a kernel file names its place, and exits 2."""

from pathlib import Path

import numpy as np
import pytest
from kernel_files import RIGHT, SCALE
from support import refusal, run, write

GOOD = """version = 1
source = "scale.cl"
kernel = "scale"
global = ["64 / W"]
local = [8]
constraints = ["W < 4"]
[arguments]
factor = 2
x = { file = "x.npy" }
y = { size = 64, expect = "y.npy", ulps = 1 }
[parameters]
W = [1, 2]
"""


@pytest.fixture(autouse=True)
def _files(_in_an_empty_folder):
    write("scale.cl", SCALE.replace("BODY", RIGHT))
    x = np.arange(64, dtype=np.float32)
    for name, values in {"x": x, "y": 2 * x, "wide": x.astype(float), "few": x[1:]}.items():
        np.save(name, values)
    np.save("words", np.array(["a"]))
    np.savez("both", x=x)
    write("cut.npy", Path("x.npy").read_bytes()[:-4])


def test_the_file_is_good_without_its_mistakes():
    run("check", write("k.toml", GOOD))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "line 1, version: the file is for a later clproof"),
        ("version = 1", "", "the key 'version' is missing"),
        ("local", "locals", "line 5, locals: there is no such key"),
        ('"scale.cl"', '"gone.cl"', "line 2, source: there is no file 'gone.cl'"),
        ('"scale"', '"scael"', "line 3, kernel: the source has no kernel 'scael'; it has scale"),
        ('"scale"', "scale", "line 3 is not TOML"),
        ("64 / W", "64 / V", "line 4, global: in '64 / V', 'V' is not a numeric parameter"),
        ("64 / W", "64 /", "line 4, global: in '64 /', there is a mistake"),
        ("64 / W", "64 // W", "floor(a / b)"),
        ("W < 4", "W = 1", "line 6, constraints: in 'W = 1', write =="),
        ("W < 4", "W > 4", "line 6, constraints: no combination"),
        ("[8]", "[8, 1]", "line 5, local: it has 2 sizes, but global has 1"),
        ("[8]", "[8]\noptions = '-no-such-option'", "line 6, options: the compiler refuses"),
        ("factor = 2", "", "line 7, arguments: the argument factor (float) of the kernel scale"),
        ("factor = 2", "factr = 2", "line 8, arguments.factr: the kernel scale has no such"),
        ("factor = 2", "factor = 1e60", "takes float, which cannot hold the float 1e+60"),
        ("factor = 2", "factor = { values = [2] }", "takes float, not a buffer"),
        ('{ file = "x.npy" }', "3", "takes global const float*, not a number"),
        ("x.npy", "wide.npy", "takes global const float*, but 'wide.npy' holds double (float64)"),
        ("x.npy", "words.npy", "line 9, arguments.x.file: 'words.npy' holds the type '<U1'"),
        ("x.npy", "both.npz", "is an archive"),
        ("x.npy", "cut.npy", "it may be cut short"),
        ("x.npy", "scale.cl", "is not a .npy file"),
        ('file = "x.npy"', "size = 64", "which it cannot write"),
        ('file = "x.npy"', "random = { size = 64, low = 2 }", "low must not be above high"),
        ('file = "x.npy"', "random = { size = 1e13 }", "but a buffer on this device can have"),
        ("y.npy", "few.npy", "line 10, arguments.y.expect: it has 63 values, but the argument has"),
        ("ulps = 1", "ulps = -1", "line 10, arguments.y.ulps: it must be finite"),
        ("ulps = 1", "ulp = 1", "line 10, arguments.y.ulp: there is no such key"),
        ("[1, 2]", "[]", "line 12, parameters.W: it needs at least one value"),
        ("[1, 2]", '["1 -DX"]', "cannot be a macro's value"),
        ("[1, 2]", "[1]\nconstraints = []", "move this key above"),
        ("[1, 2]", "[1]" + "".join(f"\nP{n} = [1, 2]" for n in range(30)), "over 20000000"),
        ("[1, 2]", "[1]\n" + "a." * 100_000 + "a = 1", "line 13 has a key of over 32 parts"),
        ("[1, 2]", "[" * 100_000, "line 12 is not TOML"),
    ],
    ids=lambda text: text[:20],
)
def test_it_is_named(old, new, said):
    write("k.toml", GOOD.replace(old, new, 1))
    for command in ("check", "bench", "tune"):
        message = run(command, "k.toml -q", code=2).stderr.splitlines()[-1]
        assert "'k.toml'" in message
        assert said in message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[1, 2]", "[3]", "line 4, global: '64 / W' is 21.33"),
        ("[8]", "[7]", "line 5, local: a work-group of 7 does not divide the global size of 64"),
        ("[8]", "[1e6]", "a work-group of 1000000 is over the device's limit of"),
    ],
)
def test_an_impossible_launch_gives_its_size_and_the_limit(old, new, said):
    assert said in refusal("check -q", write("k.toml", GOOD.replace(old, new, 1)))


def test_mistakes_on_the_command_line():
    write("k.toml", GOOD)
    Path("empty").mkdir()
    assert "cannot read 'none.toml'" in refusal("check none.toml")
    assert "holds no kernel file" in refusal("check empty")
    assert "name the .toml file" in refusal("bench scale.cl")
    assert "no chosen kernel file has a parameter 'V'" in refusal("check k.toml --set V=1")
    assert "W must be a number" in refusal("check k.toml --set W=x")
    assert "only for kernel files" in refusal("bench --cold-cache")
    assert "only for kernel files" in refusal("tune --budget 5")
