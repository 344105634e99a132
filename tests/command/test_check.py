import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import (
    CONSTANT_BYTES,
    EXTENSIONS,
    KNOWN_FAILURES,
    LOCAL_BYTES,
    MAX_GROUP,
    NAME,
    cases,
    command,
    faults,
    refusal,
    report,
    run,
    write,
)

TWO = "half/vload_half2/global half/vload_half4/global"
SWAPPED = {"find": "vload_half2(from, in)", "replace": "vload_half2(from, in).yx"}


def reproduce(case, env=None):
    source = Path(case["reproducer"]) / "reproduce.c"
    subprocess.run(["cc", "-Wall", "-Werror", source, "-lOpenCL", "-o", "reproduce"], check=True)
    return subprocess.run(
        "./reproduce", env=os.environ | (env or {}), capture_output=True
    ).returncode


def test_the_whole_check_finds_only_known_failures_and_their_reproducers_crash():
    found = cases("--expect", KNOWN_FAILURES, "--reproducers out")
    assert len(found) == 885
    for case in [case for case in found.values() if case["status"] == "crash"][:1]:
        assert reproduce(case) == -signal.SIGSEGV
        run("check", case["name"], code=1)


def test_every_function_is_listed_in_every_space():
    names = set(run("check --list").stdout.split())
    for width in ["", 2, 3, 4, 8, 16]:
        for aligned in ["", "a"] if width else [""]:
            for space in ["global", "local", "private"]:
                assert {
                    f"half/vload{aligned}_half{width}/{s}" for s in (space, "constant")
                } <= names
                for mode in ["", "_rte", "_rtz", "_rtp", "_rtn"]:
                    stem = f"half/vstore{aligned}_half{width}{mode}/{space}/"
                    assert {stem + "float", stem + "double"} <= names
    assert not any("/vloada_half/" in name or "/vstorea_half/" in name for name in names)


@pytest.mark.parametrize(("build", "status"), [("crash", "crash"), ("refuse", "fail")])
def test_a_compiler_fault_is_pinned_to_its_case_and_the_rest_run(build, status):
    found = cases("half/vload_half?/global", env=faults(find="vload_half3(", build=build), code=1)
    assert [case["status"] for case in found.values()] == ["pass", status, "pass", "pass"]


def test_a_later_pass_does_not_hide_a_failure_and_failures_come_first():
    lines = run("check", TWO, env=faults(**SWAPPED), code=1).stdout.splitlines()
    assert lines[1] == "Failures:"
    assert lines[-1].startswith("Failed: 1 passed, 1 failed")


@pytest.mark.parametrize(
    ("name", "orders"),
    [
        ("half/vload_half2/global", SWAPPED),
        ("half/vstore_half_rtp/local/double", {"find": "_rtp(", "replace": "_rtn("}),
        ("program/fp64/arithmetic", {"find": "sqrt(b)", "replace": "b"}),
        ("workload/pricing/price", {"find": "sqrt(m.time)", "replace": "sqrt(m.time + 1e-14)"}),
        ("workload/mandelbrot/float", {"find": ".steps) + done", "replace": ".steps) + done + 1"}),
    ],
)
def test_a_reproducer_fails_with_the_fault_and_passes_without(name, orders):
    env = faults({NAME: 'Evil "*/ \\ %s ??/'}, **orders)
    case = cases(name, "--reproducers out", env=env, code=1)[name]
    assert reproduce(case, env) == 1
    assert reproduce(case) == 0


def test_expectations_excuse_only_what_they_name():
    def expecting(text, code):
        return cases(TWO, "--expect", write("known.txt", text), env=faults(**SWAPPED), code=code)

    found = expecting("\ufeff# Known\r\nhalf/vload_half[24]/global fail\r\n", 0)
    assert [(c.get("expected"), c.get("unexpected_pass")) for c in found.values()] == [
        (True, None),
        (None, True),
    ]
    expecting("half/* crash", 1)
    expecting("[Another driver]\nhalf/*", 1)
    assert "line 2" in refusal("check --expect", write("bad.txt", "half/*\nhalf/* maybe"))
    assert "version 1" in refusal("check --expect", write("bad.txt", "version 2"))


def test_junit_keeps_a_drivers_text_as_text():
    env = faults({NAME: '<b>&"\x01é', EXTENSIONS: "none"}, **SWAPPED)
    run("check --junit out.xml program/fp64/*", TWO, env=env, code=1)
    suite = ElementTree.parse("out.xml").getroot()[0]
    assert suite.get("name").startswith('<b>&"\\x01')
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "3",
        "1",
        "0",
        "1",
    ]
    assert "advertise" in suite.find("*/skipped").get("message")


def test_a_small_device_is_kept_within_its_limits():
    env = faults({CONSTANT_BYTES: 1024, LOCAL_BYTES: 1024, MAX_GROUP: 4, EXTENSIONS: "none"})
    found = cases("half/vload_half16/[cl]* half/vstore_half16/local/[fd]????*", env=env)
    assert {case["status"] for name, case in found.items() if "double" not in name} == {"pass"}
    assert found["half/vstore_half16/local/double"]["detail"] == "the device has no fp64"


def test_timing_gives_average_and_best():
    [case] = report("check half/vload_half4/global -t -i 2")["cases"]
    assert 0 < case["best_ns"] <= case["average_ns"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_command(how):
    def children():
        lists = Path(f"/proc/{process.pid}/task").glob("*/children")
        return [child for path in lists for child in path.read_text().split()]

    process = subprocess.Popen(
        command("check", TWO), env=os.environ | faults(launch="hang"), stderr=subprocess.PIPE
    )
    while not children():
        time.sleep(0.05)
    process.send_signal(how)
    process.communicate(timeout=60)  # A child that lived would hold the pipe open.
    assert process.returncode == -how
