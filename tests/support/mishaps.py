"""Jobs that write files, and a shell and a folder to run them in."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from kernel_files import RIGHT, SCALE, SCALE_ARGUMENTS, scale_file
from support import (
    BOOK,
    ON_PATH,
    write,
)

PICTURE = "mandelbrot -W 16 -H 16"
CASE = "half/vload_half2/global"
# Each ends with the flag that names its file, and has a warning to give.
WRITERS = {
    "picture": (f"{PICTURE} --device gpu -p 0 -o", b"\x89PNG", b"IEND\xaeB`\x82"),
    "book": (f"price {BOOK} --device gpu -p 0 -o", b"name,", b"ok\n"),
    "check": (f"check {CASE} --device gpu -p 0 --junit", b"<?xml", b"</testsuites>\n"),
    "soak": ("soak fp32 --duration 0.1 -p 0 --junit", b"<?xml", b"</testsuites>\n"),
}
IN_OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
NEEDS_MOUNTS = pytest.mark.skipif(
    subprocess.run([*IN_OWN_MOUNTS, "true"], capture_output=True).returncode != 0,
    reason="this user may not mount",
)


def shell(line, under=(), env=None):
    env = os.environ | ON_PATH | (env or {})
    words = [*under, "bash", "-ec", line]
    return subprocess.run(words, env=env, capture_output=True, text=True, timeout=120)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def write_inputs() -> None:
    """An input of each kind, most with names that do not say what they are."""
    scale_file(name="a.toml")
    scale_file(name="b.toml")
    write("gain.h", "#define GAIN 2\n")
    write("source", '#include "gain.h"\n' + SCALE.replace("BODY", RIGHT))
    launch = 'version = 1\nsource = "source"\nkernel = "scale"\nglobal = [64]\n'
    write("c.toml", f"{launch}[arguments]{SCALE_ARGUMENTS}")
    write("known", "version 1\nhalf/* fail\n")
    write("notes", "Not an output.\n")
    write("flags", "-DONE=1\n")
    write("f.map", "0 0 0\n255 255 255\n")
    write("b.csv", BOOK.read_bytes())
    load = {"name": "fp32", "status": "pass", "per_second": 1}
    soak = {"devices": [{"name": "Card"}], "soaks": [{"device": 0, "loads": [load]}]}
    write("rates", json.dumps({"version": 1, "scale": 1, "benchmarks": []} | soak))
    Path("soft").symlink_to("known")
    Path("hard").hardlink_to("known")
