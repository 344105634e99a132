import gzip
from pathlib import Path

import pytest
from support import refusal, rows, run, write

HEADER = "type,spot,strike,time,rate,vol\n"
PRICE = "104.50583572185565"  # Of a call at 1000 and 1000, for a year, at 5% and 20%.


def priced(text, flags="", command="price"):
    return rows(command, write("book.csv", text), flags)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (HEADER + "call,1000,1000,1,0.05,0.2\n", ""),
        ("\ufeff" + HEADER.replace("\n", "\r\n") + "C,1000,1e3,1,0.05,0.2\r\n\r\n", ""),
        ("My book\n\n" + HEADER.upper() + ',,,,,\nCall,"1,000.00",1000,1,5%,20%', ""),
        ("Sigma;r;T;K;S;Put/Call\n0,2;0,05;1;1.000,0;1 000;c\n", ""),
        (
            "Option Type\tUnderlying Price\tStrike Price ($)\tDTE\tRate (%)\tIV %\n"
            "call\t1000\t1000\t365\t5\t20\n",
            "",
        ),
        (
            "type,strike,expiry,vol\ncall,1000,15 Jan 2027,0.2\n",
            "--spot 1000 --rate 5% --date 2026-01-15",
        ),
        (
            "symbol,spot,vol\nXYZ270115C01000000,1000,20\n",
            "--rate 0.05 --date 2026-01-15 --percent vol",
        ),
        (
            "type,spot,strike,expiry,date,rate,vol\nc,1000,1000,01/02/2027,01/02/2026,.05,.2\n",
            "--date-order dmy",
        ),
        ("type,spot,level,time,rate,vol\ncall,1000,1000,1,0.05,0.2\n", "--column strike=level"),
        ("type,spot,strike,time,rate,Vol,IV\ncall,1000,1000,1,0.05,731,0.2\n", ""),
        ("type,spot,strike,time,rate,Vol,IV\ncall,1000,1000,1,0.05,2,NaN\n", "--vol 0.2"),
        ("type;strike;time;vol\ncall;1000;1;0,2\n", "--spot 1000,000 --rate 5,000%"),
        ("type;strike;time;vol\ncall;1000;1;0,2\n", "--spot 1.000 --rate 0.05 --decimal comma"),
        (
            "type,spot,strike,time\nCall Option,1000,1000,1\n",
            "--rate 5 --vol 20 --percent vol,rate",
        ),
        ("type,spot,strike,Time (d),rate,vol\ncall,1000,1000,365,0.05,0.2\n", ""),
        ("type,spot,strike,T (years = days/365),rate,vol,note\ncall,1000,1000,1,0.05,0.2\n", ""),
        (HEADER + "call,1000,1000,1,0.05,0.2,\n", ""),
        (
            "symbol,spot,Ex-Date,rate,vol\nXYZ270115C01000000,1000,2026-11-05,0.05,0.2\n",
            "--date 2026-01-15",
        ),
        ("[TYPE], [SPOT], [STRIKE], [DTE], [IV]\ncall,1000,1000,365,0.2\n", "--rate 5%"),
        ("type,spot,strike,time,rf,rd,vol\ncall,1000,1000,1,0,0.05,0.2\n", ""),
        (
            "type,spot,strike,Ex Date,Maturity Date,vol\nc,1000,1000,2026-03-01,2027-01-15,0.2\n",
            "--date 2026-01-15 --rate 5%",
        ),
        ("type,spot,strike,time,bid,Vol\ncall,$1000,1000 €,1,3,20\n", "--rate 5% --percent vol"),
    ],
)
def test_a_book_as_people_save_it(text, flags):
    [row] = priced(text, flags)
    assert float(row["price"]) == pytest.approx(float(PRICE), rel=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("type,spot,strike,time,vol\ncall,1,1,1,0.2\n", "--rate"),
        ("type,spot,strike,expiry,rate,vol\ncall,1,1,2027-01-15,0,0.2\n", "--date"),
        ("spot,strike,expiry,date,rate,vol\n1,1,01/02/2027,01/02/2026,0,0.2\n", "--date-order"),
        (HEADER + "call,1,1,1,0,20\nput,1,1,1,0,25\n", "--percent vol"),
        ("spot;strike;time;rate;vol\n1.000;1.000;1;0;1\n", "--decimal"),
        ("spot,spot,strike,time,rate,vol\n1,2,1,1,0,0.2\n", "two columns"),
        ("spot,forward,strike,time,rate,vol\n1,2,1,1,0,0.2\n", "--column forward"),
        (HEADER + 'call,"1,1,1,0,0.2\n', "never closed"),
        ("name," + HEADER + '"a,call,1,1,1,0,0.2\n"c",put,1,2,1,0,0.2\n', "line 2 opens a quote"),
        ("type,spot,strike,Tenor (M),rate,vol\ncall,1,1,6,0,0.2\n", "unit of 'Tenor (M)'"),
        ("spot,Strike %,time,rate,vol\n4700,105,1,0,0.2\n", "unit of 'Strike %'"),
        ("spot,strike,time,rate,Last,Vol\n100,100,1,0,10.45,2\n", "lacks the volatility"),
        ((HEADER + "call,1,1,1,0,0.2\n").encode("utf-16"), "UTF-8"),
        (b"PK\3\4" + bytes(99), "ZIP archive"),
        pytest.param("spot," + "unknown," * 99 + "Level\n1\n", "unknown,Level'", id="header"),
        pytest.param(HEADER + "x" * (1 << 20) + "xx\n", "1 MiB", id="long"),
        pytest.param("a," * 10_000 + "a\n", "10000 columns", id="wide"),
    ],
)
def test_a_doubtful_book_names_the_cause(text, cause):
    assert cause in refusal("price", write("book.csv", text), "-o out.csv")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--spot 18.500", "--decimal"),
        ("--spot 105%", "not a number above 0"),
        ("--spot 1 --dividend $0.26", "such as 0.05"),
        ("--spot 1 --vol 0.2 --percent vol", "% sign"),
    ],
)
def test_a_doubtful_flag_names_the_cause(flags, cause):
    book = write("book.csv", "type;strike;time;rate;vol\ncall;18.500,00;1;0;0,2\n")
    assert cause in refusal("price", book, flags)


@pytest.mark.parametrize(
    ("text", "flags", "notice"),
    [
        ("spot,time,Dividend (bp)\n1,1,300\n", "", "'Dividend (bp)' is not read as the dividend"),
        ("spot,time,Dividend ($)\n1,1,0.24\n", "", "'Dividend ($)' is not read as the dividend"),
        ("spot,time,Fwd Div Yld\n1,1,0.03\n", "", "'Fwd Div Yld' is not read as the dividend"),
        ("spot,time,Style\n1,1,Growth\n", "", "'Style' is not read as the style"),
        ("spot,time\n0.001,1\n", "", "in one unit"),
        ("spot,time,expiry\n1,1,2027-01-15\n", "", "'expiry' is not read as the expiry"),
        ("spot,maturity\n1,2027\n", "", "read as years"),
        ("forward,time\n1,1\n", "--spot 2", "--spot is not used"),
        ("spot,days\n1,1\n", "--date 2027-01-15", "--date is not used"),
        ("spot,time,symbol\n1,1,XYZ270115C01000000\n", "--type put", "no OCC symbol"),
    ],
)
def test_what_is_passed_over_is_said(text, flags, notice):
    book = write("book.csv", "strike," + text.replace("\n", "\n1,", 1))
    assert notice in run("price --rate 0 --vol 0.2", book, flags).stderr


@pytest.mark.parametrize(
    ("extra", "line"),
    [
        ("note", '"Big" trade,call,1000,1000,1,0.05,0.2,'),
        ("note", "a,call,1000,1,000,1,0.05,0.2,"),
        ("qty", "a,call,1000,1,0.05,0.2,1"),
    ],
    ids=["stray quote", "split cell", "lost cell"],
)
def test_a_shifted_row_is_not_priced_and_spoils_no_other(extra, line):
    sound = '"b\nc",call,1000,1000,1,0.05,0.2,' + ("7" if extra == "qty" else "")
    found = priced("\n".join([f"name,{HEADER.strip()},{extra}", sound, line, sound]))
    assert [row["status"] for row in found] == ["ok", "bad_row", "ok"]
    assert found[2]["name"] == "b\nc"


@pytest.mark.parametrize(
    "top",
    [
        "Date,2027-01-01\nCall IV,Strike,Put IV\n",
        "Type:,Put\nIV (Call),Strike,IV (Put)\n",
        "CALLS,,PUTS\nIV,Strike,IV.1\n",
    ],
)
def test_sides_keep_their_own_vols(top):
    flags = "--spot 1000 --rate 5% --date 2026-01-15 --expiry 2027-01-15"
    call, put = priced(top + "0.2,1000,0\n", flags)
    assert (call["type"], float(call["price"])) == ("call", pytest.approx(float(PRICE)))
    assert (put["type"], put["price"]) == ("put", "0")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("c;100;105%;1;0;20%;0", "bad_strike", "but a percentage"),
        ("c;100;100;1;0;20%;$1", "bad_dividend", "but money"),
        ("c;1.250;1.200;1;0;20%;0", "bad_spot", "--decimal"),
        ("c;100;100;1;0;20;0", "bad_vol", "--percent vol"),
        ("c;100;100;1;3;20%;0", "bad_rate", "--percent rate"),
    ],
)
def test_a_late_doubt_is_not_guessed(line, status, cause):
    start = "type;spot;strike;time;rate;vol;div\n" + "c;100;100;1;0;20%;0\n" * 2500
    book = write("book.csv", f"{start}{line}\nc;1000;1000;1;0,05;0.2;0\n")
    *_, doubtful, plain = rows("price", book)
    assert doubtful["status"] == status
    assert float(plain["price"]) == pytest.approx(float(PRICE))
    assert cause in run("price", book).stderr


def test_gzip_is_read_from_a_file_or_a_pipe():
    text = (HEADER + "".join(f"call,{spot},1,0,0,0.2\n" for spot in range(1, 60_001))).encode()
    packed = gzip.compress(text[:999], 1) + gzip.compress(text[999:], 1)
    plain = run("price", write("book.csv", text)).stdout
    assert run("price", write("book.gz", packed)).stdout == plain
    with Path("book.gz").open() as file:
        assert run("price -", stdin=file).stdout == plain
    assert "cut short" in refusal("price -q -o out.csv", write("cut.gz", packed[:-9]))


ROW = b"call,1000,1000,1,0.05,0.2\n"
MEMBER = gzip.compress(ROW)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (ROW, "other data after its gzip data"),
        (b"\0" + MEMBER[1:], "other data after its gzip data"),
        (MEMBER[:1] + b"\0" + MEMBER[2:], "damaged"),
        (MEMBER[:1], "cut short"),
        (MEMBER[:-1], "cut short"),
        (MEMBER[:-8] + bytes(8), "damaged"),
    ],
    ids=["plain rows", "first byte", "second byte", "one byte", "no end", "checksum"],
)
def test_whatever_follows_a_gzip_member_is_read_or_refused(rest: bytes, cause: str) -> None:
    book = write("book.csv.gz", gzip.compress(HEADER.encode() + ROW) + rest)
    assert cause in refusal("price -q -o book.csv.gz", book)


def test_an_output_named_gz_is_gzip() -> None:
    text = HEADER + "".join(f"call,{spot},{spot},1,0,0.2\n" for spot in range(1, 150_001))
    plain = run("price", write("book.csv", text)).stdout
    book = write("book.csv.gz", gzip.compress(text.encode(), 1))
    run("price", book, "-o", book)
    assert gzip.decompress(book.read_bytes()).decode() == plain
    run("price -x 3 -o samples.GZ")
    assert gzip.decompress(Path("samples.GZ").read_bytes()).count(b",ok\n") == 3
    assert "cannot be written as .zst" in refusal("price book.csv -o out.csv.zst")


def test_output_is_a_book_whatever_the_decimal_mark():
    run(
        "price -o a.csv",
        write("book.csv", "type;spot;strike;time;rate;vol\nc;1.250;1.200;0,5;0;0,2"),
    )
    run("implied-vol a.csv -o b.csv")
    [row] = rows("price b.csv")
    assert float(row["implied_vol"]) == pytest.approx(0.2)
    assert float(row["price"]) == pytest.approx(float(row["input_price"]))


def test_output_follows_a_link_or_a_descriptor():
    book = write("book.csv", HEADER + "call,2,1,0,0,0.2\n")
    Path("link").symlink_to("target")
    run("price -o link", book)
    with write("log", "kept\n").open("a") as log:
        run(f"price -o /dev/fd/{log.fileno()}", book, pass_fds=[log.fileno()])
    assert Path("log").read_text() == "kept\n" + Path("target").read_text()


def test_a_large_fractional_vol_is_not_taken_for_percent():
    found = priced(HEADER + "call,100,100,0.01,0,12.9\ncall,100,100,0.01,0,0.3\n")
    assert float(found[0]["price"]) == pytest.approx(48.1073, abs=1e-4)


def test_bad_rows_keep_their_place_and_are_named():
    lines = [
        "call,1000,1000,1,0.05,0.2",
        "call,abc,1,1,0,0.2",
        "swap,1,1,1,0,0.2",
        "put,1,1,1,0,",
        "put,1,1",
        "put,1,1,-1,0,0.2",
    ]
    book = write("book.csv", HEADER + "\n".join(lines + lines[:1]))
    found = rows("price", book)
    assert [row["status"] for row in found] == [
        "ok",
        "bad_spot",
        "bad_type",
        "no_vol",
        "bad_row",
        "expired",
        "ok",
    ]
    assert {row["price"] for row in found[1:-1]} == {""}
    assert found[-1]["price"] == found[0]["price"]
    errors = run("price --strict", book, code=2).stderr
    assert "5 of 7 rows" in errors
    assert "line 3: bad_spot: 'abc'" in errors
    run("price", write("none.csv", HEADER + lines[1]), code=2)


def test_text_passes_through_inert():
    [row] = priced(
        'note,=h,Status,spot,strike,time,rate,vol\n"a,""b""\n é ",=1+1,-,100.0,1e2,1,-0.01,.2\n'
    )
    assert list(row)[:3] == ["note", "'=h", "input_Status"]
    assert list(row.values())[:8] == [
        'a,"b"\n é ',
        "'=1+1",
        "-",
        "100.0",
        "1e2",
        "1",
        "-0.01",
        ".2",
    ]
    assert list(row)[8:] == ["call", "put", "status"]


def test_a_same_day_expiry_runs_to_four_in_the_afternoon():
    text = "type,spot,strike,expiry,rate,vol\ncall,100,100,2027-01-15,0,0.2\n"
    assert float(priced(text, "--date 2027-01-15T10:00")[0]["price"]) == pytest.approx(
        0.208816, abs=1e-6
    )
    assert priced(text, "--date 2027-01-15")[0]["price"] == "0"


def test_a_column_of_times_joins_the_dates():
    lines = [f"2027-01-15,{clock},c,100,100,2027-01-15\n" for clock in ["10:00 AM", "", "25:00"]]
    found = priced("Date,Time,type,spot,strike,expiry\n" + "".join(lines), "--rate 0 --vol 0.2")
    assert float(found[0]["price"]) == pytest.approx(0.208816, abs=1e-6)
    assert (found[1]["price"], found[2]["status"]) == ("0", "bad_clock")


@pytest.mark.parametrize(
    ("header", "said"), [("close,a", True), ("Price,bid", True), ("mid,bid", False)]
)
def test_a_doubtful_source_of_quotes_is_said(header, said):
    book = write("book.csv", f"type,spot,strike,time,rate,{header}\nc,100,100,1,0,8,7\n")
    assert ("the quote is read from" in run("implied-vol", book).stderr) == said


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("quote,price,bid,ask", "7.965567,1,1,2"),
        ("price,bid,ask", "7.965567,1,2"),
        ("last,bid,ask", "1,7.865567,8.065567"),
        ("last", "7.965567"),
    ],
)
def test_which_column_is_the_quote(header, cells):
    [row] = priced(
        f"type,spot,strike,time,rate,{header}\nc,100,100,1,0,{cells}\n", "--greeks", "implied-vol"
    )
    assert float(row["implied_vol"]) == pytest.approx(0.2, abs=1e-7)
    assert float(row["delta"]) == pytest.approx(0.539828, abs=1e-6)


YFINANCE = """contractSymbol,lastTradeDate,strike,lastPrice,bid,ask,impliedVolatility,inTheMoney
XYZ270115C01000000,2026-01-14 16:20:02+00:00,1000.0,90,104,105.01167144,0.2,False
XYZ270115P01000000,2026-01-14 16:20:02+00:00,1000.0,50,0.0,0.0,0.2,False
"""
CBOE = """
XYZ INDEX,Last: 1000,Change:  8.5
"Date: January 15, 2026 at 4:00 PM EST",Bid: 999,Ask: 1001
Expiration Date,Calls,Last Sale,Net,Bid,Ask,IV,Open Interest,Strike,\
Puts,Last Sale,Net,Bid,Ask,IV,Open Interest
Fri Jan 15 2027,XYZW270115C01000000,90,-1.1,104,105.01167144,0.2,24,1000.00,\
XYZW270115P01000000,50,0,0,0,0.2,0
"""
NSE = """CALLS,,PUTS
,OI,CHNG IN OI,IV,LTP,BID,ASK,STRIKE,BID,ASK,LTP,IV,CHNG IN OI,OI,
,"1,500",-,20.00,90,104.00,105.01167144,"1,000.00",1.80,-,-,20.00,-,-,
"""


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (YFINANCE, "--spot 1000 --date 2026-01-15"),
        (CBOE, ""),
        (NSE, "--spot 1000 --date 2026-01-15 --expiry 2027-01-15"),
    ],
    ids=["yfinance", "cboe", "nse"],
)
def test_a_download_needs_only_what_it_lacks(text, flags):
    prices = [float(row["price"]) for row in priced(text, flags + " --rate 5%")]
    assert prices == pytest.approx([float(PRICE), 55.73526022], rel=1e-9)
    call, put = priced(text, flags + " --rate 5%", "implied-vol")
    assert float(call["implied_vol"]) == pytest.approx(0.2, rel=1e-9)
    assert put["status"] == "no_quote"


def test_a_long_pipe_keeps_its_order():
    text = HEADER + "".join(f"call,{spot},1,0,0,0.2\n" for spot in range(1, 100_001))
    assert [float(row["price"]) for row in rows("price -", input=text)] == list(range(100_000))


def test_a_book_may_be_its_own_output_but_is_kept_if_that_fails():
    book = write("book.csv", HEADER + "call,2,1,0,0,0.2\n" * 50_000)
    run("price book.csv -o book.csv")
    assert Path("book.csv").read_text().endswith("call,2,1,0,0,0.2,1,ok\n")
    write(book, HEADER + "call,2,1,0,0,0.2\n" * 50_000 + '"')
    assert "line 50002" in refusal("price book.csv -o book.csv -q")
