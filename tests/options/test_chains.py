"""Implied forwards, the vols of bids and asks, and the checks on a chain's vols."""

import gzip
import math
import random
from statistics import NormalDist

import pytest
from support import DATA, ROOT, refusal, report, rows, run, valued, write

BOOKS = DATA / "books"
EXAMPLE = ROOT / "examples" / "chain.csv"
HEADER = "ticker,date,expiry,spot,type,strike,bid,ask"
RATE = 0.05
IMPLY = f"implied-vol --rate {RATE} --imply-forward"
EXPIRIES = {"2027-03-29": 0.2, "2028-01-15": 1.0}
STRIKES = range(80, 125, 5)


def smile(strike):
    return 0.2 + (strike / 100 - 1) ** 2


def quotes(forward, expiry="2028-01-15", strikes=STRIKES, name="AB", spot=100, date="2027-01-15"):
    """The lines of a European chain that has this forward, whatever its spot says."""
    time = EXPIRIES[expiry]
    for strike in strikes:
        spread = smile(strike) * math.sqrt(time)
        d1 = math.log(forward / strike) / spread + spread / 2
        for kind, sign in [("C", 1), ("P", -1)]:
            chances = [NormalDist().cdf(sign * d) for d in (d1, d1 - spread)]
            price = sign * (forward * chances[0] - strike * chances[1]) * math.exp(-RATE * time)
            yield f"{name},{date},{expiry},{spot},{kind},{strike},{price * 0.99},{price * 1.01}"


def chain(*parts, header=HEADER):
    return write("chain.csv", "\n".join([header, *(line for part in parts for line in part)]))


def assert_smile(found, tolerance=1e-9):
    assert found
    for row in found:
        assert float(row["implied_vol"]) == pytest.approx(smile(int(row["strike"])), abs=tolerance)


def forwards(found):
    return {
        (row["ticker"], row["expiry"], round(float(row["implied_forward"]), 6)) for row in found
    }


def test_each_underlying_and_expiry_gets_its_own_forward_in_any_order():
    lines = [*quotes(103), *quotes(99, "2027-03-29"), *quotes(97, name="CD")]
    random.Random(1).shuffle(lines)
    found = rows(IMPLY, chain(lines), "--greeks --verify")
    assert forwards(found) == {
        ("AB", "2028-01-15", 103),
        ("AB", "2027-03-29", 99),
        ("CD", "2028-01-15", 97),
    }
    assert_smile(found)
    assert rows(IMPLY, chain(reversed(lines)), "--greeks") == found[::-1]


def test_the_case_of_a_ticker_does_not_matter():
    assert_smile(rows(IMPLY, chain(quotes(103), list(quotes(103, name="ab"))[::2])))


def test_each_date_gets_its_own_forward():
    found = rows(IMPLY, chain(quotes(103), quotes(97, date="2027-01-16")))
    by_date = {row["date"]: float(row["implied_forward"]) for row in found}
    assert by_date == pytest.approx({"2027-01-15": 103, "2027-01-16": 97}, abs=0.001)


def test_a_pair_may_be_blocks_apart_in_a_file_a_pipe_or_a_gzip():
    lines = list(quotes(103))
    book = chain(lines[::2], [*quotes(97, name="CD")] * 3000, lines[1::2])
    text = run(IMPLY, book).stdout
    assert run(IMPLY, "-", input=book.read_text()).stdout == text
    packed = write("chain.csv.gz", gzip.compress(book.read_bytes()))
    assert run(IMPLY, packed).stdout == text
    assert_smile(rows(IMPLY, book))


@pytest.mark.parametrize("stale", [(100,), (100, 105)])
def test_stale_quotes_do_not_move_the_forward(stale):
    fresh = [strike for strike in STRIKES if strike not in stale]
    found = rows(IMPLY, chain(quotes(103, strikes=fresh), quotes(108, strikes=stale)))
    assert forwards(found) == {("AB", "2028-01-15", 103)}


def test_an_expiry_with_no_pair_keeps_its_carry_and_says_so():
    calls = list(quotes(100 * math.exp(RATE * 0.2), "2027-03-29"))[::2]
    book = chain(quotes(103), calls)
    found = rows(IMPLY, book)
    assert_smile(found)
    assert {row["implied_forward"] for row in found[-len(calls) :]} == {""}
    [warning] = report(IMPLY, book, "-o out.csv")["warnings"]
    assert "1 of 2 expiries (AB 2027-03-29 on 2027-01-15)" in warning


def test_few_pairs_get_a_note():
    said = report(IMPLY, chain(quotes(103, strikes=[100])), "-o out.csv")
    assert said["warnings"] == []
    assert "one or two pairs" in said["notes"][0]


def test_a_chain_needs_no_spot():
    calls = list(quotes(101, "2027-03-29"))[::2]
    found = rows(IMPLY, chain(quotes(103), calls), "--ignore spot")
    assert_smile(found[: -len(calls)])
    assert {row["status"] for row in found[-len(calls) :]} == {"no_forward"}


@pytest.mark.parametrize("dividend", [0, 0.03, 0.09])
def test_an_american_chain(dividend):
    lines = (f"{kind},{strike},365,{smile(strike)}" for strike in STRIKES for kind in "CP")
    market = f"--spot 100 --rate {RATE} --style american"
    book = chain(lines, header="type,strike,days,vol")
    run("price", book, market, f"--dividend {dividend} -o priced.csv")
    found = rows("implied-vol priced.csv --imply-forward", market)
    assert_smile([row for row in found if 90 <= int(row["strike"]) <= 110], 1e-5)
    forward = 100 * math.exp(RATE - dividend)
    assert float(found[0]["implied_forward"]) == pytest.approx(forward, abs=1e-4)


def test_a_stale_spot_does_not_become_a_yield_that_swamps_theta():
    forward = 100 * math.exp(RATE * 0.2)
    right = rows(f"implied-vol --rate {RATE} --greeks", chain(quotes(forward, "2027-03-29")))
    stale = rows(IMPLY, chain(quotes(forward, "2027-03-29", spot=101)), "--greeks")
    assert right
    for one, other in zip(right, stale, strict=True):
        assert float(other["theta"]) == pytest.approx(float(one["theta"]))


def test_an_expired_row_needs_no_spot_and_a_long_span_is_no_date():
    lines = [
        f"{time},{kind},100,{price}"
        for time in (1, 0, -1, 1e18)
        for kind, price in [("C", 9), ("P", 5)]
    ]
    found = rows(IMPLY, "--date 2027-01-15", chain(lines, header="time,type,strike,price"))
    assert [row["status"] for row in found[:6:2]] == ["ok", "expired", "expired"]
    assert [row["implied_forward"] for row in found[2:6]] == [""] * 4


def test_a_huge_yield_of_american_options_gets_a_warning_beside_greeks():
    lines = (f"{kind},{strike},7,0.3" for strike in (99, 100, 101) for kind in "CP")
    market = f"--rate {RATE} --style american --spot"
    run("price -o priced.csv", chain(lines, header="type,strike,days,vol"), market, "100")
    words = "implied-vol priced.csv --imply-forward --greeks -o out.csv", market
    assert "distorts theta" in report(*words, "100.6")["warnings"][0]
    assert report(*words, "100")["warnings"] == []


@pytest.mark.parametrize("flags", ["", "--style american", "--ignore spot"])
def test_a_smile_gives_its_quotes_back(flags):
    lines = EXAMPLE.read_text().splitlines()
    book = chain(
        lines[1:], (line.replace("07-16", "03-19") for line in lines[7:13]), header=lines[0]
    )
    run("implied-vol --rate 4% --imply-forward -o smile.csv", book, flags)
    found = rows("price smile.csv --rate 4%", flags if "ignore" in flags else "")
    assert len(found) == 26
    for row in found:
        middle = (float(row["bid"]) + float(row["ask"])) / 2
        assert float(row["price"]) == pytest.approx(middle, abs=2e-4)


def test_american_options_need_a_spot_beside_a_forward():
    text = "type,spot,F,strike,time,rate,vol,style\nput,36,38.2261157,40,1,6%,20%,A"
    [warning] = valued("price", write("a.csv", text), "--column forward=F")[1]
    assert "options on a future" in warning
    assert valued("price", "a.csv", "--column implied_forward=F") == ([pytest.approx(4.486674)], [])
    flags = "--rate 4% --style american --imply-forward --ignore spot"
    assert "--dividend 0" in valued("implied-vol", EXAMPLE, flags)[1][0]


def test_underlyings_that_nothing_tells_apart_get_a_warning():
    book = chain(quotes(103), quotes(136, strikes=range(131, 146, 3)))
    assert "--column underlying=" in valued(IMPLY, book)[1][0]


def test_an_adjusted_root_has_its_own_forward():
    lines = [f"{line},{root}" for root, at in [("AB", 103), ("AB1", 97)] for line in quotes(at)]
    assert_smile(rows(IMPLY, chain(lines, header=HEADER + ",root")))


@pytest.mark.parametrize("scale", [1, 1000])
def test_the_unit_of_optionmetrics_strikes_needs_no_spot(scale):
    cells = [line.split(",") for line in quotes(103)]
    lines = (",".join([*c[1:3], c[4], str(int(c[5]) * scale), *c[6:]]) for c in cells)
    book = chain(lines, header="date,exdate,cp_flag,strike_price,best_bid,best_offer")
    assert valued(IMPLY, book)[0] == pytest.approx([smile(int(c[5])) for c in cells])


def test_american_quotes_read_as_european_get_a_warning():
    book = BOOKS / "american-chain.csv"
    [warning] = valued("implied-vol", book, "--rate 6%")[1]
    assert "--style american" in warning
    vols, warnings = valued("implied-vol", book, "--rate 6% --style american")
    assert vols == pytest.approx([0.2, 0.2], abs=2e-4)
    assert warnings == []


def test_a_wrong_forward_gets_a_warning():
    book = chain(quotes(102))
    [warning] = valued("implied-vol", book, f"--rate {RATE}")[1]
    assert "--imply-forward" in warning
    assert valued("implied-vol", book, f"--rate {RATE} --imply-forward")[1] == []


def test_a_put_offered_under_its_exercise_value_is_not_american():
    book = chain(quotes(103.5, strikes=[100, 105, 110, 115, 125]))
    [warning] = valued("implied-vol", book, f"--rate {RATE}")[1]
    assert "--imply-forward" in warning
    assert "American" not in warning


def test_an_implied_forward_does_not_hide_a_wrong_rate_or_style():
    [warning] = valued("implied-vol", chain(quotes(103)), "--rate 1% --imply-forward")[1]
    assert "a rate near 5.0%" in warning
    [warning] = valued("implied-vol", EXAMPLE, "--rate 4% --imply-forward")[1]
    assert "--style american" in warning


def test_an_implied_forward_does_not_hide_a_stale_spot_of_american_options():
    flags = "--rate 4% --style american --imply-forward --ignore spot --spot 106"
    assert "exercise would pay" in valued("implied-vol", EXAMPLE, flags)[1][0]


@pytest.mark.parametrize(
    ("stated", "remedy"), [(0.21, None), (0.3, "--date"), (0.002, "--percent")]
)
def test_vols_are_held_against_the_books_own(stated, remedy):
    lines = (f"{line},{stated}" for line in quotes(100 * math.exp(RATE)))
    warnings = valued("implied-vol", chain(lines, header=HEADER + ",IV"), f"--rate {RATE}")[1]
    assert [remedy in warning for warning in warnings] == ([True] if remedy else [])


def test_the_example_is_a_clean_chain():
    flags = "--rate 4% --style american --imply-forward"
    assert valued("implied-vol", EXAMPLE, flags)[1] == []


def test_bid_and_ask_vols_and_a_zero_bid():
    book = write(
        "a.csv", "type,strike,days,bid,ask\nC,100,365,7.965567,11.923538\nC,200,365,0,0.05"
    )
    flags = "implied-vol --spot 100 --rate 0"
    both, lone = rows(flags, book, "--bid-ask-vols --verify")
    assert [float(both["bid_vol"]), float(both["ask_vol"])] == pytest.approx([0.2, 0.3], abs=1e-7)
    assert (both["zero_bid"], lone["zero_bid"], lone["bid_vol"]) == ("0", "1", "")
    assert float(lone["implied_vol"]) < float(lone["ask_vol"])
    assert "1 row with a bid of 0" in run(flags, book).stderr
    assert "--column bid=" in refusal(flags, book, "--bid-ask-vols --ignore bid --column quote=ask")
