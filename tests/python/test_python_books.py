"""Python's book readers, American options and desk units."""

import datetime
import gzip

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pytest
from support import BOOK, DATA, ROOT, rows, write

import clproof
from clproof import Status

CHAIN = ROOT / "examples" / "chain.csv"
PUT = {"spot": 36, "strike": 40, "time": 1, "vol": 0.2, "rate": 0.06, "type": "put"}
EUROPEAN, AMERICAN = 3.844308, 4.486674  # Longstaff and Schwartz's first put.

pytestmark = pytest.mark.filterwarnings("error")


def column(found, name):
    return [float(row[name] or "nan") for row in found]


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series, pd.Categorical])
def test_a_column_of_styles(kind):
    styles = kind(["European", "a", "bermudan"])
    prices, status = clproof.price(**PUT, style=styles, with_status=True)
    assert prices == pytest.approx([EUROPEAN, AMERICAN, np.nan], abs=4e-5, nan_ok=True)
    assert list(status) == [Status.OK, Status.OK, Status.BAD_STYLE]


def test_an_american_vol_and_a_status_for_two_boundaries():
    vol = clproof.implied_vol(36, 40, 1, AMERICAN, 0.06, type="put", style="american")
    assert vol == pytest.approx(0.2, abs=1e-5)
    carry = {"rate": -0.01, "dividend": -0.02}
    _, status = clproof.price(**PUT | carry, style="american", with_status=True)
    assert status == Status.TWO_BOUNDARIES


@pytest.mark.parametrize(("style", "error"), [("bermudan", ValueError), ([1, 0], TypeError)])
def test_a_wrong_style_raises(style, error):
    with pytest.raises(error, match="style must be"):
        clproof.price(**PUT, style=style)


@pytest.mark.parametrize("units", ["plain", "desk"])
def test_a_books_greeks_are_the_commands(units):
    greeks = clproof.greeks(**clproof.read_book(BOOK, style="american"), units=units)
    found = rows("price", BOOK, f"--style american --greeks --greek-units {units}")
    assert len(greeks) == 10
    for name, values in greeks.items():
        assert values == pytest.approx(column(found, name), rel=1e-15), name


def test_a_chains_vols_are_the_commands():
    packed = write("chain.gz", gzip.compress(CHAIN.read_bytes()))
    chain = clproof.read_chain(
        packed, rate=0.04, style="american", imply_forward=True, bid_ask_vols=True
    )
    found = rows("implied-vol", CHAIN, "--rate 4% --style american --imply-forward --bid-ask-vols")
    for name in ["strike", "implied_vol", "implied_forward", "bid_vol", "ask_vol"]:
        np.testing.assert_array_equal(chain[name], column(found, name))
    for frame in pd.DataFrame(chain), pl.DataFrame(chain):
        assert list(frame["type"]) == [row["type"] for row in found]
    assert chain["expiry"][0] == np.datetime64(found[0]["expiry"] + "T16:00")


READERS = [pd.read_csv, pl.read_csv, pyarrow.csv.read_csv]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("name", ["polygon-snapshot", "orats-minute", "schwab-api"])
def test_a_table_is_read_as_its_file_is(read, name):
    path = DATA / "books" / f"{name}.csv"
    chain, from_file = (clproof.read_chain(each, rate="4%") for each in [read(path), path])
    assert chain["implied_vol"] == pytest.approx([0.4] * 6, abs=0.003)
    for key in ["implied_vol", "time", "date", "type"]:
        np.testing.assert_array_equal(chain[key], from_file[key])


@pytest.mark.parametrize("read", [str, *READERS])
def test_other_columns_are_kept_and_the_result_goes_into_greeks(read):
    text = "desk,lots,units,Call Bid,Call Ask,strike,Put Bid,Put Ask\n"
    text += '"a, b",3,x,13.58,13.60,90,3.58,3.60\nc,-2,y,7.96,7.98,100,7.96,7.98\n'
    table = read(write("chain.csv", text))
    chain = clproof.read_chain(table, rate=0, date="2027-01-15", expiry="2028-01-15")
    assert list(chain["desk"]) == ["a, b", "a, b", "c", "c"]
    assert list(chain["lots"]) == [3, 3, -2, -2]
    assert list(chain["input_units"]) == ["x", "x", "y", "y"]
    greeks = clproof.greeks(**chain)
    assert greeks["price"] == pytest.approx(chain["quote"])
    assert greeks["delta"][2] == pytest.approx(0.5398, abs=1e-3)
    assert clproof.implied_vol(**chain) == pytest.approx(chain["implied_vol"])
    with pytest.raises(TypeError, match="divident"):
        clproof.greeks(**chain, divident=0.02)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pyarrow.table])
def test_a_table_keeps_its_rows_and_joins_a_market(make):
    book = make(
        {
            "ticker": ["AB", None, "CD"],
            "type": ["call", None, "put"],
            "strike": [100.0, None, 50.0],
            "expiry": [datetime.date(2028, 1, 15), None, datetime.date(2028, 1, 15)],
            "tags": [[1], [], [2, 3]],
        }
    )
    market = make({"ticker": ["CD", "AB"], "spot": [50, 100]})
    with pytest.warns(clproof.BookWarning, match="1 of 3 rows"):
        found = clproof.read_book(book, market=market, date="2027-01-15", rate=0, vol=0.2)
    assert clproof.price(**found) == pytest.approx([7.965567, np.nan, 3.982784], nan_ok=True)
    assert list(found["tags"][2]) == [2, 3]


def test_a_result_on_a_forward_reads_back():
    chain = clproof.read_chain(DATA / "books" / "cme-settle.csv", rate="4%")
    again = clproof.read_chain(pd.DataFrame(chain))
    assert again["on_forward"]
    assert again["implied_vol"] == pytest.approx(chain["implied_vol"])


def test_a_named_index_is_read_and_other_objects_are_refused():
    frame = pd.read_csv(CHAIN).set_index(["expiry", "strike"])
    assert set(clproof.read_chain(frame, rate="4%")["status"]) == {"ok"}
    with pytest.raises(TypeError, match="a path, or a table"):
        clproof.read_book([1, 2])


def test_settings_are_the_commands_flags():
    book = write("a.csv", "side;Preis;strike;days;vol\n1;100;105000;73;20\n2;100;95000;73;20\n")
    found = clproof.read_book(
        book,
        rate="5%",
        column={"spot": "Preis", "type": "side"},
        scale={"strike": 0.001},
        type_words=(1, 2),
        percent="vol",
    )
    assert list(found["type"]) == ["call", "put"]
    assert list(found["strike"]) == [105, 95]
    assert [found[name][1] for name in ["spot", "time", "rate", "vol"]] == [100, 0.2, 0.05, 0.2]


def test_likely_misreadings_and_bad_rows_are_warnings():
    with pytest.warns(clproof.BookWarning, match="--percent dividend") as said:
        book = clproof.read_book(
            DATA / "books" / "yield-in-percent.csv", percent="vol", scale={"rate": 0.01}
        )
    assert np.isnan(clproof.price(**book)).all()
    assert book.warnings == [str(warning.message) for warning in said]
    text = "type,spot,strike,time,rate,vol\nC,100,100,1,0,0.2\nC,100,soon,1,0,0.2\n"
    with pytest.warns(clproof.BookWarning, match="1 of 2 rows .* line 3"):
        prices = clproof.price(**clproof.read_book(write("a.csv", text)))
    assert prices == pytest.approx([7.965567, np.nan], nan_ok=True)
    with pytest.warns(clproof.BookWarning, match="no type"):
        clproof.read_book(write("a.csv", "spot,strike,time,rate,vol\n100,100,1,0,0.2\n"))


@pytest.mark.parametrize(
    ("path", "settings", "error", "cause"),
    [
        ("missing.csv", {}, ValueError, "missing.csv"),
        (CHAIN, {}, ValueError, "--rate"),
        (CHAIN, {"rate": "high"}, ValueError, "rate: "),
        (CHAIN, {"rate": [0.03, 0.05]}, ValueError, "rate takes one value"),
        (CHAIN, {"rates": 0}, TypeError, "'rates' is not a setting"),
    ],
)
def test_a_book_that_cannot_be_read_raises(path, settings, error, cause):
    with pytest.raises(error, match=cause):
        clproof.read_chain(path, **settings)


def test_series_must_share_an_index():
    spots, strikes = pd.Series([100, 50], ["a", "b"]), pd.Series([50, 100], ["b", "a"])
    with pytest.raises(ValueError, match="spot and strike have different indexes"):
        clproof.price(spots, strikes, 1, 0.2)
    prices = clproof.price(spots, strikes.sort_index(), 1, 0.2)
    assert prices == pytest.approx([7.965567, 3.982784])


def test_durations_with_a_gap_are_not_years():
    with pytest.raises(TypeError, match="time must be numbers, not timedelta64"):
        clproof.price(100, 100, [np.timedelta64(30, "D"), None], 0.2)


def test_a_dividend_beside_a_forward_gets_a_warning():
    with pytest.warns(UserWarning, match="ignores dividend"):
        assert clproof.price(100, 100, 1, 0.2, 0, 0.02, on_forward=True) == pytest.approx(7.965567)


def test_a_book_that_is_not_utf_8_is_read_as_the_command_reads_it() -> None:
    lines = ["underlying,type,spot,strike,time,rate,price"]
    lines += [f"{name},call,100,100,1,0.05,10" for name in ["Nestlé", "Nestlè"]]
    book = write("latin1.csv", "\n".join(lines).encode("latin-1"))
    chain = clproof.read_chain(book)
    assert chain["implied_vol"].tolist() == column(rows("implied-vol", book), "implied_vol")
    assert chain["underlying"].tolist() == [r"Nestl\xe9", r"Nestl\xe8"]

    header = b"type,spot,strike,time,rate,vol\ncall,1,1,1,0,0.2\n"
    with pytest.warns(clproof.BookWarning, match=r"\\xe9"):
        clproof.read_book(write("cell.csv", header + b"call,\xe9,1,1,0,0.2\n"))
    with pytest.raises(clproof.InputError, match=r"\\xe9"):
        clproof.read_book(write("header.csv", b"\xe9ch\xe9ance,spot\n1,2\n"))
