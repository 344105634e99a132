"""Python's pricing, pictures and checks."""

import signal

import numpy as np
import pandas as pd
import pytest
from kernel_files import SCALE_ARGUMENTS, scale_file
from support import CALL, PUT, TWO_LOADS, faults

import clproof
from clproof import Status


def test_greeks_and_vols():
    found = clproof.greeks(100, 100, 1, 0.2, 0.05, which=["delta"])
    assert clproof.greeks(100, 100, 1, 0.2, 0.05, which="delta") == found
    assert found == pytest.approx({"price": CALL, "delta": 0.636831}, abs=1e-6)
    assert set(clproof.greeks(1, 1, 1, 1)) == {"price", *clproof.GREEKS}
    assert clproof.implied_vol(100, 100, 1, [CALL, PUT], 0.05, type=[1, -1]) == pytest.approx(
        [0.2, 0.2]
    )
    assert clproof.price(19, 19, 0.75, 0.28, 0.1, on_forward=True) == pytest.approx(
        1.7011, abs=1e-4
    )


def test_a_bad_row_gives_nan_and_a_status():
    spots = np.ma.array([100, 100, -1, 100], mask=[0, 1, 0, 0])
    prices, status = clproof.price(spots, 100, 1, 0.2, type=["c", "c", "c", None], with_status=True)
    assert np.isnan(prices).tolist() == [False, True, True, True]
    assert status.tolist() == [Status.OK, Status.BAD_SPOT, Status.BAD_SPOT, Status.BAD_TYPE]
    _, status = clproof.implied_vol(
        100, 20, [1, 1, 1, 1, 0], [None, 1, 101, 80, 1], with_status=True
    )
    assert [Status(code).name for code in status] == [
        "NO_QUOTE",
        "BELOW_INTRINSIC",
        "ABOVE_UPPER_BOUND",
        "UNDETERMINED",
        "EXPIRED",
    ]


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"spot": [1, 2, 3], "vol": [1, 2]}, ValueError, r"spot \(3,\), vol \(2,\)"),
        ({"spot": "100"}, TypeError, "spot"),
        ({"vol": pd.Series(["20%"])}, TypeError, "vol"),
        ({"time": np.timedelta64(3, "D")}, TypeError, "time"),
        ({"rate": 1j}, TypeError, "rate"),
        ({"type": "swap"}, ValueError, "swap"),
        ({"type": [True]}, TypeError, "type"),
        ({"type": None}, ValueError, "None"),
        ({"spot": None}, TypeError, "spot"),
        ({"device": 0}, TypeError, "devices"),
    ],
)
def test_wrong_shapes_and_types_raise(change, error, cause):
    with pytest.raises(error, match=cause):
        clproof.price(**{"spot": 1, "strike": 1, "time": 1, "vol": 1} | change)


def test_numbers_alone_give_a_number():
    assert round(clproof.price(100, 100, 1, 0.2), 2) == 7.97


def test_a_check_that_verifies_nothing_is_false():
    report = clproof.check(scale_file(top='global = 64\nextensions = ["cl_none"]'))
    assert (bool(report), report.passed, bool(report.cases[0])) == (False, False, False)


def test_check_takes_the_commands_choices():
    loads = TWO_LOADS.split()
    seen = []
    report = clproof.check(*loads, seed=7, jobs=1, timeout=100, resume="j", progress=seen.append)
    assert [case.name for case in report.cases] == loads
    assert (seen[-1].stage, seen[-1].detail) == ("Checking", "2 of 2 cases, 0 failed")

    def names(**choices):
        return [case.name for case in clproof.check(*loads, seed=7, resume="j", **choices).cases]

    assert names(exclude="*half2*") == loads[1:]
    assert sorted(names(shard=(1, 2)) + names(shard=(2, 2))) == loads
    for choices, message in [
        ({"resume": "j"}, "it is of a run with seed 7"),
        ({"resume": "j", "seed": 7, "compiler_flags": "-w"}, "with the compiler flags ''"),
        ({"exclude": ["half/*"]}, "^exclude leaves no case"),
        ({"shard": (3, 2)}, "^shard must be"),
        ({"duration": 1}, "^duration is for generated kernels"),
        ({"exhaustive": True}, "no chosen case has an exhaustive sweep"),
        ({"jobs": 0}, "^jobs must be"),
    ]:
        with pytest.raises(clproof.InputError, match=message):
            clproof.check(*loads, **choices)


def test_check_writes_a_reproducer_but_not_over_an_input():
    path = scale_file(arguments=SCALE_ARGUMENTS.replace("factor = 2", "factor = 3"))
    [failure] = clproof.check(path, reproducers="out").failures
    assert (failure.reproducer / "reproduce.c").exists()
    with pytest.raises(clproof.InputError, match=r"^reproducers would replace"):
        clproof.check(path.rename(failure.reproducer / "k.toml"), reproducers="out")


def test_ctrl_c_gives_the_cases_that_had_finished():
    def interrupt(progress):
        if not progress.detail.startswith("0 "):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(clproof.Interrupted) as stopped:
        clproof.check(
            "half/vload_half/global", "generated/*", duration=600, jobs=1, progress=interrupt
        )
    assert stopped.value.results.cases
    assert not stopped.value.results.passed


def test_an_error_in_a_progress_callback_ends_the_call():
    with pytest.raises(ZeroDivisionError):
        clproof.check("generated/*", duration=600, jobs=1, progress=lambda progress: 1 / 0)


def test_bench_measures_built_in_benchmarks():
    report = clproof.bench("memory/copy", scale=0.001)
    [copy] = report.benchmarks
    assert (report.passed, copy.name, copy.status, copy.unit) == (True, "memory/copy", "pass", "B")
    assert copy.per_second > 0
    assert copy.samples >= 5
    with pytest.raises(clproof.InputError, match="no benchmark matches"):
        clproof.bench("none")


def test_check_survives_a_crash(monkeypatch):
    assert clproof.check("half/vload_half/global").passed
    with pytest.raises(clproof.InputError, match="no case matches"):
        clproof.check("--list")
    for name, value in faults(launch="crash").items():
        monkeypatch.setenv(name, value)
    assert [case.status for case in clproof.check("half/vload_half/global").failures] == ["crash"]
