"""`clproof.soak`. Only its workers load the driver, so each test can plant its own faults."""

import os
import signal

import pytest
from bad_cards import MIB, bad_card
from support import DATA, NAME, TWO_DEVICES, faults

import clproof


@pytest.fixture
def set_environment(monkeypatch):
    def set_all(env):
        for name, value in env.items():
            monkeypatch.setenv(name, value)

    return set_all


def test_a_sound_device_passes_against_a_baseline(set_environment):
    set_environment(faults({NAME: "Stored"}))
    seen = []
    report = clproof.soak(
        "fp32",
        duration=0.3,
        seed=5,
        baseline=DATA / "stored" / "soak.json",
        floor=0.01,
        progress=seen.append,
    )
    assert (bool(report), report.seed, report.failures) == (True, 5, [])
    (soaked,) = report.devices
    load = soaked.loads["fp32"]
    assert (soaked.device.name, load.status, load.unit) == ("Stored", "pass", "FLOP")
    assert 3.6e8 < load.floor < 3.7e8 < load.per_second <= max(rate for _, rate in load.samples)
    assert {(each.stage, each.detail) for each in seen} == {("Soaking", "no errors")}
    assert seen[0].fraction < seen[-1].fraction <= 1


def test_an_error_is_a_warning_at_once_and_a_typed_result(set_environment):
    set_environment(bad_card("stuck bit"))
    with pytest.warns(RuntimeWarning, match="bit 45 stuck"):
        report = clproof.soak("memory", duration=0.1, memory_bytes=3 * MIB, seed=1)
    (error,) = report.devices[0].loads["memory"].errors
    assert (bool(report), error.kind, error.address) == (False, "stuck_bits", 2 * MIB + 4096)
    assert report.devices[0].memory_bytes == 3 * MIB
    assert report.failures[0].startswith(os.uname().nodename)


def test_a_crash_ends_only_the_chosen_devices_soak(set_environment):
    set_environment(TWO_DEVICES | faults(launch="crash"))
    second = clproof.Device(0, 1, "cpu", "", "", 0, 0, True)
    with pytest.warns(RuntimeWarning, match="died of SIG"):
        (soaked,) = clproof.soak("fp32", duration=0.1, device=second).devices
    load = soaked.loads["fp32"]
    assert (soaked.device.index, load.status, load.errors[0].kind) == (1, "crash", "crash")


def test_a_missing_gpu_fails():
    report = clproof.soak(duration=0.1, device="gpu", expect_devices=1)
    assert (report.passed, report.devices) == (False, [])
    assert "no GPU" in report.failures[0]
    assert "where 1 is expected" in report.failures[1]


def test_ctrl_c_gives_the_results_so_far():
    def interrupt(progress):
        if progress.fraction > 0:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(clproof.Interrupted) as raised:
        clproof.soak("fp32", duration=600, progress=interrupt)
    report = raised.value.results
    assert (report.passed, report.failures) == (False, [])
    assert report.devices[0].loads["fp32"].passes > 0


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"duration": 0}, "duration must be"),
        ({"duration": float("nan")}, "duration must be"),
        ({"memory_bytes": 4}, "memory_bytes must be"),
        ({"memory_fraction": 50}, "memory_fraction must be"),
        ({"memory_bytes": MIB, "memory_fraction": 0.5}, "not both"),
        ({"floor": 0.9}, "floor needs a baseline"),
        ({"seed": -1}, "seed must be"),
        ({"expect_devices": 0}, "expect_devices must be"),
        ({"baseline": "absent.json"}, "absent.json"),
        ({"device": "fpga"}, "device must be"),
    ],
)
def test_a_bad_keyword_is_named(keywords, cause):
    with pytest.raises((TypeError, ValueError), match=cause) as raised:
        clproof.soak(**{"duration": 1} | keywords)
    assert "--" not in str(raised.value)
