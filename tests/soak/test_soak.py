"""`soak` on one host: its verdicts, gates and reports."""

import os
import struct
import xml.etree.ElementTree as ET
from datetime import UTC, datetime

import pytest
from bad_cards import (
    BAD_CARDS,
    BRIEF,
    MIB,
    ONCE,
    SMALL_BUFFERS,
    assert_blamed,
    bad_card,
    paced,
)
from soak_reports import FILES, junit_outcomes, metrics, only_soak, values
from support import (
    AMD_TOPOLOGY,
    EXTENSIONS,
    NAME,
    PCI_BUS_INFO,
    SINGLE_CONFIG,
    TWO_DEVICES,
    TYPE,
    UUID,
    faults,
    refusal,
    report,
    run,
    write,
)

LOADS = ["fp32", "fp64", "integer", "local-memory", "memory"]
IDENTITY = {
    EXTENSIONS: "cl_khr_pci_bus_info cl_khr_device_uuid",
    PCI_BUS_INFO: struct.pack("4I", 1, 0xC3, 2, 1),
    UUID: bytes(range(0xF0, 0x100)),
}
PCI_TEXT, UUID_TEXT = "0001:c3:02.1", "f0f1f2f3-f4f5-f6f7-f8f9-fafbfcfdfeff"


@pytest.mark.parametrize(
    ("device", "loads"),
    [({}, LOADS), ({TYPE: 4}, LOADS), ({SINGLE_CONFIG: 7}, ["fp32", "fp64"])],
    ids=["cpu", "with the kernels of a gpu", "without fma"],
)
def test_a_sound_device_passes_every_load(device, loads):
    # No other test runs those kernels, and caching a program makes PoCL compile it again.
    words = ["--no-cache", *loads] if device else []
    soak = only_soak(FILES, *words, env=faults(device))
    assert [(load["name"], load["status"]) for load in soak["loads"]] == [
        (name, "pass") for name in loads
    ]
    assert all(load["passes"] >= 3 and load["per_second"] > 0 for load in soak["loads"])
    assert (soak["passed"], soak["errors"]) == (True, [])
    assert soak["memory_bytes"] == (3 * MIB if "memory" in loads else 0)
    assert (values("failed"), values("finished")) == ([0], [1])
    assert values("wrong_passes") == [0] * len(loads)
    assert len(list(ET.parse("out.xml").iter("testcase"))) == len(loads)


@pytest.mark.parametrize("name", BAD_CARDS)
def test_a_fault_is_caught_and_attributed(name):
    expected = BAD_CARDS[name][1]
    soak = only_soak("fp32", expected["load"], env=bad_card(name), code=1)
    assert_blamed(soak, expected)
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
    words = "memory --no-cache" if "find" in orders else "memory"
    soak = only_soak(words, env=faults(SMALL_BUFFERS, **orders), code=1)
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


def test_every_report_names_the_card_that_is_wrong():
    env = TWO_DEVICES | faults(
        IDENTITY, device="1", kernel="soak_write", when="2", effect="flip 0 80 256"
    )
    result = run("soak memory -q --expect-devices 2", BRIEF, FILES, env=env, code=1)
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
        "check half/vload_half2/global",
        "bench launch/* --scale 0.01",
    ]:
        (device,) = report(words, env=env)["devices"]
        assert (device["pci_address"], device["uuid"]) == (PCI_TEXT, UUID_TEXT)
        assert device["host"] == os.uname().nodename
        assert device["platform_version"].startswith("OpenCL ")
    assert PCI_TEXT in run("devices", env=env).stdout
    assert PCI_TEXT in run("check half/vload_half2/global", env=env).stdout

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


def test_a_load_that_the_device_cannot_run_is_skipped():
    soak = only_soak("fp64", FILES, env=faults({EXTENSIONS: "none"}), code=3)
    assert (soak["passed"], soak["loads"][0]["status"]) == (False, "skip")
    assert values("failed") == [1]


def test_a_saved_report_sets_the_floor():
    saved = run("soak fp32 --json", BRIEF, env=paced(20, 20)).stdout
    write("good.json", "\ufeff" + saved.replace("\n", "\r\n"))
    gated = "fp32 --baseline good.json"
    soak = only_soak(gated, FILES, env=paced(25, 25), code=1)
    assert "is under the floor of" in soak["failures"][0]
    assert values("rate") == [pytest.approx(values("floor")[0] * 0.8 / 0.9, rel=0.03)]
    assert "reached 75% of" in run("soak --floor 75%", gated, BRIEF, env=paced(25, 25)).stdout


def test_the_wrong_number_of_devices_fails():
    result = run("soak fp32 --expect-devices 2", BRIEF, FILES, code=3)
    assert "has 1 device, where 2 are expected" in result.stdout
    assert (values("devices"), values("expected_devices"), values("failed")) == ([1], [2], [1])
    assert "failure" in [each.tag for each in junit_outcomes().values()]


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
