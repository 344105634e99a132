"""Look-alikes of vendors' downloads, and the flags that stand in for a layout."""

import math
from statistics import NormalDist

import pytest
from support import DATA, refusal, report, rows, run, valued, write

BOOKS = DATA / "books"
FLAT = "--spot 100 --rate 0"
DATED = FLAT + " --date 2027-01-15"
BOTH_DATES = DATED + " --expiry 2027-02-19"


def worth(days, strike=100):
    """Of a call at a vol of 20%, on a spot of 100 with no rates; at the money, also of a put."""
    spread = 0.2 * math.sqrt(days / 365)
    d = math.log(100 / strike) / spread + spread / 2
    return 100 * NormalDist().cdf(d) - strike * NormalDist().cdf(d - spread)


def market(days, strike=100):
    """A call's bid and ask, then the put's."""
    call = worth(days, strike)
    return [f"{mid - 0.01:.9f},{mid + 0.01:.9f}" for mid in (call, call + strike - 100)]


PM = market(35)[0]
AM = market(35 - 6.5 / 24)[0]
CALL, PUT = market(35, 105)
MID = worth(35)
ORATS = ["{},1,{}".format(*side.split(",")) for side in market(35 - 6.5 / 24 + 14 / 1440, 105)]

DOWNLOADS = {
    "OptionMetrics": (
        FLAT,
        "secid,date,symbol,exdate,cp_flag,strike_price,best_bid,best_offer,impl_volatility,"
        "am_settlement,forward_price,ticker,exercise_style\n"
        f"1,20110114,XY.A,20110219,C,105000,{CALL},0.2,0,,XYZ,E\n"
        f"1,20110114,XY.B,20110219,P,100000,{AM},-99.99,1,,XYZ,E\n",
        [0.2, 0.2],
    ),
    "OptionsDX": (
        "--rate 0",
        "[QUOTE_READTIME], [QUOTE_DATE], [UNDERLYING_LAST], [EXPIRE_DATE], [DTE], [C_IV], [C_BID],"
        " [C_ASK], [STRIKE], [P_BID], [P_ASK], [P_IV]\n"
        "2027-01-15 10:00, 2027-01-15, 100, 2027-02-19, 35, 0.2, {}, 105, {}, \n".format(
            *market(35.25, 105)
        ),
        [0.2, 0.2],
    ),
    "ORATS": (
        "",
        "ticker,cOpra,pOpra,stkPx,expirDate,yte,strike,cBidPx,cValue,cAskPx,pBidPx,pValue,pAskPx,"
        "cMidIv,pMidIv,iRate,divRate,spot_px,trade_date\n"
        "SPX,SPX270205C00105000,SPX270205P00105000,100,2/5/2027,0.1,105,"
        f"{ORATS[0]},{ORATS[1]},0.2,0,0,0,,1/1/2027\n",
        [0.2, 0.2],
    ),
    "Deribit": (
        "",
        "instrument_name,creation_timestamp,underlying_price,interest_rate,mark_price,mark_iv\n"
        f"BTC-19FEB27-100-C,1799971200000,100,0,{worth(35 + 1 / 3) / 100},20\n"
        f"BTC-19FEB27-100-P,1799971200000,100,0,{worth(35 + 1 / 3) / 100},20\n"
        f"SOL_USDC-19FEB27-100-P,1799971200000,100,0,{worth(35 + 1 / 3)},20\n",
        [0.2, 0.2, 0.2],
    ),
    "thinkorswim": (
        "--rate 0",
        "Stock quote and option quote for XYZ on 1/16/27 05:30:11\n\n"
        "UNDERLYING\nLAST,LX,BID,ASK\n100,P,99,101\n\n"
        "19 FEB 27  (35)  100\n,,Theo Price,BID,ASK,Exp,Strike,BID,ASK,Theo Price,,\n"
        f",,<empty>,{CALL},19 FEB 27,105,{PUT},--,,\n\n"
        "19 MAR 27  (63)  100 (Weeklys)\n,,Theo Price,BID,ASK,Exp,Strike,BID,ASK,Theo Price,,\n"
        f",,1,{market(63)[0]},19 MAR 27,100,<empty>,<empty>,1,,\n",
        [0.2, 0.2, 0.2, "no_quote"],
    ),
    "Barchart": (
        DATED,
        'Symbol,Strike,Moneyness,Bid,Ask,Midpoint,"Open Int",IV,Type,Time,"Imp Vol"\n'
        f"$SPX|20270219|100.00WC,100.00,0%,{PM},{MID},0,20.00%,Call,01/14/27,15%\n"
        f"$SPX|20270219|100.00P,100.00,0%,{AM},{worth(35 - 6.5 / 24)},0,0.00%,Put,N/A,15%\n"
        '"Downloaded from Barchart.com as of 01-16-2027 08:41am CST"\n',
        [0.2, 0.2],
    ),
    "Barchart futures": (
        "--forward 100 --rate 0 --date 2027-01-15 --expiry 2027-02-19",
        'Type,Last,"Open Int",Premium,Strike,Type,Last,"Open Int",Premium\n'
        f"Call,{worth(35, 105)}s,1,40.00,105,Put,{worth(35, 105) + 5},1,290.00\n",
        [0.2, 0.2],
    ),
    "iVolatility": (
        "--rate 0",
        "symbol,date,stock_price_close,option_symbol,option_expiration,strike,call/put,style,bid,"
        "ask,settlement,iv,forward_price\n"
        f"XYZ,1/7/2011,100,XYZ   110212C00105000,2/12/2011,105,C,E,{CALL},1,-1,\n",
        [0.2],
    ),
    "older CBOE": (
        "--rate 0",
        "XYZ (XYZ INDEX),100,+7.24,\nJan 17 2011 @ 04:03 ET,\n"
        "Calls,Last Sale,Net,Bid,Ask,Vol,Open Int,Puts,Last Sale,Net,Bid,Ask,Vol,Open Int,\n"
        f"11 Feb 105.00 (XYZ1119B105-E),0,0,{CALL},0,0,"
        f"11 Feb 105.00 (XYZ1119N105-E),0,0,{PUT},9,0,\n",
        [0.2, 0.2],
    ),
    "CBOE": (
        "--rate 0",
        'XYZ,Last: 100\n"Date: January 15, 2027 at 7:00 PM GMT+1"\n'
        "Expiration Date,Calls,Last Sale,Net,Bid,Ask,IV,Open Interest,Strike,"
        "Puts,Last Sale,Net,Bid,Ask,IV,Open Interest\n"
        "Fri Feb 19 2027,SPXW270219C00105000,0,0,{},0,0,105,SPXW270219P00105000,0,0,{},0,0".format(
            *market(35.125, 105)
        ),
        [0.2, 0.2],
    ),
    "CBOE DataShop": (
        "--rate 0",
        "underlying_symbol,quote_date,root,expiration,strike,option_type,close,bid_1545,ask_1545,"
        "underlying_bid_1545,underlying_ask_1545,bid_eod,ask_eod\n"
        f"^SPX,2027-01-15,SPXW,2027-02-19,100,C,1,{market(35 + 1 / 96)[0]},99,101,1,2\n"
        f"^SPX,2027-01-15,SPX,2027-02-19,100,P,1,{market(35 - 6.25 / 24)[0]},99,101,1,2\n",
        [0.2, 0.2],
    ),
    "NSE bhavcopy": (
        FLAT,
        "INSTRUMENT,SYMBOL,EXPIRY_DT,STRIKE_PR,OPTION_TYP,CLOSE,SETTLE_PR,CONTRACTS,TIMESTAMP,\n"
        f"OPTIDX,XYZ,19-Feb-2027,100,CE,{MID},1,7,15-JAN-2027,\n"
        "OPTIDX,XYZ,19-Feb-2027,100,PE,9,1,0,15-JAN-2027,\n",
        [0.2, "no_quote"],
    ),
    "NSE UDiFF bhavcopy": (
        "--rate 0",
        "TradDt;TckrSymb;XpryDt;StrkPric;OptnTp;ClsPric;UndrlygPric;TtlTradgVol\n"
        f"2027-01-15;XYZ;2027-02-19;100;PE;{MID};100;7\n"
        "2027-01-15;XYZ;2027-02-19;100;CE;9;100;0\n",
        [0.2, "no_quote"],
    ),
}


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_gives_its_vols_and_no_warning(name):
    flags, text, vols = DOWNLOADS[name]
    assert valued("implied-vol", write("a.csv", text), flags) == (pytest.approx(vols, abs=1e-8), [])


@pytest.mark.parametrize(
    ("name", "prices"),
    [
        ("OptionMetrics", [worth(35, 105), "no_vol"]),
        ("OptionsDX", [worth(35.25, 105), "no_vol"]),
        ("iVolatility", ["no_vol"]),
    ],
)
def test_a_download_is_priced_only_where_it_has_a_vol(name, prices):
    flags, text, _ = DOWNLOADS[name]
    assert valued("price", write("a.csv", text), flags) == (pytest.approx(prices), [])


@pytest.mark.parametrize(
    ("name", "command", "flags", "results"),
    [
        ("weekend-download", "implied-vol", "--rate 0", [0.100089] * 2),
        ("yield-in-percent", "price", "--percent vol,rate,dividend", [11.7711]),
        ("offset-dropped", "implied-vol", "", [0.230052]),
        ("symbol-beats-expiry-column", "implied-vol", "--rate 0", [0.199792]),
        ("am-settlement", "implied-vol", "", [0.199652]),
        ("premium-in-coin", "implied-vol", "--column quote=mark_price", [0.6]),
        ("days-read-as-years", "price", "--rate 0 --column days=timetoMaturity", [2.2096]),
        ("time-column-of-dates", "implied-vol", BOTH_DATES, [0.388782, 0.387234]),
        ("prefixed-sides", "implied-vol", "--rate 0", [0.198352] * 2),
        ("coin-instrument-name", "price", "", [1124.67]),
        ("strike-times-1000", "implied-vol", FLAT, [0.185742, 0.195274]),
        ("sections-per-expiry", "implied-vol", DATED, [0.198352] * 2 + [0.196142] * 2),
        ("chinese-type", "implied-vol", "--spot 3 --rate 0", [0.204040] * 2),
        ("empty-forward-column", "implied-vol", "--rate 0", [0.198352]),
        ("serial-dates", "implied-vol", "", [0.198352]),
    ],
)
def test_an_awkward_book_is_read_rightly(name, command, flags, results):
    assert valued(command, BOOKS / f"{name}.csv", flags) == (pytest.approx(results, rel=2e-5), [])


@pytest.mark.parametrize(
    ("name", "time", "days"),
    [
        ("S&P 500 INDEX", "January 18, 2027 at 4:00 AM", 32.5),
        ("S&P 500 INDEX", "January 17, 2027 at 10:00 PM", 32.75),
        ("S&P 500 INDEX", "January 15, 2027 at 10:00 PM", 35),
        ("XYZ", "January 18, 2027 at 4:00 AM", 35),
    ],
)
def test_only_some_indexes_have_live_quotes_at_night(name, time, days):
    side = "Last Sale,Net,Bid,Ask,IV,Open Interest"
    table = f"Expiration Date,Calls,{side},Strike,Puts,{side}"
    row = "Fri Feb 19 2027,SPXW270219C00105000,0,0,{},0,0,105,SPXW270219P00105000,0,0,{},0,0"
    text = f'{name},Last: 100\n"Date: {time} EST"\n{table}\n{row.format(*market(days, 105))}'
    assert valued("implied-vol --rate 0", write("a.csv", text))[0] == pytest.approx([0.2, 0.2])


def test_a_vol_of_zero_beside_quotes_is_missing():
    prices, _ = valued("price", BOOKS / "zero-iv-priced.csv", BOTH_DATES)
    assert prices == ["no_vol", pytest.approx(worth(4 * 35))]


def test_a_negative_forward_is_called_a_forward():
    assert "forward must be" in run("price", BOOKS / "negative-forward.csv", code=2).stderr


def test_our_own_vols_come_before_the_books():
    solved = run("implied-vol", BOOKS / "round-trip.csv", "--spot 100 --rate 5%").stdout
    [row] = rows("price - --spot 100 --rate 5%", input=solved)
    assert float(row["price"]) == pytest.approx(10.45)


DAYS = "type,strike,days,price\n"
DATES = "type,strike,date,expiry,price\n"


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (f"{DAYS}c,10000,35,{100 * MID}", "--scale strike=0.01 --scale quote=1/100"),
        (f"type,strike,Tenor (M),price\nc,100,12,{worth(365)}", "--scale time=1/12"),
        (f"{DAYS}c,100,35,{MID / 100}", "--premium coin"),
        (f"cp,strike,days,price\nKauf,105,35,{worth(35, 105)}", "--type-words kauf,verkauf"),
        (f"bid,ask,days,strike,bid,ask\n{PUT},35,105,{CALL}", "--calls right"),
        (f"type,strike,days,price,mid\nc,100,35,1,{MID}", "--ignore price"),
        (f"{DATES}c,100,2027-01-15,2027-02-19,{worth(35 - 6.5 / 24)}", "--settlement am"),
        (f"{DATES}c,100,2027-01-15,2027-02-19,{worth(35.25)}", "--clock 10:00"),
        (f"{DATES}c,100,2027-07-15T14:00Z,2027-07-15,{worth(0.25)}", "--time-zone ET"),
        (f"{DATES}c,100,2027-01-15T10:00-05:00,2027-01-15,{worth(0.25)}", ""),
        (f"{DATES}c,100,2027-03-01,2027-04-05,{MID}", "--time-zone ET"),
        (f"date,exdate,cp_flag,strike_price,price\n20270115,20270219,C,100,{MID}", ""),
        (f"{DAYS}c,100,35,{MID}\nTotal,100,35,9\nSource: a desk, and its models", ""),
        (
            DATES
            + "\n".join(
                f"c,100,2027-01-15 0{hour}:00,2027-01-16,{worth((40 - hour) / 24)}"
                for hour in range(3)
            ),
            "",
        ),
    ],
)
def test_flags_say_what_a_layout_would(text, flags):
    vols, warnings = valued("implied-vol", write("a.csv", text), f"{FLAT} {flags}")
    assert (vols, warnings) == (pytest.approx([0.2] * max(1, len(vols)), abs=1e-8), [])


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("bid,ask,days,strike,bid,ask\n1,2,35,100,1,2", "", "--calls left"),
        ("cp,strike,days,price\nKauf,100,35,1", "", "--type-words"),
        (DAYS + "c,100,35,1", "--scale strike=0", "not a factor above 0"),
        (DAYS + "c,100,35,1", "--scale type=2", "not a number"),
        (DAYS + "c,100,35,1", "--ignore pirce", "no column 'pirce'"),
        (DAYS + "c,100,35,1", "--forward 100", "not both"),
        (DATES + "c,100,2027-01-15,2027-02-19,1", "--settlement noon", "am, pm or a time"),
        (
            "instrument_name,creation_timestamp,underlying_price,mark_price,mark_iv\n"
            "BTC-19FEB27-100-C,1790000000000,100,0.1,20\nBTC-19MAR27-100-C,1795000000000,100,0.1,20",
            "",
            "--date",
        ),
    ],
)
def test_what_no_layout_settles_is_refused(text, flags, cause):
    assert cause in refusal("implied-vol", write("a.csv", text), FLAT, flags)


def test_each_reading_is_explained():
    words = "implied-vol --explain -o out.csv", BOOKS / "strike-times-1000.csv", FLAT
    readings = {each["source"]: each for each in report(*words)["readings"]}
    assert readings["strike_price"]["field"] == "strike"
    assert "times 0.001, by the OptionMetrics layout" in readings["strike_price"]["reason"]
    assert readings["--spot"]["reason"] == "100, for every row"
    assert readings["strike_price"]["reason"] in run(*words).stderr
