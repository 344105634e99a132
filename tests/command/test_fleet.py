"""Several local ranks, each with a PoCL device of its own, and some with a planted fault."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM, counts, faults, pixels, run

SWAPPED = faults(find="vload_half2(from, in)", replace="vload_half2(from, in).yx")
NO_DRIVER = {"OCL_ICD_VENDORS": "absent"}
POSTER = "-x -0.76 -y 0.12 -xs 0.11 -W 300 -H 257"


def fleet(words, *ranks, code=0):
    """Each of `ranks` is what that rank's environment adds."""
    line = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    line += ["--mca", "btl", "self,vader"]
    # Open MPI 5.0.7 crashes when each rank has its own command, so a shell picks the environment.
    for rank, env in enumerate(ranks):
        exports = (f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        Path(f"rank{rank}.sh").write_text("".join(exports))
    line += [
        "-n",
        str(len(ranks)),
        "sh",
        "-c",
        '. ./rank$OMPI_COMM_WORLD_RANK.sh && exec "$@"',
        "sh",
    ]
    line += [f"{PROGRAM}-fleet", *words.split()]
    devices = {"POCL_DEVICES": "pthread pthread pthread pthread"}
    # Open MPI 4 and 5 each have their own way to keep quiet about a rank's exit code.
    quiet = {"OMPI_MCA_orte_execute_quiet": "1", "PRTE_MCA_prte_execute_quiet": "1"}
    result = subprocess.run(
        line, env=os.environ | devices | quiet, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == code, result.stdout + result.stderr
    return result


def ranks_of(words, *ranks, code=0):
    return json.loads(fleet(words + " --json", *ranks, code=code).stdout)["ranks"]


def test_check_names_the_device_that_is_wrong_and_the_rank_without_one():
    lines = fleet(
        "check half/vload_half2/global", {}, SWAPPED, NO_DRIVER, {}, {}, code=1
    ).stdout.splitlines()
    by_rank = {int(line.split("rank ")[1][0]): line for line in lines[:-1]}
    assert all(line.startswith(os.uname().nodename.split(".")[0]) for line in lines[:-1])
    assert "device 0" in by_rank[0]
    assert by_rank[0].endswith(": ok")
    assert "device 1" in by_rank[1]
    assert "1 of 1 wrong, first half/vload_half2/global" in by_rank[1]
    assert "no OpenCL driver" in by_rank[2]
    assert "4 devices went to lower ranks" in by_rank[4]
    assert lines[-1].startswith("Failed: 3 of 5 ranks answered")


def test_bench_names_the_slow_device_and_survives_a_crash_and_a_hang():
    slow = faults(
        find="{ ++*total;", replace="{ for (volatile int k = 0; k < 30000000; ++k); ++*total;"
    )
    found = ranks_of("bench launch/* --no-cache --scale 0.1", {}, slow)
    assert [rank["benchmarks"][0].get("slow") for rank in found] == [None, True]
    found = ranks_of(
        "bench launch/* --scale 0.1 --timeout 8",
        faults(launch="crash"),
        faults(launch="hang"),
        {},
        code=1,
    )
    assert [rank.get("fault") for rank in found] == ["crash", "timeout", None]


@pytest.mark.parametrize("view", [POSTER + " --palette ember", "-y 1 -xs 1e-40 -W 70 -H 53"])
def test_a_poster_has_the_pixels_of_one_process(view):
    found = ranks_of(f"mandelbrot {view} -e -o shared.png --counts shared.npy", {}, {}, NO_DRIVER)
    assert min(rank["pieces"] for rank in found[:2]) > 0
    assert (counts(view, "-o alone.png") == np.load("shared.npy")).all()
    assert Path("alone.png").read_bytes() == Path("shared.png").read_bytes()


def test_counts_come_with_an_antialiased_poster():
    fleet(f"mandelbrot {POSTER} --antialias 2 -o shared.png --counts shared.npy", {}, {})
    assert (counts(POSTER, "--antialias 2 -o alone.png") == np.load("shared.npy")).all()
    assert Path("alone.png").read_bytes() == Path("shared.png").read_bytes()


def test_the_bands_of_a_device_that_fails_go_to_the_others():
    found = ranks_of(
        f"mandelbrot {POSTER} -e -o shared.png",
        {},
        faults(launch="crash"),
        faults(launch="drop"),
        code=1,
    )
    assert [rank.get("fault") for rank in found] == [None, "crash", "fail"]
    run("mandelbrot -o alone.png", POSTER)
    assert (pixels("alone.png") == pixels("shared.png")).all()


def test_a_film_is_shared_and_resumed():
    film = "mandelbrot -y 1 -xs 1e-20 -W 40 -H 18 --frames 5 -o "
    run(film + "alone")
    assert sum(rank["pieces"] for rank in ranks_of(film + "shared", {}, {})) == 5
    for path in Path("alone").iterdir():
        assert path.read_bytes() == Path("shared", path.name).read_bytes()
    Path("shared/frame-00002.png").unlink()
    assert sum(rank["pieces"] for rank in ranks_of(film + "shared", {}, {})) == 1


@pytest.mark.parametrize("words", ["check --bogus", "check nothing", "mandelbrot -o absent/a.png"])
def test_bad_arguments_are_said_once_and_end_every_rank(words):
    assert fleet(words, {}, {}, code=2).stderr.count("clproof: ") == 1


def test_with_no_device_at_all_nothing_is_written():
    fleet("mandelbrot", NO_DRIVER, NO_DRIVER, code=3)
    assert [path for path in Path().iterdir() if path.suffix != ".sh"] == []
