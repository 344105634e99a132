import csv
import math
from pathlib import Path

import numpy as np
import pytest
from planting import if_slow
from support import (
    BOOK,
    DATA,
    MAX_BUFFER,
    TWO_DEVICES,
    TYPE,
    UNIFIED_MEMORY,
    faults,
    report,
    rows,
    run,
    write,
)

# PoCL, posing as a GPU with its own memory, takes a GPU's tuning and transfers.
GPU = {TYPE: 4, UNIFIED_MEMORY: 0}
DEVICES = pytest.mark.parametrize("device", [{}, GPU], ids=["cpu", "gpu"])

# A small limit on buffers splits even a small job into several chunks.
SMALL_BUFFERS = {MAX_BUFFER: 1 << 17}


def numbers(row):
    return {
        key: float(row[key])
        for key in row
        if row[key] and key not in ("regime", "style", "type", "status")
    }


def price_bound(r):
    scale = max(
        r["spot"] * math.exp(-r["dividend"] * r["time"]),
        r["strike"] * math.exp(-r["rate"] * r["time"]),
    )
    return min(4e-15 * scale, 1e-9 * r["true_price"] if is_relative(r) else math.inf)


def is_relative(r):
    return r["true_price"] >= 1e-100 * r["spot"] and r["vol"] * math.sqrt(r["time"]) >= 1e-4


@DEVICES
@pytest.mark.parametrize("flags", ["", "--greeks"])
def test_reference_prices_and_greeks(device, flags):
    priced = [numbers(row) for row in rows("price", DATA / "prices.csv", flags, env=faults(device))]
    assert len(priced) == 2000
    for r in priced:
        assert r["price"] >= 0
        assert abs(r["price"] - r["true_price"]) <= price_bound(r), r
        for greek in ["delta", "gamma", "vega", "theta", "rho"] if flags and is_relative(r) else []:
            assert r[greek] == pytest.approx(r["true_" + greek], rel=1e-9, abs=1e-100), r


@DEVICES
def test_every_vol_that_is_owed(device):
    owed = 0
    for row in rows(
        "implied-vol", DATA / "prices.csv", "--column quote=true_price", env=faults(device)
    ):
        r = numbers(row)
        bound = 1e-12 * r["vol"] + price_bound(r) / r["true_vega"] if r["true_vega"] else math.inf
        if bound < 1e-4 and r["true_price"] >= 1e-100 * r["spot"]:
            owed += 1
            assert abs(r["implied_vol"] - r["vol"]) <= bound, r
    assert owed == 1818


# A GPU's American programs are slow to compile, and Oclgrind's test runs that width too.
@pytest.mark.parametrize("device", [{}, *if_slow(GPU)])
def test_american_prices_greeks_and_vols(device):
    book = DATA / "american.csv"
    priced = [numbers(row) for row in rows("price --greeks", book, env=faults(device))]
    solved = rows("implied-vol --column quote=true_price", book, env=faults(device))
    assert len(priced) == 600
    owed = 0
    for r, row in zip(priced, solved, strict=True):
        assert abs(r["price"] - r["true_price"]) <= 1e-6 * r["strike"], r
        assert abs(r["delta"] - r["true_delta"]) <= 1e-3, r
        assert abs(r["vega"] - r["true_vega"]) <= 1e-3 * r["strike"], r
        bound = 1e-6 * r["strike"] / r["true_vega"] + 1e-6 if r["true_vega"] > 0 else math.inf
        if bound < 1e-3:
            owed += 1
            assert abs(float(row["implied_vol"]) - r["vol"]) <= bound, row
    assert owed > 500


def test_published_values():
    priced = rows("price", DATA / "published_prices.csv", "--greeks")
    assert len(priced) == 64
    for row in priced:
        row["elasticity"] = float(row["delta"]) * float(row["spot"]) / float(row["price"])
        row["theta_per_day"] = float(row["theta"]) / 365
        assert abs(float(row[row["quantity"]]) - float(row["value"])) <= float(row["tolerance"]), (
            row
        )


def test_forwards_and_desk_units():
    book = write("book.csv", "type,forward,strike,time,rate,vol\nput,19,19,0.75,0.1,0.28\n")
    [plain] = rows("price", book, "--greeks")
    [desk] = rows("price", book, "--only-greeks theta,vega,rho --greek-units desk")
    assert float(plain["price"]) == pytest.approx(1.7011, abs=1e-4)  # Haug's Black-76 example.
    assert "delta" not in desk
    for greek, divisor in [("theta", 365), ("vega", 100), ("rho", 100)]:
        assert float(desk[greek]) == float(plain[greek]) / divisor


def test_samples_are_exactly_as_many_as_asked_independent_and_never_negative():
    assert "Passed!" in run("price -x 200000 -e -o all.csv").stdout
    table = np.loadtxt("all.csv", delimiter=",", skiprows=1, usecols=range(7))
    assert table.shape == (200_000, 7)
    assert table[:, 5:].min() >= 0
    assert np.abs(np.corrcoef(table[:, :5].T) - np.eye(5)).max() < 0.01
    assert np.allclose(table[:, :5].min(axis=0), [10, 10, 1, 0.01, 0.01], rtol=1e-3)
    assert np.allclose(table[:, :5].max(axis=0), [100, 100, 10, 0.05, 0.1], rtol=1e-3)


def test_any_devices_give_the_same_file():
    run("price -x 50001 -o one.csv")
    run("price -x 50001 -o gpu.csv", env=faults(GPU))
    result = report("price -x 50001 -e -o two.csv", env=TWO_DEVICES | faults(SMALL_BUFFERS))
    assert len(result["devices"]) == 2
    assert result["verification"]["checked"] == 2 * 50_001
    assert len({Path(name).read_bytes() for name in ["one.csv", "gpu.csv", "two.csv"]}) == 1


def test_a_gpu_takes_chunks_that_are_larger_than_a_transfer():
    assert "Passed!" in run("price -x 530001 -e", env=faults(GPU)).stdout


def test_the_rate_leaves_out_set_up():
    timing = report("price -x 1000 -t -i 3 --no-cache")["timing"]
    assert timing["passes"] == 3
    assert timing["options_per_second"] == pytest.approx(1000 / timing["host_to_host_seconds"])
    assert timing["setup_seconds"] > 0


def test_reports_keep_out_of_the_csv():
    result = run("price", BOOK, "-e -t")
    assert len(list(csv.reader(result.stdout.splitlines()))) == 7
    assert "Passed!" in result.stderr
    assert "Kernel" in result.stderr
    assert run("price -q").stdout == ""


@pytest.mark.parametrize(("name", "last"), [("price", "vol"), ("implied-vol", "price")])
def test_bad_rows_are_not_verified_results(name: str, last: str) -> None:
    bad = f"type,spot,strike,time,rate,{last}\ncall,-1,100,1,0,0.2\n"
    words = [name, write("bad.csv", bad), "-e -o out.csv"]
    assert "Not verified: checked no result." in run(*words, code=2).stdout
    assert not report(*words, code=2)["verification"]["passed"]
    write("bad.csv", bad + "call,1,1,1,0,0.2\n")
    assert "Passed! Checked 1 result." in run(*words).stdout
