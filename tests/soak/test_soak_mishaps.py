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
from support import TWO_DEVICES, children, command, faults, in_progress, report, run, write


@pytest.mark.parametrize(("effect", "kind"), [("crash", "crash"), ("hang", "timeout")])
def test_a_device_that_dies_is_named_and_its_twin_goes_on(effect, kind):
    env = TWO_DEVICES | faults(device="1", kernel="soak_integer", when="2", effect=effect)
    run("soak fp32 integer", BRIEF)  # So that the short timeout does not fall on a build.
    sound, dead = report("soak fp32 integer --timeout 4", BRIEF, env=env, code=1)["soaks"]
    assert sound["passed"]
    assert [(error["load"], error["kind"]) for error in dead["errors"]] == [("integer", kind)]


def test_an_interrupted_soak_makes_no_claim_about_its_baseline() -> None:
    good = write("good.json", run("soak fp32 --json", BRIEF).stdout)
    words = "soak fp32 --duration 600 --floor 1% --baseline"
    with in_progress(words, good, stdout=subprocess.PIPE, text=True) as process:
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    assert "Interrupted" in output
    assert "Every load reached" not in output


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


def soaking(words):
    """A soak that is past its set-up, and its worker's process."""
    process = subprocess.Popen(
        command("soak fp32 --json", words),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert process.stderr.readline().startswith("Soaking")
    (worker,) = children(process.pid)
    return process, worker


def test_a_stall_that_is_shorter_than_the_timeout_is_a_warning():
    run("soak fp32", BRIEF)  # A turn is judged by the one before, which must not hold a build.
    process, worker = soaking("--duration 4")
    os.kill(worker, signal.SIGSTOP)
    time.sleep(5)
    os.kill(worker, signal.SIGCONT)
    (soak,) = json.loads(process.communicate(timeout=60)[0])["soaks"]
    assert soak["loads"][0]["stall"]["seconds"] > 4
    assert any("stalled for" in warning for warning in soak["warnings"])


def test_a_worker_that_cannot_be_killed_does_not_hold_up_the_verdict():
    process, worker = soaking("--duration 60 --timeout 3")
    # Its parent cannot collect a process that is traced, as it cannot one that a driver holds.
    ptrace_attach = 16
    if ctypes.CDLL(None).ptrace(ptrace_attach, worker, None, None) != 0:
        process.kill()
        pytest.skip("processes cannot be traced here")
    assert process.wait(timeout=50) == 1
    os.waitpid(worker, 0)
    assert json.load(process.stdout)["soaks"][0]["errors"][0]["kind"] == "timeout"


def test_a_slow_wind_down_after_ctrl_c_still_writes_every_report():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    words = command("soak memory --duration 600 --memory 3M --json --junit j.xml --prometheus pipe")
    env = os.environ | bad_card("alias")
    process = subprocess.Popen(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert any(b"aliases address" in line for line in process.stderr)
    with open("pipe", "wb", buffering=0) as filler:
        filler.write(bytes(fcntl.fcntl(reader, fcntl.F_GETPIPE_SZ)))
    process.send_signal(signal.SIGINT)
    time.sleep(1.5)  # Past the second in which further signals are ignored.
    os.read(reader, 1 << 20)
    assert json.loads(process.communicate(timeout=60)[0])["interrupted"]
    assert Path("j.xml").read_text().endswith("</testsuites>\n")
    os.close(reader)


def test_an_error_is_shown_at_once_and_an_interruption_still_reports():
    process = subprocess.Popen(
        command("soak memory --duration 600 --memory 3M --json", FILES),
        env=os.environ | bad_card("alias"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert any("aliases address" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    found = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == -signal.SIGINT
    assert (found["interrupted"], found["passed"]) == (True, False)
    assert found["soaks"][0]["errors"][0]["kind"] == "aliased_addresses"
    assert (values("failed"), values("finished")) == ([1], [0])
    assert ("hosts.clproof", "clproof/interrupted") in junit_outcomes()
    assert sorted(path.name for path in Path().iterdir()) == ["out.prom", "out.xml"]
