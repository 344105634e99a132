"""Choosing, watching, interrupting and resuming a run of `check`."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import (
    DRIVER,
    EXTENSIONS,
    SWAPPED,
    TWO_LOADS,
    cases,
    command,
    faults,
    refusal,
    report,
    run,
    write,
)

# With one job, the first of these passes and the second never ends.
PASS_THEN_HANG = "-j 1 --timeout 500 program/fp64/* program/struct/*"
HANG = faults(find="step_of", build="hang")


def listed(*words):
    return run("check --list", *words).stdout.split()


def started(*words):
    """A run whose first result has come, and whose second is hanging."""
    process = subprocess.Popen(
        command("check --verbose", PASS_THEN_HANG, *words),
        env=os.environ | HANG,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert "pass program/fp64/arithmetic\n" in iter(process.stderr.readline, "")
    return process


def test_flags_choose_the_cases():
    assert listed(TWO_LOADS, "--shard 2/2") == ["half/vload_half4/global"]
    assert listed(TWO_LOADS, "--exclude *half4*") == ["half/vload_half2/global"]
    assert listed("--quick workload/pricing/*") == [
        "workload/pricing/implied-vol",
        "workload/pricing/price",
    ]


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [(f"--shard 1/9 {TWO_LOADS}", 2, "shard has no cases"), ("program/fp64/*", 3, "device lacks")],
    ids=["empty shard", "all skipped"],
)
def test_a_run_that_verifies_nothing_does_not_pass(words, code, cause):
    env = faults({EXTENSIONS: "none"})
    last = run("check", words, env=env, code=code).stdout.splitlines()[-1]
    assert last.startswith("Not verified: ")
    assert cause in last
    assert report("check", words, env=env, code=code)["passed"] is False


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0", "a/b"])
def test_a_bad_shard_is_refused(shard):
    assert "--shard" in refusal("check --shard", shard)


def test_a_seed_changes_the_inputs_and_repeats_them():
    def detail(*words):
        name = "half/vload_half2/global"
        return cases(name, *words, env=faults(**SWAPPED), code=1)[name]["detail"]

    assert detail() == detail() != detail("--seed 7") == detail("--seed 7")
    assert report("check program/fp64/* --seed 18446744073709551615")["seed"] == 2**64 - 1


def test_progress_shows_in_a_log():
    process = started()
    assert any(line.startswith("Checking: 50%, 1 of 2 cases") for line in process.stderr)
    process.kill()
    process.communicate(timeout=60)  # A child that lived would hold the pipe open.


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_its_reports(how):
    process = started("--json --junit out.xml --write-expectations known.txt")
    os.killpg(process.pid, how)
    said = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == -how
    assert [(case["name"], case["status"]) for case in said["cases"]] == [
        ("program/fp64/arithmetic", "pass")
    ]
    assert (said["interrupted"], said["passed"]) == (True, False)
    suite = ElementTree.parse("out.xml").getroot()[0]
    assert "1 case not run" in suite.find("*/error").text
    assert os.listdir() == ["out.xml"]


def test_a_suspended_run_is_not_taken_for_a_hang():
    process = subprocess.Popen(
        command("check -q --timeout 2 half/vstore_half16/global/float"),
        start_new_session=True,
        stdout=subprocess.PIPE,
    )
    time.sleep(0.3)
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(4.5)
    os.killpg(process.pid, signal.SIGCONT)
    assert b"no answer" not in process.communicate(timeout=120)[0]


def test_a_killed_run_is_resumed():
    process = started("--resume run.jsonl")
    process.kill()
    process.communicate(timeout=60)
    with open("run.jsonl", "a") as journal:
        journal.write('{"average_ns": 0, "be')

    # The case that is done would now fail, if it ran.
    env = faults(find="sqrt(b)", replace="b")
    for _ in range(2):
        found = cases(PASS_THEN_HANG, "--resume run.jsonl", env=env)
        assert [case["status"] for case in found.values()] == ["pass", "pass"]
        assert len(Path("run.jsonl").read_text().splitlines()) == 3
    run("check --resume run.jsonl", PASS_THEN_HANG, env=env | faults({DRIVER: "newer"}), code=1)
    assert "--seed 16" in refusal("check --resume run.jsonl --seed 1")


def test_resumed_failures_still_fail_and_get_reproducers():
    env = faults(**SWAPPED)
    run("check --resume run.jsonl", TWO_LOADS, env=env, code=1)
    said = report("check --resume run.jsonl --reproducers out", TWO_LOADS, env=env, code=1)
    assert Path(said["faults"][0]["reproducer"], "reproduce.c").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("notes\n", "not a journal"),
        ("[" * 300_000 + "]" * 300_000, "not a journal"),
        ('{"format": "clproof-journal", "version": 2}\n', "later clproof"),
        ('{"format": "clproof-journal", "version": 1, "seed": 16, "flags": ""}\n7\n\n', "line 2"),
    ],
    ids=["text", "nested", "later", "damaged"],
)
def test_another_file_is_not_taken_for_a_journal(text, cause):
    assert cause in refusal("check --resume", write("run.jsonl", text))
