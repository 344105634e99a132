"""What the command's tests share."""

import contextlib
import csv
import io
import json
import os
import pty
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
BOOK = ROOT / "examples" / "book.csv"
KNOWN_FAILURES = ROOT / "examples" / "known-failures.txt"
PROGRAM = Path(os.environ.get("CLPROOF_BIN", ROOT / "build/release/bin")) / "clproof"
FAULT_LAYER = os.environ.get("CLPROOF_FAULT_LAYER", f"{ROOT}/build/release/tests/libfault_layer.so")
ON_PATH = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}

# Constants of clGetDeviceInfo.
TYPE, MAX_GROUP, SINGLE_CONFIG, CONSTANT_BYTES, LOCAL_BYTES = 0x1000, 0x1004, 0x101B, 0x1020, 0x1023
NAME, VENDOR, DRIVER, PROFILE, EXTENSIONS = 0x102B, 0x102C, 0x102D, 0x102E, 0x1030
UNIFIED_MEMORY, MAX_BUFFER, UUID, PCI_BUS_INFO, AMD_TOPOLOGY = (
    0x1035,
    0x1010,
    0x106A,
    0x410F,
    0x4037,
)

CALL, PUT = 10.450583572185565, 5.573526022256971  # At 100 and 100, for a year, at 20% and 5%.

TWO_LOADS = "half/vload_half2/global half/vload_half4/global"
SWAPPED = {"find": "vload_half2(from, in)", "replace": "vload_half2(from, in).yx"}
# For a program that few tests use. To give its binary, PoCL would compile each kernel again.
USED_ONCE = "--no-cache"
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}


def faults(device=None, /, **orders):
    """The environment of a driver with faults; tests/faults/layer.cpp lists the orders."""
    env = {f"FAULT_{name.upper()}": value for name, value in orders.items()}
    for constant, value in (device or {}).items():
        kind = {str: "TEXT", int: "NUMBER", bytes: "BYTES"}[type(value)]
        env[f"FAULT_{kind}_{constant}"] = value.hex() if kind == "BYTES" else str(value)
    return env | {"OPENCL_LAYERS": FAULT_LAYER}


def own_cache():
    """The environment for an empty program cache in this folder, with the driver's kept warm."""
    drivers = os.path.join(os.environ["XDG_CACHE_HOME"], "pocl", "kcache")
    return {"XDG_CACHE_HOME": os.path.abspath("cache"), "POCL_CACHE_DIR": drivers}


def command(*words, sanitize=False):
    """A string is split at spaces; a path or number is one word.

    Sanitizing a kernel costs another build, so only the tests that are about it ask for it.
    """
    parts = (word.split() if isinstance(word, str) else [str(word)] for word in words)
    flat = [part for some in parts for part in some]
    if flat[:1] in (["check"], ["tune"]) and not sanitize:
        flat.insert(1, "--no-sanitize")
    return [str(PROGRAM), *flat]


def run(*words, code=0, env=None, under=(), sanitize=False, **options):
    result = subprocess.run(
        [*under, *command(*words, sanitize=sanitize)],
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=600,
        **options,
    )
    assert code is None or result.returncode == code, result.stdout[-2000:] + result.stderr
    return result


@contextlib.contextmanager
def in_progress(*words, **options):
    """A running command, once its terminal shows how much time is left."""
    terminal, its_end = pty.openpty()
    with subprocess.Popen(command(*words), stderr=its_end, **options) as process:
        os.close(its_end)
        try:
            shown = b""
            while b"left" not in shown:
                shown += os.read(terminal, 100)
            yield process
        finally:
            process.kill()
            os.close(terminal)


def children(process):
    tasks = Path(f"/proc/{process}/task").iterdir()
    return [int(word) for task in tasks for word in (task / "children").read_text().split()]


def refusal(*words, code=2, **options):
    """The one line of a command that fails, which must leave the folder as it was."""
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    result = run(*words, code=code, **options)
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr


def report(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def rows(*words, **options):
    return list(csv.DictReader(io.StringIO(run(*words, **options).stdout)))


def cases(*words, **options):
    return {case["name"]: case for case in report("check", *words, **options)["cases"]}


def reproduce(fault, env=None, under=()):
    """The exit code of a case's or fault's reproducer."""
    source = Path(fault["reproducer"]) / "reproduce.c"
    strictly = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wno-overlength-strings"]
    subprocess.run(["cc", *strictly, source, "-lOpenCL", "-o", "reproduce"], check=True)
    env = os.environ | (env or {})
    return subprocess.run([*under, "./reproduce"], env=env, capture_output=True).returncode


def counts(*words, **options):
    run("mandelbrot --counts counts.npy", *words, **options)
    return np.load("counts.npy")


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def scene_of(path):
    with Image.open(path) as image:
        return json.loads(image.info["clproof"])


def content_of(path):
    """A PNG's scene and pixels. How they are compressed can differ from run to run."""
    return scene_of(path), pixels(path).tolist()


def write(name, text):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return Path(name)


def view_flags(view):
    names = ["xpos", "ypos", "xsize", "width", "height", "max_iterations"]
    return " ".join(f"--{name.replace('_', '-')} {view[name]}" for name in names)


def exact_point(view, column, row):
    step = Fraction(view["xsize"]) / view["width"]
    x = Fraction(view["xpos"]) + (column - Fraction(view["width"], 2)) * step
    return x, Fraction(view["ypos"]) + (Fraction(view["height"], 2) - row) * step


def exact_orbit(view, column, row):
    """Each z from c on, worked out in fixed point with 128 bits to spare, and then rounded."""
    bits = 128 + Fraction(view["xsize"]).denominator.bit_length()
    x, y = cx, cy = [int(part * 2**bits) for part in exact_point(view, column, row)]
    while True:
        yield complex(x >> bits - 100, y >> bits - 100) / 2**100
        x, y = ((x + y) * (x - y) >> bits) + cx, (x * y >> bits - 1) + cy
