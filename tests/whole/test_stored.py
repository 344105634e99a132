"""What users stored with each version of each format still opens."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import DATA, DRIVER, NAME, cases, faults, pixels, refusal, report, run, scene_of, write

STORED = DATA / "stored"


@pytest.mark.parametrize(("name", "version"), [("picture.png", 1), ("picture-2.png", 2)])
def test_a_picture(name, version):
    run("mandelbrot", STORED / name, "-o again.png")
    stored, again = scene_of(STORED / name), scene_of("again.png")
    assert (stored.pop("version"), again["version"]) == (version, 2)
    assert stored.pop("colour_scale").items() <= again["colour_scale"].items()
    assert stored.items() <= again.items()
    assert np.abs(pixels("again.png") - pixels(STORED / name)).max() <= 2


@pytest.mark.parametrize("name", ["location-1.kfr", "location-2.kfr", "location.f3.toml"])
def test_a_saved_location(name):
    """Release 0.1 wrote the first, whose angles have the other sign."""
    scene = report("mandelbrot -W 60 -H 20", STORED / name)["scene"]
    keys = "xpos ypos xsize max_iterations flipped rotation stretch stretch_angle"
    assert [scene[key] for key in keys.split()] == ["-0.75", "0.25", "6", 90, False, 30, 2, 10]


def test_a_benchmark_report():
    [entry] = report("bench launch/* --compare", STORED / "bench.json")["benchmarks"]
    assert entry["ratio"] > 0


def test_a_soak_report():
    [stored] = json.loads((STORED / "soak.json").read_text())["soaks"]
    words = ["soak fp32 --duration 0.1 --floor 1% --baseline", STORED / "soak.json"]
    [soak] = report(*words, env=faults({NAME: "Stored"}), code=None)["soaks"]
    assert soak["loads"][0]["floor"] == pytest.approx(0.01 * stored["loads"][0]["per_second"])


def test_a_kernel_file_and_its_journals():
    kernel = STORED / "kernel-1/scale.toml"
    journal = write("run.jsonl", kernel.with_name("journal.jsonl").read_bytes())
    env = faults({NAME: "Stored", DRIVER: "1.0"})
    assert cases(kernel, "--resume", journal, env=env)["kernel/scale"]["status"] == "pass"
    stored = kernel.with_name("tuning.jsonl").read_bytes()
    run("tune --evaluations 1 --resume", write("journal", stored), kernel)
    assert Path("journal").read_bytes().startswith(stored)


def test_a_kernel_file_with_several_launches():
    [case] = cases(STORED / "kernel-2/launches.toml", sanitize=True).values()
    assert (case["status"], case["sanitized"]) == ("pass", True)


@pytest.mark.parametrize("name", ["expectations.txt", "expectations-2.txt"])
def test_expectations(name):
    found = cases("half/vload_half/global --expect", STORED / name, env=faults(launch="drop"))
    assert found["half/vload_half/global"]["expected"]


def test_an_expected_crash_still_excuses_an_api_error():
    known = write("known.txt", "version 1\nhalf/vload_half/global crash\n")
    found = cases("half/vload_half/global --expect", known, env=faults(launch="fail"))
    assert found["half/vload_half/global"]["status"] == "error"
    write(known, "version 2\nhalf/vload_half/global crash\n")
    run("check half/vload_half/global --expect", known, env=faults(launch="fail"), code=1)


def test_a_journal():
    write("run.jsonl", (STORED / "journal.jsonl").read_bytes())
    env = faults({NAME: "Stored", DRIVER: "1.0"}, launch="crash")
    found = cases("half/vload_half[24]/global --resume run.jsonl", env=env, code=1)
    # Its failure has no profile to compare with a known one, so only its pass is reused.
    assert [case["status"] for case in found.values()] == ["crash", "pass"]


def test_a_journal_with_profiles():
    write("run.jsonl", (STORED / "journal-profiles.jsonl").read_bytes())
    known = write("known.txt", "version 2\nhalf/vload_half2/global fail buffer=output\n")
    env = faults({NAME: "Stored", DRIVER: "1.0"}, launch="crash")
    found = cases("half/vload_half2/global --resume run.jsonl --expect", known, env=env)
    assert found["half/vload_half2/global"]["status"] == "fail"


def test_a_tuning():
    env = {"XDG_CONFIG_HOME": "."}
    run("tune pricing/price --scale 0.0001 --evaluations 1", env=env)
    [tuning] = Path("clproof/tunings").iterdir()
    tuning.write_text('{"version": ' + "[" * 300_000)
    assert "nests more than 32 deep" in refusal("price -x 1", env=env)
    tuning.write_bytes((STORED / "tuning.json").read_bytes())
    odd_tuning = faults(find="#define WIDTH 2\n#define CHAINS 5\n#define BATCH 8\n", build="refuse")
    run("mandelbrot -W 9 -H 9 --no-cache", env=env | odd_tuning, code=1)
    run("mandelbrot -x -0.76 -y 0.12 -xs 0.11 -W 90 -H 31 -e", env=env)
