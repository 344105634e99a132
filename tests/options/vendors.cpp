// Look-alikes of vendors' downloads, and the flags that stand in for a vendor's layout.

#include "options/book_fixture.hpp"

#include <cmath>

#define FLAT "--spot 100 --rate 0 "
#define DATED FLAT "--date 2027-01-15 "
#define BOTH_DATES DATED "--expiry 2027-02-19"
#define DAYS "type,strike,days,price\n"
#define DATES "type,strike,date,expiry,price\n"

namespace clproof::options {
namespace {

using namespace std::string_literals;

// Prices are at a vol of 20%, on a spot of 100 with no rates.
double worth(double days, double strike = 100, OptionType type = OptionType::call) {
  return black(type, 100, strike, 0.2 * std::sqrt(days / 365));
}

std::string mid(double days, double strike = 100) { return exact(worth(days, strike)); }

std::string bid_ask(double price, const char* between = ",") {
  return exact(price - 0.01) + between + exact(price + 0.01);
}

std::string call_quotes(double days, double strike = 100) { return bid_ask(worth(days, strike)); }
std::string put_quotes(double days) { return bid_ask(worth(days, 105, OptionType::put)); }

// 35 days, less the hours from the open to the close.
constexpr double to_open = 35 - 6.5 / 24;

std::string cboe_download(const std::string& name, const std::string& time, double days) {
  return name + ",Last: 100\n\"Date: " + time +
         "\"\n"
         "Expiration Date,Calls,Last Sale,Net,Bid,Ask,IV,Open Interest,Strike,"
         "Puts,Last Sale,Net,Bid,Ask,IV,Open Interest\nFri Feb 19 2027,SPXW270219C00105000,0,0," +
         call_quotes(days, 105) + ",0,0,105,SPXW270219P00105000,0,0," + put_quotes(days) + ",0,0";
}

struct Download {
  const char* name;
  const char* flags;
  std::string book;
  const char* vols;
  /// What `price` gives, if that is tested.
  std::string prices;
};

std::vector<Download> downloads() {
  const double orats = to_open + 14.0 / 1440;
  const std::string coin = exact(worth(35 + 1.0 / 3) / 100);
  const std::string strike_columns = ",,Theo Price,BID,ASK,Exp,Strike,BID,ASK,Theo Price,,\n";
  return {
      {"OptionMetrics", FLAT,
       "secid,date,symbol,exdate,cp_flag,strike_price,best_bid,best_offer,impl_volatility,"
       "am_settlement,forward_price,ticker,exercise_style\n1,20110114,XY.A,20110219,C,105000," +
           call_quotes(35, 105) + ",0.2,0,,XYZ,E\n1,20110114,XY.B,20110219,P,100000," +
           call_quotes(to_open) + ",-99.99,1,,XYZ,E\n",
       "0.2 0.2", mid(35, 105) + " no_vol"},
      {"OptionsDX", "--rate 0",
       "[QUOTE_READTIME], [QUOTE_DATE], [UNDERLYING_LAST], [EXPIRE_DATE], [DTE], [C_IV], [C_BID],"
       " [C_ASK], [STRIKE], [P_BID], [P_ASK], [P_IV]\n"
       "2027-01-15 10:00, 2027-01-15, 100, 2027-02-19, 35, 0.2, " +
           call_quotes(35.25, 105) + ", 105, " + put_quotes(35.25) + ", \n",
       "0.2 0.2", mid(35.25, 105) + " no_vol"},
      {"ORATS", "",
       "ticker,cOpra,pOpra,stkPx,expirDate,yte,strike,cBidPx,cValue,cAskPx,pBidPx,pValue,pAskPx,"
       "cMidIv,pMidIv,iRate,divRate,spot_px,trade_date\n"
       "SPX,SPX270212C00105000,SPX270212P00105000,100,2/12/2027,0.1,105," +
           bid_ask(worth(orats, 105), ",1,") + "," + bid_ask(worth(orats, 105) + 5, ",1,") +
           ",0.2,0,0,0,,1/8/2027\n",
       "0.2 0.2"},
      {"Deribit", "",
       "instrument_name,creation_timestamp,underlying_price,interest_rate,mark_price,mark_iv\n"
       "BTC-19FEB27-100-C,1799971200000,100,0," +
           coin + ",20\nBTC-19FEB27-100-P,1799971200000,100,0," + coin +
           ",20\nSOL_USDC-19FEB27-100-P,1799971200000,100,0," + mid(35 + 1.0 / 3) + ",20\n",
       "0.2 0.2 0.2"},
      {"thinkorswim", "--rate 0",
       "Stock quote and option quote for XYZ on 1/16/27 05:30:11\n\n"
       "UNDERLYING\nLAST,LX,BID,ASK\n100,P,99,101\n\n19 FEB 27  (35)  100\n" +
           strike_columns + ",,<empty>," + call_quotes(35, 105) + ",19 FEB 27,105," +
           put_quotes(35) + ",--,,\n\n19 MAR 27  (63)  100 (Weeklys)\n" + strike_columns + ",,1," +
           call_quotes(63) + ",19 MAR 27,100,<empty>,<empty>,1,,\n",
       "0.2 0.2 0.2 no_quote"},
      {"Barchart", DATED,
       "Symbol,Strike,Moneyness,Bid,Ask,Midpoint,\"Open Int\",IV,Type,Time,\"Imp Vol\"\n"
       "$SPX|20270219|100.00WC,100.00,0%," +
           call_quotes(35) + "," + mid(35) +
           ",0,20.00%,Call,01/14/27,15%\n$SPX|20270219|100.00P,100.00,0%," + call_quotes(to_open) +
           "," + mid(to_open) +
           ",0,0.00%,Put,N/A,15%\n\"Downloaded from Barchart.com as of 01-16-2027 08:41am CST\"\n",
       "0.2 0.2"},
      {"Barchart futures", "--forward 100 --rate 0 --date 2027-01-15 --expiry 2027-02-19",
       "Type,Last,\"Open Int\",Premium,Strike,Type,Last,\"Open Int\",Premium\nCall," +
           mid(35, 105) + "s,1,40.00,105,Put," + exact(worth(35, 105) + 5) + ",1,290.00\n",
       "0.2 0.2"},
      {"iVolatility", "--rate 0",
       "symbol,date,stock_price_close,option_symbol,option_expiration,strike,call/put,style,bid,"
       "ask,settlement,iv,forward_price\nXYZ,1/7/2011,100,XYZ   "
       "110212C00105000,2/12/2011,105,C,E," +
           call_quotes(35, 105) + ",1,-1,\n",
       "0.2", "no_vol"},
      {"older CBOE", "--rate 0",
       "XYZ (XYZ INDEX),100,+7.24,\nJan 17 2011 @ 04:03 ET,\n"
       "Calls,Last Sale,Net,Bid,Ask,Vol,Open Int,Puts,Last Sale,Net,Bid,Ask,Vol,Open Int,\n"
       "11 Feb 105.00 (XYZ1119B105-E),0,0," +
           call_quotes(35, 105) + ",0,0,11 Feb 105.00 (XYZ1119N105-E),0,0," + put_quotes(35) +
           ",9,0,\n",
       "0.2 0.2"},
      {"CBOE", "--rate 0", cboe_download("XYZ", "January 15, 2027 at 7:00 PM GMT+1", 35.125),
       "0.2 0.2"},
      {"CBOE DataShop", "--rate 0",
       "underlying_symbol,quote_date,root,expiration,strike,option_type,close,bid_1545,ask_1545,"
       "underlying_bid_1545,underlying_ask_1545,bid_eod,ask_eod\n"
       "^SPX,2027-01-15,SPXW,2027-02-19,100,C,1," +
           call_quotes(35 + 1.0 / 96) + ",99,101,1,2\n^SPX,2027-01-15,SPX,2027-02-19,100,P,1," +
           call_quotes(35 - 6.25 / 24) + ",99,101,1,2\n",
       "0.2 0.2"},
      {"NSE bhavcopy", FLAT,
       "INSTRUMENT,SYMBOL,EXPIRY_DT,STRIKE_PR,OPTION_TYP,CLOSE,SETTLE_PR,CONTRACTS,TIMESTAMP,\n"
       "OPTIDX,XYZ,19-Feb-2027,100,CE," +
           mid(35) + ",1,7,15-JAN-2027,\nOPTIDX,XYZ,19-Feb-2027,100,PE,9,1,0,15-JAN-2027,\n",
       "0.2 no_quote"},
      {"NSE UDiFF bhavcopy", "--rate 0",
       "TradDt;TckrSymb;XpryDt;StrkPric;OptnTp;ClsPric;UndrlygPric;TtlTradgVol\n"
       "2027-01-15;XYZ;2027-02-19;100;PE;" +
           mid(35) + ";100;7\n2027-01-15;XYZ;2027-02-19;100;CE;9;100;0\n",
       "0.2 no_quote"},
  };
}

void expect_clean(const Output& output, const std::string& results, double absolute,
                  double relative = 0) {
  output.expect(results, absolute, relative);
  EXPECT_THAT(output.notices.warnings, IsEmpty());
  expect_to_stand_alone(output);
}

TEST(Vendor, ADownloadGivesItsVolsAndNoWarning) {
  for (const auto& [name, flags, book, vols, prices] : downloads()) {
    SCOPED_TRACE(name);
    expect_clean(value("implied-vol "s + flags, book), vols, 1e-8);
    if (!prices.empty()) expect_clean(value("price "s + flags, book), prices, 0, 1e-6);
  }
}

TEST(Vendor, ADownloadNeedsOnlyWhatItLacks) {
  for (const auto& [book, flags] : std::initializer_list<std::array<const char*, 2>>{
           {"contractSymbol,lastTradeDate,strike,lastPrice,bid,ask,impliedVolatility,inTheMoney\n"
            "XYZ270115C01000000,2026-01-14 16:20:02+00:00,1000.0,90,104,105.01167144,0.2,False\n"
            "XYZ270115P01000000,2026-01-14 16:20:02+00:00,1000.0,50,0.0,0.0,0.2,False\n",
            "--spot 1000 --date 2026-01-15"},
           {"\nXYZ INDEX,Last: 1000,Change:  8.5\n"
            "\"Date: January 15, 2026 at 4:00 PM EST\",Bid: 999,Ask: 1001\n"
            "Expiration Date,Calls,Last Sale,Net,Bid,Ask,IV,Open Interest,Strike,"
            "Puts,Last Sale,Net,Bid,Ask,IV,Open Interest\n"
            "Fri Jan 15 2027,XYZW270115C01000000,90,-1.1,104,105.01167144,0.2,24,1000.00,"
            "XYZW270115P01000000,50,0,0,0,0.2,0\n",
            ""},
           {"CALLS,,PUTS\n,OI,CHNG IN OI,IV,LTP,BID,ASK,STRIKE,BID,ASK,LTP,IV,CHNG IN OI,OI,\n"
            ",\"1,500\",-,20.00,90,104.00,105.01167144,\"1,000.00\",1.80,-,-,20.00,-,-,\n",
            "--spot 1000 --date 2026-01-15 --expiry 2027-01-15"},
       }) {
    SCOPED_TRACE(book);
    const bool is_listed = std::string_view(book).find("XYZ") != std::string_view::npos;
    value("price --rate 5% "s + flags, book)
        .expect(is_listed ? "104.505836 60.903707" : "104.505836 55.735260", 1e-3);
    value("implied-vol --rate 5% "s + flags, book).expect("0.2 no_quote", 0, 1e-9);
  }
}

TEST(Vendor, AnAwkwardBookIsReadRightly) {
  for (const auto& [book, command, results] : std::initializer_list<std::array<const char*, 3>>{
           {"weekend-download.csv", "implied-vol --rate 0", "0.100089 0.100089"},
           {"yield-in-percent.csv", "price --percent vol,rate,dividend", "11.7711"},
           {"offset-dropped.csv", "implied-vol", "0.230052"},
           {"symbol-beats-expiry-column.csv", "implied-vol --rate 0", "0.199792"},
           {"am-settlement.csv", "implied-vol", "0.199652"},
           {"premium-in-coin.csv", "implied-vol --column quote=mark_price", "0.6"},
           {"days-read-as-years.csv", "price --rate 0 --column days=timetoMaturity", "2.2096"},
           {"time-column-of-dates.csv", "implied-vol " BOTH_DATES, "0.388782 0.387234"},
           {"prefixed-sides.csv", "implied-vol --rate 0", "0.198352 0.198352"},
           {"coin-instrument-name.csv", "price", "1124.67"},
           {"strike-times-1000.csv", "implied-vol " FLAT, "0.185742 0.195274"},
           {"sections-per-expiry.csv", "implied-vol " DATED, "0.198352 0.198352 0.196142 0.196142"},
           {"chinese-type.csv", "implied-vol --spot 3 --rate 0", "0.204040 0.204040"},
           {"empty-forward-column.csv", "implied-vol --rate 0", "0.198352"},
           {"serial-dates.csv", "implied-vol", "0.198352"},
       }) {
    SCOPED_TRACE(book);
    expect_clean(value(command, book), results, 0, 2e-5);
  }
}

TEST(Vendor, ADownloadGivesTheVolThatMadeItsQuotes) {
  constexpr const char* position = "--rate 4% --spot 100 --date 2027-03-01";
  struct Case {
    const char* book;
    const char* flags;
    double vol;
  };
  for (const auto& [book, flags, vol] : std::initializer_list<Case>{
           {"stale-spot.csv", "--rate 5%", 0.35},
           {"stale-spot.csv", "--rate 5% --style american --imply-forward", 0.35},
           {"adjusted-root.csv", "--rate 4%", 0.4},
           {"holiday-download.csv", "--rate 4%", 0.15},
           {"cboe-title-time-dropped.csv", "--rate 4%", 0.15},
           {"cboe-title-spanish.csv", "--rate 4%", 0.15},
           {"deribit-web.csv", "--spot 80000 --rate 0 --date 2027-03-26", 0.5},
           {"deribit-web-nosymbol.csv",
            "--rate 0 --date 2027-03-26 --expiry 2027-06-25 --premium coin", 0.5},
           {"deribit-web-nosymbol.csv", "--rate 0 --date 2027-03-26 --expiry 2027-06-25", 0.5},
           {"schwab-api.csv", "--rate 4% --column date=quoteTimeInLong", 0.4},
           {"schwab-api.csv", "--rate 4%", 0.4},
           {"orats-minute.csv", "--rate 4% --style american", 0.4},
           {"thetadata.csv", "--rate 4% --style american --spot 100", 0.4},
           {"tiger-epoch-midnight.csv",
            "--spot 100 --rate 4% --style american --date 2027-03-17 --time-zone ET", 0.4},
           {"databento-cbbo.csv", "--rate 4% --spot 100 --column date=ts_recv", 0.4},
           {"dolthub-two-names.csv", "--rate 4% --imply-forward --style american", 0.3},
           {"two-underlyings.csv", "--rate 4% --imply-forward", 0.25},
           {"barchart-futures-strike-suffix.csv",
            "--rate 4% --forward 70 --date 2027-03-01T10:00 --expiry 2027-05-31T16:00", 0.35},
           {"call-put-columns.csv", "--rate 2%", 0.18},
           {"polygon-snapshot.csv", "--rate 4%", 0.4},
           {"cme-settle.csv", "--rate 4% --forward 70 --style american", 0.35},
           {"cme-settle.csv", "--rate 4%", 0.35},
       }) {
    SCOPED_TRACE(book);
    const Output output = value("implied-vol "s + flags, book);
    // The quotes are rounded to cents.
    expect_clean(output, repeated(exact(vol) + " ", output.counts.rows), 0.0035);
  }
  for (const char* book : {"schwab-positions.csv", "fidelity-positions.csv"})
    expect_clean(value("implied-vol "s + position, book), "bad_symbol 0.3", 0.003);
  expect_clean(value("price", "occ-style-default.csv"), "30.0844", 2e-4);
  expect_clean(value("price --column date=quoteTimeInLong", "dte-zero.csv"), "0.2871", 1e-4);
  value("price --date 2027-03-24", "dte-overrides-date.csv").expect("1.6953", 1e-4);
}

TEST(Vendor, AListedContractHasItsMarketsStyleAndCalendar) {
  struct Case {
    const char* symbol;
    const char* date;
    ExerciseStyle style;
    double days;
  };
  using enum ExerciseStyle;
  for (const auto& [symbol, date, style, days] : std::initializer_list<Case>{
           {"XYZ270319C00100000", "2027-03-12", american, 7},
           {"OEX270319C00100000", "2027-03-13", american, 7},
           {"SPXW270319C00100000", "2027-03-12 22:00", european, 7},
           {"SPXW270319C00100000", "2027-03-11 22:00", european, 7.75},
           {"XYZ270319C00100000", "2027-03-11 22:00", american, 8},
           {"2XYZ270402C00100000", "2027-03-26", european, 8},
           {"XYZ271126C00100000", "2027-11-25", american, 1.875},
           {"XYZ270709C00100000", "2027-07-05", american, 7},
           {"XYZ080322C00100000", "2008-03-19", american, 1},
           {"BTC-19MAR27-100-C", "2027-03-13", european, 6},
       }) {
    SCOPED_TRACE(symbol + " "s + date);
    const Rows rows =
        read("implied-vol " FLAT, fmt::format("symbol,date,price\n{},{},2", symbol, date)).rows;
    const Option option = option_at(rows.table.options(), 0);
    EXPECT_EQ(option.style, style);
    EXPECT_NEAR(option.time * 365, days, 1e-9);
  }
}

TEST(Vendor, OnlySomeIndexesHaveLiveQuotesAtNight) {
  for (const std::string& book : {
           cboe_download("S&P 500 INDEX", "January 18, 2027 at 4:00 AM EST", 32.5),
           cboe_download("S&P 500 INDEX", "January 17, 2027 at 10:00 PM EST", 32.75),
           cboe_download("S&P 500 INDEX", "January 15, 2027 at 10:00 PM EST", 35),
           cboe_download("XYZ", "January 18, 2027 at 4:00 AM EST", 35),
           cboe_download("XYZ", "15 janvier 2027 à 18:55 UTC−5", 35),
           cboe_download("XYZ", "15. Januar 2027 um 19:00 MEZ", 35.125),
       }) {
    SCOPED_TRACE(book);
    value("implied-vol --rate 0", book).expect("0.2 0.2", 1e-8);
  }
}

TEST(Vendor, AVolOfZeroBesideQuotesIsMissing) {
  value("price " BOTH_DATES, "zero-iv-priced.csv").expect("no_vol " + mid(4 * 35), 0, 1e-6);
}

TEST(Vendor, OurOwnVolsComeBeforeTheBooks) {
  const Output solved = value("implied-vol --spot 100 --rate 5%", "round-trip.csv");
  value("price --spot 100 --rate 5%", solved.csv).expect("10.45", 1e-5);
}

TEST(Vendor, FlagsSayWhatALayoutWould) {
  std::string hourly = DATES;
  for (const int hour : {0, 1, 2})
    hourly +=
        "c,100,2027-01-15 0" + exact(hour) + ":00,2027-01-16," + mid((40 - hour) / 24.0) + "\n";
  struct FlagCase {
    std::string book;
    const char* flags = "";
    const char* vols = "0.2";
  };
  for (const auto& [book, flags, vols] : std::initializer_list<FlagCase>{
           {DAYS "c,10000,35," + exact(100 * worth(35)), "--scale strike=0.01 --scale quote=1/100"},
           {"type,strike,Tenor (M),price\nc,100,12," + mid(365), "--scale time=1/12"},
           {DAYS "c,100,35," + exact(worth(35) / 100), "--premium coin"},
           {"cp,strike,days,price\nKauf,105,35," + mid(35, 105), "--type-words kauf,verkauf"},
           {"bid,ask,days,strike,bid,ask\n" + put_quotes(35) + ",35,105," + call_quotes(35, 105),
            "--calls right", "0.2 0.2"},
           {"type,strike,days,price,mid\nc,100,35,1," + mid(35), "--ignore price"},
           {DATES "c,100,2027-01-15,2027-02-19," + mid(to_open), "--settlement am"},
           {DATES "c,100,2027-01-15,2027-02-19," + mid(35.25), "--clock 10:00"},
           {DATES "c,100,2027-07-15T14:00Z,2027-07-15," + mid(0.25), "--time-zone ET"},
           {DATES "c,100,2027-01-15T10:00-05:00,2027-01-15," + mid(0.25)},
           {DATES "c,100,2027-03-01,2027-04-05," + mid(35), "--time-zone ET"},
           {"date,exdate,cp_flag,strike_price,price\n20270115,20270219,C,100," + mid(35)},
           {DAYS "c,100,35," + mid(35) + "\nTotal,100,35,9\nSource: a desk, and its models"},
           {"type,strike,dte,date,timestamp,expiry,price\nc,100,35,2027-01-15,2027-01-15 "
            "10:00,2027-02-19," +
            mid(35.25)},
           {"type,strike,dte,date,expiry,price\nc,100,34.9,2027-01-15 10:00,2027-02-19," +
            mid(34.9)},
           {hourly, "", "0.2 0.2 0.2"},
       }) {
    SCOPED_TRACE(book);
    expect_clean(value("implied-vol " FLAT + std::string(flags), book), vols, 1e-8);
  }
}

TEST(Vendor, WhatNoLayoutDecidesIsRefused) {
  for (const auto& [book, flags, cause] : std::initializer_list<std::array<const char*, 3>>{
           {"bid,ask,days,strike,bid,ask\n1,2,35,100,1,2", "", "--calls left"},
           {"cp,strike,days,price\nKauf,100,35,1", "", "--type-words"},
           {DAYS "c,100,35,1", "--scale strike=0", "not a factor above 0"},
           {DAYS "c,100,35,1", "--scale type=2", "not a number"},
           {DAYS "c,100,35,1", "--ignore pirce", "no column 'pirce'"},
           {DAYS "c,100,35,1", "--forward 100", "not both"},
           {DATES "c,100,2027-01-15,2027-02-19,1", "--settlement noon", "am, pm or a time"},
           {"instrument_name,creation_timestamp,underlying_price,mark_price,mark_iv\n"
            "BTC-19FEB27-100-C,1790000000000,100,0.1,20\n"
            "BTC-19MAR27-100-C,1795000000000,100,0.1,20",
            "", "--date"},
       }) {
    EXPECT_THAT(refusal("implied-vol " FLAT + std::string(flags), book), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace clproof::options
