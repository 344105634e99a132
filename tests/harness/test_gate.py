"""`check` in a driver team's CI: comparing, lists of cases, bisecting, and the summary."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from planting import source
from support import SWAPPED, TWO_LOADS, command, faults, refusal, report, reproduce, run, write

SWAPPED_CASE, OTHER_CASE = TWO_LOADS.split()
NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}


def saved(*words, **options):
    return write("before.json", run("check --json", *words, **options).stdout)


def test_only_what_is_new_or_worse_fails_a_comparison():
    env = faults(**SWAPPED)
    before = saved(TWO_LOADS, env=env, code=1)
    same = run("check --compare", before, TWO_LOADS, env=env).stdout
    assert "0 new, 0 worse, 0 fixed" in same
    assert SWAPPED_CASE not in same
    fixed = run("check --compare", before, TWO_LOADS).stdout
    assert f"Fixed since the earlier report:\n  {SWAPPED_CASE}\n" in fixed
    crashing = faults(find=SWAPPED["find"], build="crash")
    worse = run("check --compare", before, TWO_LOADS, env=crashing, code=1).stdout
    assert "Worse than before: the status is crash, not fail" in worse
    new = report("check --compare", saved(TWO_LOADS), TWO_LOADS, env=env, code=1)
    assert [case.get("change") for case in new["cases"]] == ["new", None]


def test_a_comparison_takes_the_reports_seed_and_refuses_other_files():
    before = saved(OTHER_CASE, "--seed 5")
    assert report("check --compare", before, OTHER_CASE)["seed"] == 5
    listing = saved("--list", OTHER_CASE)
    assert "is not the output of 'clproof check --json'" in refusal("check --compare", listing)


def test_a_list_chooses_cases():
    lines = (
        f"\ufeff# Loads\r\n{SWAPPED_CASE}  # Slow\r\n\r\n generated/calls/[12]\ngenerated/calls/99"
    )
    names = run("check --list --cases", write("cases.txt", lines), OTHER_CASE).stdout.split()
    assert names == [SWAPPED_CASE, OTHER_CASE, *(f"generated/calls/{n}" for n in (1, 2, 99))]
    first, second = write("a.txt", SWAPPED_CASE), write("b.txt", OTHER_CASE)
    assert run("check --list --cases", first, "--cases", second).stdout.split() == names[:2]
    assert "names no case" in refusal("check --cases", write("cases.txt", "# None\n"))
    assert "no case matches 'half/nothing'" in refusal(
        "check --cases", write("cases.txt", "half/nothing")
    )


@pytest.mark.parametrize(
    ("words", "env", "code"),
    [
        (SWAPPED_CASE, {}, 0),
        (SWAPPED_CASE, faults(**SWAPPED), 1),
        (SWAPPED_CASE, faults(find=SWAPPED["find"], build="crash"), 1),
        (SWAPPED_CASE, NO_DRIVER, 125),
        (SWAPPED_CASE, faults(arguments="clGetDeviceInfo 1 = 0"), 125),
        (SWAPPED_CASE, faults(arguments="clGetDeviceInfo 3 = 8"), 125),
        ("program/fp16/arithmetic", {}, 125),
        ("half/nothing", {}, 128),
        ("--no-such-flag", {}, 128),
    ],
)
def test_bisection_gets_its_exit_codes(words, env, code):
    run("check --bisect", words, env=env, code=code)


def test_the_summary_has_a_line_for_each_fault_with_new_and_serious_ones_first():
    names = ["math/tanh/float/1", "math/sinpi/float/1/zero-sign", "api/*/error/read-and-invalidate"]
    lines = run("check -q", *names, SWAPPED_CASE, env=faults(**SWAPPED), code=1).stdout.splitlines()
    assert [line[:15].strip() for line in lines[:-1]] == [
        "New faults:",
        "wrong result",
        "Known faults of",
        "special value",
        "error code",
        "sign of zero",
    ]
    assert "0x" not in "".join(lines)
    verbose = run("check --verbose", SWAPPED_CASE, env=faults(**SWAPPED), code=1).stdout
    assert "lane" in verbose


def test_a_failure_and_its_reproducer_cite_the_rule():
    said = report("check --reproducers out", SWAPPED_CASE, env=faults(**SWAPPED), code=1)
    rule = 'OpenCL C specification 3.0, "Vector Data Load and Store Functions"'
    assert said["cases"][0]["rule"] == said["faults"][0]["rule"] == rule
    text = Path(said["faults"][0]["reproducer"], "reproduce.c").read_text()
    assert rule.replace('"', '\\"') in text


def test_an_interrupted_reduction_keeps_its_kernel():
    # The compiler loses the body of a kernel with a loop, and hangs on the first step with none.
    wrong = source(r"(kernel void test\(.*\)) \{[\s\S]*for \([\s\S]*", "$1 {}")
    edits = f"{wrong['find']}\n{wrong['replace']}\n"
    hanging = source(r"^(?![\s\S]*for \()", "") | {"build": "hang"}
    env = faults(edits=edits, once=os.path.abspath("hung"), **hanging)
    words = command("check --json --reproducers out generated/control/6")
    with subprocess.Popen(words, env=os.environ | env, stdout=subprocess.PIPE) as child:
        while not Path("hung").exists():
            assert child.poll() is None
            time.sleep(0.05)
        child.send_signal(signal.SIGTERM)
        [fault] = json.loads(child.communicate()[0])["faults"]
    assert fault["kernel_lines"] <= 40
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)
