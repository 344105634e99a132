"""What `diagnose` adds to real programs, in time, disk and memory."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import MIB, show

FILTERS = "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl=3,sobel_opencl,hwdownload"
PROGRAMS = {
    "CLBlast": "clblast_test_xdot -q",
    "clFFT": "clFFT-client -c -x 1024 -p 2",
    "ffmpeg": "ffmpeg -nostdin -init_hw_device opencl=cl:0.0 -filter_hw_device cl -f lavfi "
    f"-i testsrc=s=160x120:d=0.2 -vf {FILTERS},format=yuv420p -f md5 -",
    "hashcat": "hashcat -b -m 0 -D 1 --force --quiet -n 1 -u 1 -T 1",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


def resident_bytes(process: int) -> int:
    """With all its descendants. A page that several share counts for each."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        lists = [path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")]
        children = [int(word) for text in lists for word in text.split()]
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))
    return 0


def run(command: str, keeps_own_cache: bool = False) -> Run:
    """PoCL's cache is kept apart from the program's, and stays."""
    if not keeps_own_cache:
        shutil.rmtree("cache", ignore_errors=True)
    folders = {"XDG_CACHE_HOME": "cache", "POCL_CACHE_DIR": "pocl"}
    env = os.environ | {name: os.path.abspath(path) for name, path in folders.items()}
    Path("cache").mkdir(exist_ok=True)
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command.split(), env=env, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.005)
    return Run(time.perf_counter() - start, peak)


def measure_program(name: str, command: str, count: int) -> None:
    diagnose = f"clproof diagnose -o out -- {command}"
    shutil.rmtree("pocl", ignore_errors=True)
    limit = 60 if name == "ffmpeg" else None
    show(f"{name}, whole diagnosis with empty caches", run(diagnose).seconds, "s", most=limit)
    ratios, own, memory = [], [], []
    for _ in range(count):
        # Under diagnose it builds from source, so that time is taken off.
        building = run(command)
        cached = run(command, keeps_own_cache=True)
        memory.append(run(diagnose).peak_bytes - cached.peak_bytes)
        found = json.loads(Path("out/report.json").read_text())
        own.append(cached.seconds)
        ratios.append(1 + (found["program_seconds"] - building.seconds) / cached.seconds)
    show(f"{name}, launches", found["launches"])
    show(f"{name}, launches judged", sum(case["judged"] for case in found["cases"]))
    show(f"{name}, own time", median(own), "s")
    show(f"{name}, captured : own time", median(ratios), "x", most=2)
    show(f"{name}, disk", found["capture_bytes"] / MIB, "MiB", most=1024)
    show(f"{name}, added memory", max(memory) / MIB, "MiB", most=1024)


def measure(count: int) -> None:
    for name, command in PROGRAMS.items():
        if shutil.which(command.split()[0]):
            measure_program(name, command, count)
