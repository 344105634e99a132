"""Python's pricing, pictures and checks."""

import numpy as np
import pandas as pd
import pytest
from support import CALL, PUT, faults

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


def test_a_check_that_verifies_nothing_is_false(monkeypatch):
    assert clproof.check("program/fp64/*")
    for name, value in faults({0x1030: "none"}).items():  # The device has no extensions.
        monkeypatch.setenv(name, value)
    report = clproof.check("program/fp64/*")
    assert (bool(report), report.passed, bool(report.cases[0])) == (False, False, False)


def test_check_survives_a_crash(monkeypatch):
    assert clproof.check("half/vload_half/global").passed
    with pytest.raises(clproof.InputError, match="no case matches"):
        clproof.check("--list")
    for name, value in faults(launch="crash").items():
        monkeypatch.setenv(name, value)
    assert [case.status for case in clproof.check("half/vload_half/global").failures] == ["crash"]
