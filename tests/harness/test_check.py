import fnmatch
import json
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from planting import SLOW, if_slow
from support import (
    CONSTANT_BYTES,
    DRIVER,
    EXTENSIONS,
    KNOWN_FAILURES,
    LOCAL_BYTES,
    MAX_GROUP,
    NAME,
    SWAPPED,
    TWO_DEVICES,
    TWO_LOADS,
    cases,
    faults,
    refusal,
    report,
    reproduce,
    run,
    write,
)


def test_a_check_of_every_suite_finds_only_known_failures():
    found = cases("" if SLOW else "--quick", "--expect", KNOWN_FAILURES)
    assert len(found) > (20_000 if SLOW else 500)
    assert [name for name in found if "unexpected_pass" in found[name]] == []


def test_every_known_failure_names_a_case():
    names = run("check --list").stdout.split()
    lines = KNOWN_FAILURES.read_text().splitlines()
    patterns = {line.split()[0] for line in lines if re.match(r"\w+/", line)}
    assert len(patterns) > 100
    assert [pattern for pattern in patterns if not fnmatch.filter(names, pattern)] == []


@pytest.mark.parametrize(
    ("case", "code"),
    [
        ("math/sin/float/4", 1),
        # test_drivers.py has this crash on a later PoCL.
        *if_slow(("half/vstore_half8/global/float/invariant-shifted", -signal.SIGSEGV)),
    ],
)
def test_a_real_fault_gets_a_reproducer_that_shows_it(case, code):
    [fault] = report("check --reproducers out", case, code=1)["faults"]
    assert reproduce(fault) == code
    assert "known" in fault
    assert fault["kernel_lines"] <= 40


def test_a_known_fault_is_named_and_still_fails_the_run():
    env = faults({NAME: "llvmpipe", DRIVER: "25.0.7"}, find="z = step_of(z)", replace="z.x = 2")
    output = run("check program/struct/*", env=env, code=1).stdout
    assert (
        "Known faults of this driver:\n  wrong result   program/struct/nested-loops: A s" in output
    )
    assert "Every failure is a known fault" in output
    other_version = env | faults({DRIVER: "26.0.7"})
    assert "known" not in run("check program/struct/*", env=other_version, code=1).stdout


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


def test_a_compiler_fault_that_needs_two_cases_is_reported_with_both():
    env = faults(find="vload_half2(", also="vload_half8(", build="crash")
    said = report("check half/vload_half?/global --reproducers out", env=env, code=1)
    [fault] = said["faults"]
    assert "only in one program with 3 other cases" in fault["detail"]
    kernel = Path(fault["reproducer"], "kernel.cl").read_text()
    assert re.findall(r"vload_half\d", kernel) == ["vload_half2", "vload_half8"]


@pytest.mark.parametrize(
    ("orders", "first"),
    [
        ({"find": "vload_half2(", "replace": "vload_half2(", "build": "kill"}, "crash"),
        ({"find": "vload_half2(", "build": "refuse"}, "fail"),
        ({"launch": "crash"}, "crash"),
        ({"launch": "fail"}, "error"),
    ],
)
def test_a_failure_that_goes_away_is_flaky(orders, first):
    env = faults(once="struck", **orders)
    result = run("check --json --reproducers out", TWO_LOADS, env=env, code=1)
    found = json.loads(result.stdout)["cases"]
    assert [(c["status"], c.get("first_status")) for c in found] == [
        ("flaky", first),
        ("pass", None),
    ]
    assert "has no reproducer" in result.stderr
    assert list(Path("out").iterdir()) == []


def test_a_wrong_result_that_goes_away_is_flaky():
    found = cases("program/fp64/*", env=faults(once="struck", launch="drop"), code=1)
    assert found["program/fp64/arithmetic"]["status"] == "flaky"


def test_a_later_pass_does_not_hide_a_failure_and_failures_come_first():
    lines = run("check", TWO_LOADS, env=faults(**SWAPPED), code=1).stdout.splitlines()
    assert lines[2] == "New faults:"
    assert lines[-1].startswith("Failed: 1 passed, 1 failed")


def test_expectations_excuse_only_what_they_name():
    def expecting(text, code):
        return cases(
            TWO_LOADS, "--expect", write("known.txt", text), env=faults(**SWAPPED), code=code
        )

    found = expecting("\ufeff# Known\r\nhalf/vload_half[24]/global fail\r\n", 0)
    assert [(c.get("expected"), c.get("unexpected_pass")) for c in found.values()] == [
        (True, None),
        (None, True),
    ]
    expecting("half/*\u00a0fail", 0)
    expecting("half/* crash", 1)
    expecting("[Another driver]\nhalf/*", 1)
    assert "line 2" in refusal("check --expect", write("bad.txt", "half/*\nhalf/* maybe"))
    assert "versions 1 and 2" in refusal("check --expect", write("bad.txt", "version 3"))


def test_a_run_writes_expectations_that_excuse_it_on_that_driver_only():
    env = faults({NAME: "A [#*\n] name"}, **SWAPPED)
    run("check --write-expectations known.txt", TWO_LOADS, env=env, code=1)
    assert "1 failed as expected" in run("check --expect known.txt", TWO_LOADS, env=env).stdout
    run("check --expect known.txt", TWO_LOADS, env=faults(**SWAPPED), code=1)
    assert "two outputs" in refusal("check --junit a --write-expectations ./a")


def test_junit_gives_failures_a_body_and_twin_devices_their_own_names():
    run(
        "check --device all --junit out.xml", TWO_LOADS, env=TWO_DEVICES | faults(**SWAPPED), code=1
    )
    root = ElementTree.parse("out.xml").getroot()
    assert len({suite.get("name") for suite in root}) == 2
    assert len({(case.get("classname"), case.get("name")) for case in root.iter("testcase")}) == 4
    assert [("expected" in f.text, "-cl-opt-disable" in f.text) for f in root.iter("failure")] == [
        (True, True)
    ] * 2


def test_junit_keeps_a_drivers_text_as_text():
    env = faults({NAME: '<b>&"\x01é', EXTENSIONS: "none"}, **SWAPPED)
    run("check --junit out.xml program/fp64/*", TWO_LOADS, env=env, code=1)
    suite = ElementTree.parse("out.xml").getroot()[0]
    assert suite.get("name").startswith('<b>&"\\x01')
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == [
        "3",
        "1",
        "0",
        "1",
    ]
    assert "no fp64" in suite.find("*/skipped").get("message")


def test_a_small_device_is_kept_within_its_limits():
    env = faults({CONSTANT_BYTES: 1024, LOCAL_BYTES: 1024, MAX_GROUP: 4, EXTENSIONS: "none"})
    found = cases("half/vload_half16/[cl]* half/vstore_half16/local/[fd]????*", env=env)
    assert {case["status"] for name, case in found.items() if "double" not in name} == {"pass"}
    assert found["half/vstore_half16/local/double"]["detail"] == "the device has no fp64"


def test_timing_gives_average_and_best():
    [case] = report("check half/vload_half4/global -t -i 2")["cases"]
    assert 0 < case["best_ns"] <= case["average_ns"]
