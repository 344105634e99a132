"""A book that can be valued, but may mean something else, gets a warning that names a flag."""

import json

import pytest
from support import BOOK, DATA, refusal, report, rows, run, valued, write

BOOKS = DATA / "books"
HEADER = "type,spot,strike,time,rate,vol\n"
SOUND = "c,100,100,1,0.25,0.2\n"
FLAGS = "--spot 100 --rate 0"


@pytest.mark.parametrize(
    ("name", "command", "flags", "cause", "remedy"),
    [
        ("one-spot-many-dates", "implied-vol", FLAGS, "several dates", "--column spot="),
        ("yield-in-percent", "price", "--percent vol,rate", "35%", "--percent dividend"),
        ("cash-dividend", "price", "", "like cash", "--fraction dividend"),
    ],
)
def test_a_doubt_names_its_cause_and_its_flag(name, command, flags, cause, remedy):
    [warning] = valued(command, BOOKS / f"{name}.csv", flags)[1]
    assert cause in warning
    assert remedy in warning


def test_days_are_not_read_as_years():
    words = "price --rate 0 --date 2027-01-15", BOOKS / "days-read-as-years.csv"
    assert "--column days='timetoMaturity'" in refusal(*words)


@pytest.mark.parametrize(
    ("late", "count", "cause", "remedy"),
    [
        ("c,100,100,1,4.5,0.2\n", 1, "'4.5' under 'rate'", "--fraction rate"),
        ("c,100,100,1,0.25,20\n", 50, "'20' under 'vol'", "--fraction vol"),
        ("c,100,100,91,0.25,0.2\n", 50, "read as years", "--scale time=1"),
        ("c,100,100000,1,0.25,0.2\n", 50, "--scale strike=0.001", "--scale strike=1"),
    ],
)
def test_a_unit_that_changes_late(late, count, cause, remedy):
    book = write("a.csv", HEADER + SOUND * 4000 + late * count + SOUND * 100)
    [warning] = report("price -o out.csv", book)["warnings"]
    assert warning.startswith("line 4002: ")
    assert cause in warning
    assert report("price -o out.csv", book, remedy)["warnings"] == []


def test_percent_that_turns_to_fractions():
    book = write("a.csv", HEADER + "c,100,100,1,0,20\n" * 3000 + SOUND * 50)
    [warning] = report("price -o out.csv --percent vol", book)["warnings"]
    assert "looks like a fraction" in warning
    assert report("price -o out.csv --percent vol --scale vol=1", book)["warnings"] == []


def test_a_percent_sign_comes_before_a_scale():
    book = write("a.csv", HEADER + "c,100,100,1,5%,0.2\nc,100,100,1,5,0.2\n")
    assert valued("price", book, "--scale rate=0.01")[0] == pytest.approx([10.450584] * 2)


def test_wide_rows_give_as_much_evidence_as_narrow_ones():
    start = f"{'x' * 2000},c,100,100,1,0,20%\n" * 1000
    book = write("a.csv", "note," + HEADER + start + "y,c,100,100,1,0,20\n" * 900)
    assert "looks like percent" in refusal("price", book)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("ticker,type,strike,days,price\nAB,c,100,9,1\nCD,c,100,9,1", "", "several underlyings"),
        (
            "symbol,price\nAB270219C00100000,1\nCD270219C00100000,1",
            "--date 2027-01-15",
            "'AB' and 'CD'",
        ),
        ("root,type,strike,days,price\nABCD,c,100,9,1\nABCE,c,100,9,1", "", "'ABCD' and 'ABCE'"),
        ("kind,type,strike,days,price\nAmerican,c,100,9,1", "", "--column style="),
        ("A/E,type,strike,days,price\nA,c,100,9,1", "", "--column style="),
        ("is_american,type,strike,days,price\nTRUE,c,100,9,1", "", "or --style"),
        ("type,strike,days,expiry,price\nc,100,25,2027-02-19,1", "--date 2027-01-15", "35 days"),
        ("symbol,type,days,price\nAB270219C00100000,put,9,1", "", "'put' under 'type'"),
        ("symbol,strike,days,price\nAB270219C00100000,90,9,1", "", "'90' under 'strike'"),
        ("symbol,expiry,price\nAB270219C00100000,2027-03-19,1", "--date 2027-01-15", "disagrees"),
        ("type,strike,K,days,price\nc,100,50,9,1", "", "--column strike="),
        ("type,strike,days,price,bid,ask\nc,100,9,99,1,2", "", "--ignore 'price'"),
        ("type,spot,strike,days,price\nc,90,100,9,1", "", "not --spot 100"),
        ("type,strike,date,expiry,price\nc,100,2027-01-15T15:00Z,2027-01-15,1", "", "--time-zone"),
        ("type,strike,days,price\nc,100,9,1\ntype,days,strike,price\nc,99,100,1", "", "line 3"),
        (
            "type,strike,price\nc,100,1\nMarch 2027\nc,100,2",
            "--date 2027-01-15 --expiry 2027-02-19",
            "one --expiry",
        ),
        ("type,strike,days,price\nc,100,9,1", "--dividend 0.26", "write 0.26%"),
        ("type,strike,days,price\nc,100,9,1", "--scale rate=0.01", "--scale rate is not used"),
    ],
)
def test_sources_that_disagree(text, flags, cause):
    [warning] = valued("implied-vol", write("a.csv", text), f"{FLAGS} {flags}")[1]
    assert cause in warning


@pytest.mark.parametrize(
    "text",
    [
        BOOK.read_text(),
        (DATA / "prices.csv").read_text(),
        HEADER + (SOUND * 100 + "c,100,1,0.001,0.25,12.9\n" * 20) * 30,
        HEADER + SOUND * 3000 + "c,100,100,1,450%,0.2\n",
        "symbol,type,spot,strike,T,date,rate,vol\nA110219C00100000,c,99,100,0.099,20110114,0,0.2",
    ],
    ids=["example", "reference", "wings", "stated percent", "sources that agree"],
)
def test_a_clean_book_gets_no_warning(text):
    result = run("price --json -o out.csv", write("a.csv", text))
    assert json.loads(result.stdout)["warnings"] == []
    assert "warning" not in result.stderr


def test_a_report_on_standard_error_is_all_that_is_there():
    assert len(json.loads(run("price --json", BOOKS / "cash-dividend.csv").stderr)["warnings"]) == 1


def test_tiny_numbers_get_right_greeks():
    far, flat = rows("price --greeks --verify", BOOKS / "tiny-numbers.csv")
    assert float(far["gamma"]) == pytest.approx(1.3782476085e172)
    assert (float(flat["delta"]), float(flat["gamma"])) == pytest.approx((0.5, 3.989422804e307))


def test_a_flag_that_is_no_number_is_not_called_ambiguous():
    book = write("book.csv", "type,spot,strike,time,rate,vol\ncall,1,1,1,5,0.2\n")
    assert "could be percent" not in refusal("price --rate abc --percent rate", book)


def test_its_own_greeks_are_not_taken_for_a_dividend():
    book = write("book.csv", "type,spot,strike,time,rate,vol\ncall,1,1,0.1,0.05,0.2\n")
    run("price --greeks -o greeks.csv", book)
    assert valued("implied-vol", "greeks.csv")[1] == []
