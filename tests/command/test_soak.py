"""`soak` on one host: its verdicts, gates and reports."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import struct
import subprocess
import time
import xml.etree.ElementTree as ET
from datetime import UTC, datetime
from pathlib import Path

import pytest
from bad_cards import (
    BAD_CARDS,
    BRIEF,
    MIB,
    ONCE,
    SMALL_BUFFERS,
    assert_blamed,
    assert_slowed_by_a_fifth,
    bad_card,
    paced,
)
from prometheus_client.parser import text_string_to_metric_families
from support import (
    AMD_TOPOLOGY,
    EXTENSIONS,
    NAME,
    PCI_BUS_INFO,
    SINGLE_CONFIG,
    TWO_DEVICES,
    TYPE,
    UUID,
    children,
    command,
    faults,
    in_progress,
    refusal,
    report,
    run,
    write,
)

FILES = "--junit out.xml --prometheus out.prom"
LOADS = ["fp32", "fp64", "integer", "local-memory", "memory"]
IDENTITY = {
    EXTENSIONS: "cl_khr_pci_bus_info cl_khr_device_uuid",
    PCI_BUS_INFO: struct.pack("4I", 1, 0xC3, 2, 1),
    UUID: bytes(range(0xF0, 0x100)),
}
PCI_TEXT, UUID_TEXT = "0001:c3:02.1", "f0f1f2f3-f4f5-f6f7-f8f9-fafbfcfdfeff"


def only_soak(*words, **options):
    (soak,) = report("soak", BRIEF, *words, **options)["soaks"]
    return soak


def metrics(name):
    families = text_string_to_metric_families(Path("out.prom").read_text(encoding="ascii"))
    return [
        each
        for family in families
        for each in family.samples
        if each.name == f"clproof_soak_{name}"
    ]


def values(name):
    return [sample.value for sample in metrics(name)]


def junit_outcomes():
    tests = ET.parse("out.xml").iter("testcase")
    return {(test.get("classname"), test.get("name")): test[0] for test in tests if len(test)}


@pytest.mark.parametrize(
    "device",
    [{}, {TYPE: 4}, {SINGLE_CONFIG: 7}],
    ids=["cpu", "with the kernels of a gpu", "without fma"],
)
def test_a_sound_device_passes_every_load(device):
    soak = only_soak(FILES, env=faults(device))
    assert [(load["name"], load["status"]) for load in soak["loads"]] == [
        (name, "pass") for name in LOADS
    ]
    assert all(load["passes"] >= 3 and load["per_second"] > 0 for load in soak["loads"])
    assert (soak["passed"], soak["errors"], soak["memory_bytes"]) == (True, [], 3 * MIB)
    assert (values("failed"), values("finished"), values("wrong_passes")) == ([0], [1], [0] * 5)
    assert len(list(ET.parse("out.xml").iter("testcase"))) == 5


@pytest.mark.parametrize("name", BAD_CARDS)
def test_a_fault_is_caught_and_attributed(name):
    soak = only_soak(env=bad_card(name), code=1)
    assert_blamed(soak, BAD_CARDS[name][1])
    (error,) = soak["errors"]
    assert abs((datetime.fromisoformat(error["time"]) - datetime.now(UTC)).total_seconds()) < 600
    if name == "flipped bit":
        lanes = report("devices --all")["platforms"][0]["devices"][0]["properties"]
        assert error["work_item"] * lanes["native_vector_width_double"] + error["lane"] == 1000


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        (
            {"kernel": "soak_write", "when": "5", "effect": "flip 1 8 1"},
            {"kind": "wrong_bits", "address": MIB + 8, "pass": 2} | ONCE,
        ),
        (
            {"kernel": "soak_write", "when": "2", "effect": "drop"},
            {"kind": "lost_work", "address": MIB, "pass": 1} | ONCE,
        ),
        (
            {"kernel": "soak_write", "when": "6", "effect": "drop"},
            {"kind": "lost_work", "address": 2 * MIB, "pass": 2} | ONCE,
        ),
        (
            {"kernel": "soak_compare", "when": "5", "effect": "drop"},
            {"kind": "lost_work", "address": MIB, "pass": 2} | ONCE,
        ),
        # The bit flips while the memory rests between two turns.
        (
            {"kernel": "soak_compare", "when": "6", "effect": "flip 2 16 4"},
            {"kind": "wrong_bits", "address": 2 * MIB + 16, "pass": 2} | ONCE,
        ),
        ({"find": "return all != 0;", "replace": "return false;"}, {"kind": "blind_comparison"}),
        ({"find": " ^ mask; }", "replace": "; }"}, {"kind": "blind_comparison", "pass": 2}),
        (
            {
                "find": "uint wrong = 0;",
                "replace": "uint wrong = 0; if (get_global_id(0) == 9) return;",
            },
            {"kind": "lost_work", "repeats": 3},
        ),
    ],
)
def test_the_comparison_of_memory_cannot_pass_by_not_running(orders, expected):
    soak = only_soak("memory --no-cache", env=faults(SMALL_BUFFERS, **orders), code=1)
    assert {key: soak["errors"][0].get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("load", "find", "replace"),
    [
        # One bit, in one step of one chain of one work-item, early in the pass.
        (
            "fp32",
            "x[chain] = next(x[chain], y[chain]);",
            "{ x[chain] = next(x[chain], y[chain]);"
            "x[chain] = VECTOR(as_float)(VECTOR(as_uint)(x[chain]) ^ "
            "(round + step + chain == 0 && get_global_id(0) == 77 ? 1u << 31 : 0)); }",
        ),
        (
            "local-memory",
            "hop(odd, even);",
            "hop(odd, even);"
            "if (round == 0 && get_global_id(0) == 77) even[get_local_id(0)].y ^= 1;",
        ),
    ],
)
def test_an_error_inside_a_pass_reaches_its_result(load, find, replace):
    soak = only_soak(load, "--no-cache", env=faults(find=find, replace=replace), code=1)
    error = soak["errors"][0]
    assert (error["kind"], error["pass"], error["repeats"]) == ("wrong_bits", 1, 3)
    assert error["work_item"] // 64 == 1
    assert soak["loads"][0]["wrong_passes"] == soak["loads"][0]["passes"]


@pytest.mark.parametrize(("effect", "kind"), [("crash", "crash"), ("hang", "timeout")])
def test_a_device_that_dies_is_named_and_its_twin_goes_on(effect, kind):
    env = TWO_DEVICES | faults(device="1", kernel="soak_integer", when="2", effect=effect)
    run("soak fp32 integer", BRIEF)  # So that the short timeout does not fall on a build.
    sound, dead = report("soak fp32 integer --timeout 4", BRIEF, env=env, code=1)["soaks"]
    assert sound["passed"]
    assert [(error["load"], error["kind"]) for error in dead["errors"]] == [("integer", kind)]


def test_every_report_names_the_card_that_is_wrong():
    env = TWO_DEVICES | faults(
        IDENTITY, device="1", kernel="soak_write", when="2", effect="flip 0 80 256"
    )
    result = run("soak memory -q", BRIEF, FILES, env=env, code=1)
    heading, error = result.stdout.splitlines()[-2:]
    assert heading.startswith(f"Failed: {os.uname().nodename}, platform 0, device 1 (")
    assert heading.endswith(f"PCI {PCI_TEXT}, UUID {UUID_TEXT})")
    assert "in pass 2, bit 8 wrong at address 0x50: expected 0x" in error
    assert error.endswith("it did not repeat in 3 retries")
    assert result.stdout.count("Failed") == 1
    assert "Passed" not in result.stdout

    failures = {key: each for key, each in junit_outcomes().items() if each.tag == "failure"}
    assert list(failures) == [("device-0-1.soak", "soak/memory")]
    assert ET.parse("out.xml").find("testsuite[2]/*/*[@name='uuid']").get("value") == UUID_TEXT
    failed = [(each.labels.get("pci_address"), each.value) for each in metrics("device_failed")]
    assert failed == [(None, 0), (PCI_TEXT, 1)]
    assert (values("failed"), values("wrong_passes")) == ([1], [0, 1])


def test_other_reports_have_the_identity_too():
    env = faults(IDENTITY)
    for words in [
        "mandelbrot -W 1 -H 1",
        "check half/vload_half/global",
        "bench launch/* --scale 0.01",
    ]:
        (device,) = report(words, env=env)["devices"]
        assert (device["pci_address"], device["uuid"]) == (PCI_TEXT, UUID_TEXT)
        assert device["host"] == os.uname().nodename
        assert device["platform_version"].startswith("OpenCL ")
    assert PCI_TEXT in run("devices", env=env).stdout
    assert PCI_TEXT in run("check half/vload_half/global", env=env).stdout

    topology = struct.pack("I17x3B", 1, 0xC3, 2, 1)
    amd = faults({EXTENSIONS: "cl_amd_device_attribute_query", AMD_TOPOLOGY: topology})
    assert "PCI c3:02.1\n" in run("devices", env=amd).stdout
    refusing = faults({EXTENSIONS: IDENTITY[EXTENSIONS]})
    assert "PCI" not in run("devices", env=refusing).stdout


def test_a_drivers_text_stays_text():
    name = 'a"} 1\nfake{x="\\ <b>&\udce9'
    run("soak fp32", BRIEF, FILES, env=faults({NAME: name}))
    shown = 'a"} 1\\x0afake{x="\\ <b>&\\xe9'
    assert metrics("device_failed")[0].labels["name"] == shown
    assert ET.parse("out.xml").find("*/*/*[@name='name']").get("value") == shown


def test_a_load_that_the_device_cannot_run_is_skipped_but_not_all_of_them():
    env = faults({EXTENSIONS: "none"})
    assert [load["status"] for load in only_soak("fp*", env=env)["loads"]] == ["pass", "skip"]
    assert "can run none of" in run("soak fp64", BRIEF, FILES, env=env, code=3).stdout
    assert values("failed") == [1]


def test_a_slowdown_is_a_warning_and_fails_only_against_a_baseline():
    words = "fp32 --duration 1"
    saved = run("soak --json", words, env=paced(20, 20)).stdout
    assert "slowdown" not in json.loads(saved)["soaks"][0]["loads"][0]
    write("good.json", "\ufeff" + saved.replace("\n", "\r\n"))
    assert_slowed_by_a_fifth(only_soak(words, env=paced(20, 25, 12)), 12)

    gated = f"{words} --baseline good.json"
    assert "reached 90% of its baseline" in run("soak", gated, env=paced(21, 21)).stdout
    soak = only_soak(gated, FILES, env=paced(20, 25, 12), code=1)
    assert "is under the floor of" in soak["failures"][0]
    assert values("rate") < values("floor")
    assert values("slowdown_ratio") == [pytest.approx(0.8, abs=0.02)]
    assert only_soak(gated, "--floor 75%", env=paced(25, 25))["passed"]

    other = only_soak("fp32 --baseline good.json", env=faults({NAME: "Other"}), code=1)
    assert other["failures"] == ["the baseline has no fp32 rate for a device named 'Other'"]


def test_an_interrupted_soak_makes_no_claim_about_its_baseline() -> None:
    good = write("good.json", run("soak fp32 --json", BRIEF).stdout)
    words = "soak fp32 --duration 600 --floor 1% --baseline"
    with in_progress(words, good, stdout=subprocess.PIPE, text=True) as process:
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    assert "Interrupted" in output
    assert "Every load reached" not in output


def test_a_device_that_skips_every_load_has_not_passed() -> None:
    assert not only_soak("fp64", env=faults({EXTENSIONS: "none"}), code=3)["passed"]


def test_a_limit_on_address_space_is_not_blamed_on_the_device() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (1536 << 20, 1536 << 20))

    # One buffer is refused while the process is still far from the limit.
    result = run("soak memory --duration 1 --memory 2G", FILES, preexec_fn=limit, code=2)
    assert "Not tested" in result.stdout
    assert "ulimit -v" in result.stdout
    assert (values("failed"), values("device_failed")) == ([1], [0])


def test_the_wrong_number_of_devices_fails():
    assert report("soak fp32 --expect-devices 2", BRIEF, env=TWO_DEVICES)["passed"]
    result = run("soak fp32 --expect-devices 2", BRIEF, FILES, code=3)
    assert "has 1 device, where 2 are expected" in result.stdout
    assert (values("devices"), values("expected_devices"), values("failed")) == ([1], [2], [1])
    assert "failure" in [each.tag for each in junit_outcomes().values()]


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


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "--duration SECONDS"),
        ("--duration 0", "above 0"),
        ("--duration 1 fp16", "no load matches"),
        ("--duration 1 --memory 4", "such as 4G"),
        ("--duration 1 --memory 101%", "1% to 100%"),
        ("--duration 1 --floor 90", "--baseline"),
        ("--duration 1 --floor 0.9", "1% to 100%"),
        ("--duration 1 --baseline bench.json", "not the output of 'clproof soak --json'"),
        ("--duration 1 --baseline deep.json", "nests more than 32 deep"),
        ("--duration 1 --junit a --prometheus ./a", "two outputs"),
        ("--duration 600 --prometheus absent/a.prom", "cannot write"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(words, cause):
    write("bench.json", '{"version": 1, "benchmarks": []}')
    write("deep.json", "[" * 300_000)
    assert cause in refusal("soak", words)
