"""`clproof diagnose`, on the programs of host_program.py."""

import json
import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from planting import SLOW
from support import (
    PROGRAM,
    ROOT,
    TWO_DEVICES,
    cases,
    faults,
    own_cache,
    refusal,
    report,
    reproduce,
    run,
)

HOST = [Path(sys.executable), ROOT / "tests/support/host_program.py"]


def diagnose(scenario, flags="", *, code, stdin="", **options):
    """The command's result, its report and its one case."""
    result = run("diagnose -o out", flags, "--", *HOST, scenario, code=code, input=stdin, **options)
    found = json.loads(Path("out/report.json").read_text())
    [case] = found["cases"]
    return result, found, case


def kernel_file(case):
    return Path("out", case["kernel_file"])


def place_of(case):
    [finding] = case["findings"]
    return case["blame"], finding["kind"], finding["file"], finding["line"]


def test_the_program_keeps_its_streams_and_nothing_is_left_behind():
    Path("temporary").mkdir()
    env = {"TMPDIR": os.path.abspath("temporary")}
    result = run("diagnose --", *HOST, "once", input="typed", env=env)
    assert result.stdout == "[1 2] typed\n"
    assert "exited with 7" in result.stderr
    assert "kernel/gather" in result.stderr
    assert [path.name for path in Path().rglob("*")] == ["temporary"]


def test_a_bug_in_one_launch_of_hundreds_gets_a_private_kernel_file():
    result, found, case = diagnose("hundreds", code=1)
    assert (found["launches"], found["program_exit_code"]) == (300, 0)
    assert (case["kernel"], case["launch"], case["judged"]) == ("gather", 217, 217)
    assert place_of(case) == ("kernel", "out-of-bounds", "source", 3)
    assert "y[i] = x[at[i]] + add;" in result.stderr
    assert all(path.stat().st_mode & 0o077 == 0 for path in [Path("out"), *Path("out").rglob("*")])
    # The program never wrote it, so it held the process's leftovers.
    assert tomllib.loads(kernel_file(case).read_text())["arguments"]["y"]["fill"] == 0
    [again] = cases(kernel_file(case), sanitize=True, code=1).values()
    assert again["findings"][0]["message"] == case["findings"][0]["message"]


@pytest.mark.parametrize(
    ("flags", "code", "left_out"),
    [
        ("--launches 1-2,299-", 0, {"not-chosen": 296}),
        ("--kernel scatter*", 3, {"not-chosen": 300}),
    ],
)
def test_what_is_left_out_is_counted_and_never_passes(flags, code, left_out):
    assert diagnose("hundreds", flags, code=code)[2]["left_out"] == left_out


def test_the_limit_on_disk_holds():
    _, found, case = diagnose("large_input", "--max-disk 1M", code=3)
    assert case["left_out"] == {"disk": 8}
    assert found["capture_bytes"] <= 2**20


def test_an_unjudged_launch_keeps_a_run_from_passing():
    result = run("diagnose --", *HOST, "partly_shared")
    assert "Nothing found, but 1 launch could not be judged: 1 passed" in result.stderr
    run("diagnose --strict --", *HOST, "partly_shared", code=3)


def test_launches_that_cannot_be_captured_still_run():
    result, _, case = diagnose("beyond_capture", code=3)
    assert (result.stdout, case["status"]) == ("2\n", "skip")
    assert case["left_out"] == {"svm": 1, "waiting": 1}


def test_threads_queues_and_child_processes_on_two_devices():
    _, found, case = diagnose(
        "threads_and_a_child", "--reference-device 0:1", code=0, env=TWO_DEVICES
    )
    assert (case["launches"], case["judged"], case.get("detail")) == (41, 41, None)
    assert found["devices"][1]["is_reference"]


def test_a_large_input_is_read_again_whenever_the_program_writes_it():
    _, _, case = diagnose("large_input", code=0)
    assert (case["judged"], case.get("detail")) == (8, None)


def test_a_program_with_its_own_cache_is_judged_on_its_second_run():
    diagnose("own_cache", code=1)
    cached = Path("kernels.bin").read_bytes()
    assert place_of(diagnose("own_cache", code=1)[2])[0] == "kernel"
    assert Path("kernels.bin").read_bytes() == cached
    assert diagnose("own_cache", code=3, env=own_cache())[2]["left_out"] == {"binary": 1}


def test_linked_sources_keep_their_own_lines_and_macros():
    assert place_of(diagnose("linked", code=1)[2]) == ("kernel", "out-of-bounds", "source-2", 3)


def test_headers_that_the_program_removes_are_kept():
    _, _, case = diagnose("passing_headers", code=1)
    assert place_of(case)[2:] == (os.path.abspath("headers/gather.h"), 3)
    assert list(kernel_file(case).parent.rglob("gather.h"))


def test_the_launch_that_crashed_is_kept():
    _, found, case = diagnose("once 1 2000000000", code=1)
    assert (case["status"], found["program_exit_code"]) == ("crash", 128 + signal.SIGSEGV)
    assert place_of(case)[:2] == ("kernel", "out-of-bounds")


def test_a_launch_that_ends_a_background_process_is_sanitized():
    env = faults(launch="kill", once="killed")
    wrapper = [Path("sh"), Path("-c"), Path('"$@" &'), Path("sh")]
    result = run("diagnose --", *wrapper, *HOST, "once 1 16", code=1, env=env)
    assert "out-of-bounds" in result.stderr


def test_a_wrong_float_that_does_not_come_back_is_flaky():
    env = faults(kernel="wave", when="50", effect="flip 0 0 1073741824")
    _, _, case = diagnose("repeated", code=1, env=env)
    assert (case["status"], case["launch"], case["blame"]) == ("flaky", 50, "unknown")


def test_errors_that_the_program_ignores_are_shown():
    result, found, case = diagnose("ignored_errors", code=0)
    assert (found["failed_builds"], case["left_out"]) == (1, {"refused": 1})
    assert "CL_INVALID_WORK_GROUP_SIZE" in result.stderr


def test_only_unchanged_evidence_is_replaced():
    paths = [kernel_file(diagnose("once", code=0)[2]) for _ in range(2)]
    edited = paths[0].with_name("kernel.cl")
    edited.write_text("mine")
    assert paths[0] == paths[1] != kernel_file(diagnose("once", code=0)[2])
    assert edited.read_text() == "mine"


def test_the_launch_that_hangs_is_kept():
    _, _, case = diagnose(
        "lingering", "--timeout 1", code=1, env=faults(launch="hang", once="hung")
    )
    assert (case["status"], case["blame"]) == ("timeout", "kernel")


def test_an_interrupt_ends_the_program_and_judges_its_launches():
    words = [PROGRAM, "diagnose", "--", *HOST, "lingering"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as own:
        assert own.stdout.readline() == "launched\n"
        own.terminate()
        assert "out-of-bounds" in own.stderr.read()


def test_every_kind_of_argument_is_judged_and_becomes_a_kernel_file():
    _, _, case = diagnose("every_argument", code=0)
    assert (case["sanitized"], case.get("detail")) == (True, None)
    file = tomllib.loads(kernel_file(case).read_text())
    assert file["offset"] == [2, 1]
    assert file["arguments"]["part"] == {"buffer": "a", "start": 1024, "size": 32}
    assert report("bench", kernel_file(case))["benchmarks"][0]["seconds"] > 0


def test_padding_is_not_judged_in_the_launch_or_in_its_kernel_file():
    _, _, case = diagnose("padded", code=0)
    arguments = tomllib.loads(kernel_file(case).read_text())["arguments"]
    assert arguments["items"]["padding"] == [0, 1, 1, 1, 0, 0, 0, 0]
    assert (arguments["points"]["size"], arguments["points"]["output"]) == (24, True)
    run("check", kernel_file(case))


def test_relaxed_maths_and_the_order_of_atomics_are_no_faults():
    _, _, case = diagnose("inexact", code=0)
    assert case["sanitized"]
    run("check", kernel_file(case))


def test_a_drivers_fault_gets_a_reduced_reproducer():
    env = faults(find="1000 + i", replace="1001 + i", optimised="1")
    _, _, case = diagnose("buried", code=1, env=env)
    assert case["blame"] == "driver"
    folder = Path("out", case["reproducer"])
    assert "twice" not in (folder / "kernel.cl").read_text()
    assert (reproduce({"reproducer": folder}, env), reproduce({"reproducer": folder})) == (1, 0)
    run("check", kernel_file(case), env=env, code=1)


@pytest.mark.skipif(not SLOW, reason="each step of reducing it is two builds")
def test_a_fault_that_pocl_has_without_its_optimiser_too():
    _, _, case = diagnose("untaken_return", code=1)
    assert case["blame"] == "driver"
    assert case["kernel_lines"] <= 12


def test_a_real_librarys_sum_passes():
    result = run("diagnose --", *HOST, "algorithm sum")
    assert result.stdout == "199990000\n"
    assert "Passed! 2 passed" in result.stderr


@pytest.mark.skipif(not SLOW, reason="its kernels take long to compile")
def test_a_real_librarys_scan_has_a_race():
    """It reads what another work-item wrote to global memory, after only a local fence."""
    result = run("diagnose --", *HOST, "algorithm cumsum", code=1)
    assert "fail kernel/scan_lev1: launch 1: race" in result.stderr


def test_a_program_that_cannot_start_or_launches_nothing():
    assert "cannot start 'absent'" in refusal("diagnose -- absent")
    assert "no kernel was launched" in refusal("diagnose -- true")
    assert "name a program" in refusal("diagnose")
