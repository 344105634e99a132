"""`soak` when a card, a worker, an output or the host's memory fails, or it is interrupted."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from bad_cards import BRIEF, MIB, bad_card
from soak_reports import FILES, junit_outcomes, only_soak, values
from support import TWO_DEVICES, children, command, faults, report, run, write


def test_a_device_that_crashes_is_named_and_its_twin_goes_on():
    env = TWO_DEVICES | faults(device="1", kernel="soak_integer", when="2", effect="crash")
    sound, dead = report("soak fp32 integer", BRIEF, env=env, code=1)["soaks"]
    assert sound["passed"]
    assert [(error["load"], error["kind"]) for error in dead["errors"]] == [("integer", "crash")]
    assert [load["status"] for load in dead["loads"]] == ["pass", "fail"]


def test_a_limit_on_address_space_is_not_blamed_on_the_device() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (1536 << 20, 1536 << 20))

    # One buffer is refused while the process is still far from the limit.
    result = run("soak memory --duration 1 --memory 2G", FILES, preexec_fn=limit, code=2)
    assert "Not tested" in result.stdout
    assert "ulimit -v" in result.stdout
    assert (values("failed"), values("device_failed")) == ([1], [0])


@pytest.mark.parametrize(
    ("words", "env", "cause"),
    [("--device gpu", {}, "no GPU"), ("", {"OCL_ICD_VENDORS": "absent"}, "no OpenCL driver")],
)
def test_a_card_that_has_gone_is_not_replaced_by_the_cpu_or_an_old_report(words, env, cause):
    write("out.prom", "clproof_soak_failed 0\n")
    assert cause in run("soak", BRIEF, FILES, words, env=env, code=3).stdout
    assert (values("failed"), values("devices")) == ([1], [0])
    assert [each.tag for each in junit_outcomes().values()] == ["error"]


def test_a_driver_that_hangs_before_it_lists_a_device_fails_too():
    os.mkfifo("hung.icd")
    env = {"OCL_ICD_VENDORS": os.getcwd()}
    assert (
        "listing the devices: no answer"
        in run("soak --timeout 0.5", BRIEF, FILES, env=env, code=1).stdout
    )
    assert values("failed") == [1]


def test_a_busy_card_is_soaked_in_the_memory_that_it_has_left():
    soak = only_soak("memory --memory 1G", env=faults(memory=str(50 * MIB)))
    assert soak["memory_bytes"] == 32 * MIB
    assert "only 32 of the 1024 MiB" in soak["warnings"][0]
    assert "no free memory" in only_soak("memory", env=faults(memory="0"), code=1)["failures"][0]


@pytest.mark.parametrize("words", ["--junit /dev/full", "--json"])
def test_an_output_that_fails_hides_no_bad_card(words):
    with open("/dev/full", "w") as full:
        line = command("soak memory --prometheus out.prom", BRIEF, words)
        result = subprocess.run(line, env=os.environ | bad_card("alias"), stdout=full)
    assert (result.returncode, values("failed")) == (1, [1])


def test_a_worker_that_hangs_and_cannot_be_killed_does_not_hold_up_the_verdict():
    run("soak fp32", BRIEF)  # So that the short timeout does not fall on a build.
    words = command("soak fp32 --json --duration 8 --timeout 2")
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stderr.readline().startswith("Soaking")
    (worker,) = children(process.pid)
    # Its parent cannot collect a process that is traced, as it cannot one that a driver holds.
    ptrace_attach = 16
    if ctypes.CDLL(None).ptrace(ptrace_attach, worker, None, None) != 0:
        process.kill()
        pytest.skip("processes cannot be traced here")
    assert process.wait(timeout=50) == 1
    os.waitpid(worker, 0)
    assert json.load(process.stdout)["soaks"][0]["errors"][0]["kind"] == "timeout"


def test_an_error_is_shown_at_once_and_a_slow_wind_down_after_ctrl_c_still_reports():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    words = "soak memory --duration 600 --memory 3M --json --junit out.xml --prometheus pipe"
    env = os.environ | bad_card("alias")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(command(words), env=env, **pipes)
    assert any(b"aliases address" in line for line in process.stderr)
    size = fcntl.fcntl(reader, fcntl.F_GETPIPE_SZ)
    with open("pipe", "wb", buffering=0) as filler:
        filler.write(bytes(size))
    process.send_signal(signal.SIGINT)
    time.sleep(1.5)  # Past the second in which further signals are ignored.
    os.read(reader, size)
    found = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == -signal.SIGINT
    assert (found["interrupted"], found["passed"]) == (True, False)
    assert found["soaks"][0]["errors"][0]["kind"] == "aliased_addresses"
    assert ("hosts.clproof", "clproof/interrupted") in junit_outcomes()
    assert sorted(path.name for path in Path().iterdir()) == ["out.xml", "pipe"]
    write("out.prom", os.read(reader, size))
    os.close(reader)
    assert (values("failed"), values("finished")) == ([1], [0])
