"""The fleet's commands, with planted faults in some ranks."""

import json
import os
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from bad_cards import BAD_CARDS, BRIEF, assert_blamed, assert_slowed_by_a_fifth, bad_card, paced
from fleets import NO_DRIVER, fleet, fork_killer, ranks_of
from support import (
    EXTENSIONS,
    KNOWN_FAILURES,
    NAME,
    TWO_DEVICES,
    content_of,
    counts,
    faults,
    pixels,
    report,
    reproduce,
    run,
    write,
)

CASE = "half/vload_half2/global"
SWAPPED = faults(find="vload_half2(from, in)", replace="vload_half2(from, in).yx")
POSTER = "-x -0.76 -y 0.12 -xs 0.11 -W 100 -H 67"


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


def test_check_has_the_same_verdicts_as_on_one_host():
    chosen = (
        f"check math/tanh/float/1 image/write_imagef/RGBA/UNORM_INT8/nan --expect {KNOWN_FAILURES}"
    )
    advised = faults(find="in[i])", replace="(float4)0.5f)", only="write_image")
    said = fleet(chosen, advised, faults(find="tanh(", replace="sinh("), code=1).stdout
    assert "1 advisory, first image/" in said
    assert said.count("): ok") == said.count("Not the known failure: x is") == 1


def junit_outcomes():
    tests = ET.parse("out.xml").iter("testcase")
    return {
        (test.get("classname"), test.get("name")): [each.tag for each in test] for test in tests
    }


def test_check_writes_junit_and_reproducers_from_every_rank():
    found = ranks_of(
        f"check {CASE} --junit out.xml --reproducers out", {}, SWAPPED, NO_DRIVER, code=1
    )
    assert junit_outcomes() == {
        ("rank-0.half", CASE): [],
        ("rank-1.half", CASE): ["failure"],
        ("rank-2.clproof", "clproof/rank"): ["error"],
    }
    (fault,) = found[1]["faults"]
    assert fault["reproducer"] == "out/rank-1/half.vload_half2.global"
    assert fault["reproducer"] in Path("out.xml").read_text()
    assert (reproduce(fault, TWO_DEVICES | SWAPPED), reproduce(fault, TWO_DEVICES)) == (1, 0)

    write("known.txt", CASE)
    fleet(f"check {CASE} --junit out.xml --expect known.txt", SWAPPED)
    assert junit_outcomes() == {("rank-0.half", CASE): ["skipped"]}


def test_an_output_that_fails_costs_check_no_report():
    Path("out").mkdir()
    write("out/rank-0", "A file where the folder should be.")
    result = fleet(f"check {CASE} --reproducers out", SWAPPED, code=1)
    assert "cannot make the folder" in result.stderr
    assert f"{CASE} has no reproducer" in result.stdout
    assert ": ok" in fleet(f"check {CASE} --junit /dev/full", {}, code=2).stdout


def test_each_model_shares_one_check_and_takes_over_a_lost_shard():
    words = "check api/clEnqueueReadBuffer/* --sharded"
    names = sorted(
        case["name"] for case in report("check api/clEnqueueReadBuffer/* --list")["cases"]
    )
    known = f"--expect {KNOWN_FAILURES}"
    # This rank's worker cannot start processes of its own, so its shard gives no result.
    lost = {"LD_PRELOAD": fork_killer("worker")}
    found = ranks_of(f"{words} {known}", {}, faults({NAME: "Other"}), {}, lost, code=1)
    first, other, second, none = ([case["name"] for case in rank["cases"]] for rank in found)
    assert sorted(first + second) == sorted(other) == names
    assert first
    assert second
    assert (none, found[3]["fault"]) == ([], "crash")


def test_no_rank_forks_once_mpi_has_started():
    guard = {"LD_PRELOAD": fork_killer("mpi")}
    found = ranks_of(f"check {CASE}", guard, guard)
    assert [rank["cases"][0]["status"] for rank in found] == ["pass", "pass"]
    found = ranks_of("soak fp32 --duration 0.1", guard | faults(launch="crash"), guard, code=1)
    assert [rank.get("fault") for rank in found] == ["crash", None]


def test_soak_blames_the_ranks_that_are_wrong():
    ranks = bad_card("flipped bit"), {}, bad_card("alias")
    found = json.loads(fleet(f"soak fp64 memory {BRIEF} --json", *ranks, code=1).stdout)
    assert [soak["passed"] for soak in found["soaks"]] == [False, True, False]
    for rank, name in [(0, "flipped bit"), (2, "alias")]:
        soak = found["soaks"][rank]
        assert (soak["rank"], found["devices"][soak["device"]]["index"]) == (rank, rank)
        assert_blamed(soak, BAD_CARDS[name][1])


def test_soak_names_the_rank_that_slows_and_gates_on_a_fleets_own_report():
    saved = fleet(
        "soak fp32 --duration 1 --json", paced(20, 20), paced(20, 25, 12), paced(20, 20)
    ).stdout
    soaks = json.loads(saved)["soaks"]
    assert_slowed_by_a_fifth(soaks[1], 12)
    assert [soak["loads"][0].get("slow") for soak in soaks] == [None, True, None]
    assert soaks[0]["warnings"] == soaks[2]["warnings"] == []
    write("saved.json", saved)
    gated = fleet(
        f"soak fp32 {BRIEF} --json --baseline saved.json", paced(25, 25), paced(20, 20), code=1
    )
    assert [soak["passed"] for soak in json.loads(gated.stdout)["soaks"]] == [False, True]


def test_soak_counts_each_hosts_devices():
    words = "soak fp32 --duration 0.1 --expect-devices 2 --prometheus out.prom"
    result = fleet(words, {}, NO_DRIVER, code=3)
    assert "has 4 devices but 2 ranks" in result.stderr
    text = result.stdout
    assert "rank 1: unavailable: no OpenCL driver" in text
    assert "has 1 device, where 2 are expected" in text
    assert "clproof_soak_failed 1" in Path("out.prom").read_text()


def test_bench_names_the_slow_device():
    slow = faults(
        find="{ ++*total;", replace="{ for (volatile int k = 0; k < 3000000; ++k); ++*total;"
    )
    found = ranks_of("bench launch/* --no-cache --scale 0.01", {}, slow)
    assert [rank["benchmarks"][0].get("slow") for rank in found] == [None, True]


def test_bench_ends_a_rank_at_its_first_crash_or_hang():
    words = "bench memory/read launch/* --scale 0.001"
    names = [each["name"] for each in report(words)["benchmarks"]]
    ranks = faults(launch="crash"), faults(launch="hang"), {}
    found = json.loads(fleet(f"{words} --timeout 2 --json", *ranks, code=1).stdout)
    crashed, hung, sound = found["ranks"]
    assert (crashed["fault"], hung["fault"], sound.get("fault")) == ("crash", "timeout", None)
    assert crashed["detail"].startswith(f"{names[0]}: the process died of SIG")
    assert hung["detail"].startswith(f"{names[0]}: no answer in 2 s")
    assert "benchmarks" not in crashed | hung
    assert [each["name"] for each in sound["benchmarks"]] == names


@pytest.mark.parametrize("view", [POSTER + " --palette ember", "-y 1 -xs 1e-40 -W 70 -H 53"])
def test_a_poster_has_the_pixels_of_one_process(view):
    found = ranks_of(f"mandelbrot {view} -e -o shared.png --counts shared.npy", {}, {}, NO_DRIVER)
    assert min(rank["pieces"] for rank in found[:2]) > 0
    assert (counts(view, "-o alone.png") == np.load("shared.npy")).all()
    assert content_of("alone.png") == content_of("shared.png")


def test_counts_come_with_an_antialiased_poster():
    fleet(f"mandelbrot {POSTER} --antialias 2 -o shared.png --counts shared.npy", {}, {})
    assert (counts(POSTER, "--antialias 2 -o alone.png") == np.load("shared.npy")).all()
    assert content_of("alone.png") == content_of("shared.png")


def test_shading_distances_and_an_exr_are_those_of_one_process():
    flags = f"mandelbrot {POSTER} --shading both --distances {{0}}.npy -o {{0}}.exr"
    run(flags.format("alone"))  # First, or both ranks would compile the program.
    fleet(flags.format("shared"), {}, {})
    for extension in (".npy", ".exr"):
        assert Path("shared" + extension).read_bytes() == Path("alone" + extension).read_bytes()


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
    for name in (f"frame-{index:05}.png" for index in range(5)):
        assert content_of(Path("alone", name)) == content_of(Path("shared", name))
    Path("shared/frame-00002.png").unlink()
    assert sum(rank["pieces"] for rank in ranks_of(film + "shared", {}, {})) == 1


@pytest.mark.parametrize("words", ["check --bogus", "check nothing", "mandelbrot -o absent/a.png"])
def test_bad_arguments_are_said_once_and_end_every_rank(words):
    assert fleet(words, {}, {}, code=2).stderr.count("clproof: ") == 1


def test_with_no_device_at_all_nothing_is_written():
    fleet("mandelbrot", NO_DRIVER, NO_DRIVER, code=3)
    assert [path for path in Path().iterdir() if path.suffix != ".sh"] == []


@pytest.mark.parametrize(
    ("words", "remark"),
    [
        ("check program/fp64/*", "nothing verified"),
        ("bench pricing/price --scale 0.002", "ran nothing"),
    ],
)
def test_skipping_everything_is_no_pass(words, remark):
    said = fleet(words, faults({EXTENSIONS: "none"}), code=3).stdout
    assert remark in said
    assert said.splitlines()[-1].startswith("Not verified:")


def test_its_outputs_do_not_replace_its_inputs() -> None:
    known = write("known", "version 1\n")
    result = fleet("check program/fp64/* --expect known --junit known", {}, code=2)
    assert "would replace the --expect file" in result.stderr
    assert known.read_text() == "version 1\n"
