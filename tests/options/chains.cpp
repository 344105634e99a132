// Implied forwards and spots, the evidence of a chain's quotes, and the vols of bids and asks.

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "options/book_fixture.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace clproof::options {
namespace {

using testing::Not;

const std::string chain_header = "ticker,date,expiry,spot,type,strike,bid,ask\n";
const std::string solve = "implied-vol --rate 5% ";
const std::string imply = solve + "--imply-forward ";
const std::vector<double> usual_strikes{80, 85, 90, 95, 100, 105, 110, 115, 120};

double smile(double strike) { return 0.2 + std::pow(strike / 100 - 1, 2); }

// A European chain that has this forward, whatever its spot says.
struct TestChain {
  double forward;
  bool short_dated = false;
  std::vector<double> strikes = usual_strikes;
  const char* types = "CP";
  const char* ticker = "AB";
  const char* date = "2027-01-15";
  double spot = 100;
  const char* extra_cells = "";
  double strike_unit = 1;
};

std::string lines_of(const TestChain& chain) {
  const double time = chain.short_dated ? 0.2 : 1;
  std::string text;
  for (const double strike : chain.strikes) {
    for (const char type : std::string_view(chain.types)) {
      const double price =
          std::exp(-0.05 * time) * black(type == 'C' ? OptionType::call : OptionType::put,
                                         chain.forward, strike, smile(strike) * std::sqrt(time));
      text +=
          fmt::format("{},{},{},{},{},{},{},{}{}\n", chain.ticker, chain.date,
                      chain.short_dated ? "2027-03-29" : "2028-01-15", chain.spot, type,
                      strike * chain.strike_unit, 0.99 * price, 1.01 * price, chain.extra_cells);
    }
  }
  return text;
}

std::string book_of(const TestChain& chain) { return chain_header + lines_of(chain); }
std::string book_of(const TestChain& first, const TestChain& second) {
  return book_of(first) + lines_of(second);
}

std::string book_of_lines(const Texts& lines) {
  std::string text = chain_header;
  for (const std::string& line : lines) (text += line) += '\n';
  return text;
}

// Checks the first `rows` rows.
void expect_smile(const Output& output, std::size_t rows = SIZE_MAX) {
  const std::vector<double> vols = output.numbers("implied_vol");
  const std::vector<double> strikes = output.numbers("strike");
  ASSERT_FALSE(vols.empty());
  for (std::size_t row = 0; row < std::min(rows, vols.size()); ++row)
    ASSERT_NEAR(vols[row], smile(strikes[row]), 1e-9) << row;
}

std::string example_chain() { return read_file("examples/chain.csv", 1); }

TEST(Chain, EachUnderlyingAndExpiryGetsItsOwnForwardInAnyOrder) {
  Texts lines = split(
      lines_of({103}) + lines_of({99, true}) + lines_of({.forward = 97, .ticker = "CD"}), "\n");
  std::ranges::shuffle(lines, std::mt19937(1));
  const Output output = value(imply + "--greeks --verify", book_of_lines(lines));
  expect_smile(output);
  const std::vector<double> forwards = output.numbers("implied_forward");
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const bool short_dated = lines[row].find("2027-03-29") != std::string::npos;
    EXPECT_NEAR(forwards.at(row), lines[row].starts_with("CD") ? 97 : (short_dated ? 99 : 103),
                5e-7);
  }
  std::ranges::reverse(lines);
  Texts reversed = split(value(imply + "--greeks", book_of_lines(lines)).csv, "\n");
  std::reverse(reversed.begin() + 1, reversed.end());
  EXPECT_EQ(reversed, split(output.csv, "\n"));
}

TEST(Chain, RowsAreGroupedByWhatTheyShare) {
  expect_smile(value(imply, book_of({103}, {.forward = 103, .types = "C", .ticker = "ab"})));
  expect_smile(value(imply, "ticker,date,expiry,spot,type,strike,bid,ask,root\n" +
                                lines_of({.forward = 103, .extra_cells = ",AB"}) +
                                lines_of({.forward = 97, .extra_cells = ",AB1"})));
  const std::vector<double> forwards =
      value(imply, book_of({103}, {.forward = 97, .date = "2027-01-16"}))
          .numbers("implied_forward");
  EXPECT_NEAR(forwards.front(), 103, 0.001);
  EXPECT_NEAR(forwards.back(), 97, 0.001);
}

TEST(Chain, APairMayBeBlocksApart) {
  expect_smile(value(imply, book_of({.forward = 103, .types = "C"}) +
                                repeated(lines_of({.forward = 97, .ticker = "CD"}), 120) +
                                lines_of({.forward = 103, .types = "P"})));
}

TEST(Chain, StaleQuotesDoNotMoveTheForward) {
  for (const std::vector<double>& stale : {std::vector{100.0}, {100, 105}}) {
    std::vector<double> fresh;
    std::ranges::set_difference(usual_strikes, stale, std::back_inserter(fresh));
    const Output output = value(imply, book_of({103, false, fresh}, {108, false, stale}));
    expect_smile(output, 2 * fresh.size());
    EXPECT_EQ(std::ranges::count(output.texts("status"), "inconsistent"), 2 * stale.size());
  }
}

TEST(Chain, AStaleQuoteCostsOnlyItself) {
  std::vector<double> fresh = usual_strikes;
  std::erase(fresh, 105);
  const Output output = value(solve, book_of({103, false, fresh}, {103, false, {105}, "P"}) +
                                         lines_of({106, false, {105}, "C"}));
  expect_smile(output, 17);
  EXPECT_EQ(output.texts("status").back(), "inconsistent");
  EXPECT_THAT(only_warning(output.notices), HasSubstr("at the strike 105"));
}

TEST(Chain, AnExpiryWithNoPairTakesTheCarryOfTheOthersAndSaysSo) {
  const std::string book = book_of({103}, {100 * std::pow(1.03, 0.2), true, usual_strikes, "C"});
  const Output output = value(imply, book);
  expect_smile(output);
  EXPECT_EQ(std::ranges::count(output.texts("implied_forward"), ""), 9);
  EXPECT_THAT(only_warning(output.notices),
              HasSubstr("AB 2027-03-29 on 2027-01-15, no call and put"));

  const Output without_spot = value(imply + "--ignore spot", book);
  expect_smile(without_spot, 18);
  EXPECT_EQ(std::ranges::count(without_spot.texts("status"), "no_forward"), 9);
}

TEST(Chain, TheForwardIsImpliedUnlessTheCarryIsStated) {
  const Output implied = value(solve, book_of({102}));
  expect_smile(implied);
  expect_to_stand_alone(implied);
  EXPECT_THAT(all_notices(implied.notices), IsEmpty());
  expect_smile(value(imply + "--dividend 0", book_of({102})));
  for (const char* flags : {"--dividend 0", "--no-imply-forward"}) {
    const Output obeyed = value(solve + flags, book_of({102}));
    const std::vector<double> vols = obeyed.numbers("implied_vol");
    EXPECT_GT(vols.at(9) - vols.at(8), 0.05) << flags;
    EXPECT_THAT(only_warning(obeyed.notices), HasSubstr("--imply-forward"));
    expect_to_stand_alone(obeyed);
  }
}

TEST(Chain, PricesUseTheImpliedForwardOfADownloadThatNoFlagChanges) {
  const std::string book = book_of({102, false, {100}}) + lines_of({102, false, {105}});
  const auto call = [](double forward) {
    return std::exp(-0.05) * black(OptionType::call, forward, 100, 0.2);
  };
  const Output priced = value("price --rate 5% --vol 0.2 --imply-forward", book);
  EXPECT_NEAR(priced.numbers("price").at(0), call(102), 1e-9);
  expect_to_stand_alone(priced);
  EXPECT_NEAR(value("price --rate 5% --vol 0.2", book).numbers("price").at(0),
              call(100 * std::exp(0.05)), 1e-9);
  const auto spot_with = [](const std::string& flags) {
    return value("price --rate 5% --vol 0.35 " + flags, "stale-spot.csv")
        .numbers("used_spot")
        .at(0);
  };
  EXPECT_NEAR(spot_with(""), 99, 0.01);
  EXPECT_EQ(spot_with("--spot 110"), 110);
  EXPECT_EQ(spot_with("--scale spot=2"), 201);
  for (const char* flags : {"--column spot=spot", "--dividend 0.2", "--no-imply-forward"})
    EXPECT_EQ(spot_with(flags), 100.5) << flags;
}

TEST(Chain, UnrelatedPricesBesideASpotAreLeftAlone) {
  std::string book = "type,spot,strike,days,price\n";
  std::string vols;
  for (const auto& [strike, call_vol, put_vol] :
       {std::tuple(95, 0.2, 0.5), {100, 0.6, 0.15}, {105, 0.3, 0.3}, {110, 0.25, 0.7}}) {
    book += fmt::format("C,100,{0},365,{1}\nP,100,{0},365,{2}\n", strike,
                        black(OptionType::call, 100, strike, call_vol),
                        black(OptionType::put, 100, strike, put_vol));
    vols += fmt::format("{} {} ", call_vol, put_vol);
  }
  value("implied-vol --rate 0", book).expect(vols, 1e-9);
}

TEST(Chain, ABookThatIsGroupedByChainIsReadInSmallBlocks) {
  std::string calls;
  std::string puts;
  std::string grouped;
  for (int ticker = 0; ticker < 2000; ++ticker) {
    const std::string name = fmt::format("T{}X", ticker);
    const double forward = 97 + ticker % 7;
    calls += lines_of({.forward = forward, .types = "C", .ticker = name.c_str()});
    puts += lines_of({.forward = forward, .types = "P", .ticker = name.c_str()});
    grouped += lines_of({.forward = forward, .ticker = name.c_str()});
  }
  const auto largest_block = [](const std::string& text) {
    std::size_t largest = 0;
    const auto measure = [&](BookBlock& block) -> Delivery {
      return [&, size = block.rows.size()] { largest = std::max(largest, size); };
    };
    open_book(solve, text).stream(&shared_pricer(), measure);
    return largest;
  };
  EXPECT_LT(largest_block(chain_header + grouped), 10'000);
  expect_smile(value(solve, chain_header + grouped));
  expect_smile(value(solve, chain_header + calls + puts));
}

TEST(Chain, AnAmericanOneGivesItsForward) {
  std::string book = "type,strike,days,vol\n";
  for (const double strike : usual_strikes)
    book += fmt::format("C,{0},365,{1}\nP,{0},365,{1}\n", strike, smile(strike));
  const std::string market = "--spot 100 --style american ";
  for (const double dividend : {0.0, 0.03, 0.09}) {
    const Output priced =
        value("price --rate 5% " + market + "--dividend " + exact(dividend), book);
    const Output solved = value(imply + market, priced.csv);
    const std::vector<double> vols = solved.numbers("implied_vol");
    for (std::size_t row = 4; row < 14; ++row)  // Strikes from 90 to 110.
      EXPECT_NEAR(vols.at(row), smile(usual_strikes[row / 2]), 1e-5);
    EXPECT_NEAR(solved.numbers("implied_forward")[0], 100 * std::exp(0.05 - dividend), 1e-4);
  }
}

TEST(Chain, AStaleSpotDoesNotBecomeAYieldThatSwampsTheta) {
  TestChain chain{100 * std::exp(0.05 * 0.2), true};
  const std::vector<double> right = value(solve + "--greeks", book_of(chain)).numbers("theta");
  chain.spot = 101;
  const std::vector<double> stale = value(imply + "--greeks", book_of(chain)).numbers("theta");
  for (std::size_t row = 0; row < 18; ++row)
    EXPECT_NEAR(stale.at(row), right.at(row), 1e-6 * std::abs(right.at(row)));
}

TEST(Chain, AnExpiredRowNeedsNoSpotAndALongTimeIsNoDate) {
  const Output output = value(imply + "--date 2027-01-15",
                              "time,type,strike,price\n1,C,100,9\n1,P,100,5\n0,C,100,9\n0,P,100,5\n"
                              "-1,C,100,9\n-1,P,100,5\n1e18,C,100,9\n1e18,P,100,5\n");
  EXPECT_EQ(output.texts("status").at(0), "ok");
  for (std::size_t row = 2; row < 6; ++row) {
    EXPECT_EQ(output.texts("status").at(row), "expired");
    EXPECT_EQ(output.texts("implied_forward").at(row), "");
  }
}

TEST(Chain, ASmileGivesItsQuotesBack) {
  const Texts lines = split(example_chain(), "\n");
  std::string shorter;
  for (std::size_t line = 7; line < 13; ++line) (shorter += lines.at(line)) += '\n';
  replace_all(shorter, "07-16", "03-19");
  for (const std::string& flags : Texts{"", "--style american", "--ignore spot"}) {
    const Output solved =
        value("implied-vol --rate 4% --imply-forward " + flags, example_chain() + shorter);
    const Output priced = value("price", solved.csv);
    const std::vector<double> bids = priced.numbers("bid");
    const std::vector<double> asks = priced.numbers("ask");
    std::string middles;
    for (std::size_t row = 0; row < 26; ++row)
      (middles += exact((bids.at(row) + asks.at(row)) / 2)) += ' ';
    priced.expect(middles, 2e-4);
  }
}

TEST(Chain, AmericanOptionsNeedASpotBesideAForward) {
  const std::string book =
      "type,spot,F,strike,time,rate,vol,style\nput,36,38.2261157,40,1,6%,20%,A";
  EXPECT_THAT(only_warning(read("price --column forward=F", book).notices),
              HasSubstr("options on a future"));
  const Output output = value("price --column implied_forward=F", book);
  output.expect("4.486674", 0, 1e-6);
  EXPECT_THAT(output.notices.warnings, IsEmpty());
}

TEST(Chain, TheUnitOfOptionMetricsStrikesNeedsNoSpot) {
  std::string vols;
  for (const double strike : usual_strikes) vols += repeated(exact(smile(strike)) + " ", 2);
  for (const double unit : {1, 1000}) {
    value(imply, "a,date,exdate,b,cp_flag,strike_price,best_bid,best_offer\n" +
                     lines_of({.forward = 103, .strike_unit = unit}))
        .expect(vols, 0, 1e-6);
  }
}

std::string stating_vol(const char* cell) {
  return "ticker,date,expiry,spot,type,strike,bid,ask,IV\n" +
         lines_of({.forward = 100 * std::exp(0.05), .extra_cells = cell});
}

TEST(Chain, TheOneReadingThatFitsIsTakenWithANote) {
  const Output stated = value("implied-vol --rate 4% --style american", example_chain());
  const Output found = value("implied-vol --rate 4%", example_chain());
  EXPECT_EQ(found.texts("implied_vol"), stated.texts("implied_vol"));
  EXPECT_THAT(all_notices(found.notices), HasSubstr("fit the style american"));
  EXPECT_THAT(all_notices(value("implied-vol --rate 5%", "stale-spot.csv").notices),
              HasSubstr("a spot of 98.99"));
  value("implied-vol --rate 6%", "american-chain.csv").expect("0.2 0.2", 2e-4);
  expect_smile(value(solve, stating_vol(",0.21")));
}

TEST(Chain, AContradictionThatNoReadingMendsIsInconsistent) {
  const TestChain calls{100 * std::exp(0.05 * 0.2), true, {75, 80, 85, 90, 100}, "C"};
  TestChain stale = calls;
  stale.spot = 105;
  for (const auto& [flags, book, cause] : std::initializer_list<std::array<std::string, 3>>{
           {"--rate 4% --ignore company", "two-underlyings.csv", "strikes repeat"},
           {"--rate 4% --style american --ignore act_symbol", "dolthub-two-names.csv",
            "--column underlying="},
           {"--rate 5%", book_of({103}, {136, false, {131, 134, 137, 140, 143}}),
            "--column underlying="},
           {"--rate 5%", book_of({.forward = 103, .strike_unit = 7}), "another unit"},
           {"--rate 5%", book_of({140, true, {140}}), "the only call and put"},
           {"--rate 5%", stating_vol(",0.3"), "the book's own is 0.3"},
           {"--rate 5% --type-words p,c", book_of({103}), "swapped"},
           {"--rate 5%",
            "ticker,date,expiry,spot,type,strike,bid,ask,IV\n" + lines_of({.forward = 103,
                                                                 .short_dated = true,
                                                                 .strikes = {100, 105},
                                                                 .types = "C",
                                                                 .extra_cells = ",0.2"}),
            "--spot"},
           {"",
            "ticker,date,expiry,spot,type,strike,bid,ask,rate\n" +
                lines_of({.forward = 103, .extra_cells = ",0.45"}),
            "--percent rate"},
           {"--rate 5%", book_of(stale), "less than exercise would pay"},
           {"--rate 5% --spot 100", book_of({98, false, {72, 74, 76, 78, 100}, "C"}), "--dividend"},
       }) {
    SCOPED_TRACE(cause);
    const Output output = value("implied-vol " + flags, book);
    EXPECT_THAT(output.texts("status"), testing::Each("inconsistent"));
    EXPECT_THAT(only_warning(output.notices), HasSubstr(cause));
    expect_to_stand_alone(output);
  }
  expect_smile(value(solve, book_of(calls)));
}

TEST(Chain, ARowWithAStrayNameDoesNotFallBackOnTheDefaults) {
  const Output output = value(solve, book_of({103}, {103, false, {100}, "C", "AB."}));
  expect_smile(output, 18);
  EXPECT_EQ(output.texts("status").back(), "inconsistent");
  value(solve,
        "symbol,date,spot,bid,ask\nAB1270219C00100000,2027-01-15,100,50,51\nAB1270219C00110000,"
        "2027-01-15,100,40,41")
      .expect("inconsistent inconsistent", 0);
}

TEST(Chain, AWrongSpotInAFlagDoesNotChangeTheStyle) {
  const Output output = value(solve + "--spot 110", "stale-spot.csv");
  EXPECT_THAT(output.texts("style"), testing::Each("american"));
  EXPECT_THAT(output.texts("used_spot"), testing::Each("110"));
}

TEST(Chain, TheVolsOfBidsAndAsksInCoinReadBack) {
  const std::string command = "implied-vol --bid-ask-vols";
  const Output first = value(command + " --rate 0 --date 2027-03-26", "deribit-web.csv");
  EXPECT_NEAR(first.numbers("bid_vol").at(4), 0.4975, 1e-3);
  EXPECT_EQ(value(command, first.csv).texts("bid_vol"), first.texts("bid_vol"));
}

TEST(Chain, WhatTheUserStatedIsObeyedWithAWarning) {
  for (const auto& [flags, book, warning] : std::initializer_list<std::array<std::string, 3>>{
           {"--rate 4% --style european", example_chain(), "--style american"},
           {"--rate 1%", book_of({103}), "a rate near 5.0%"},
           {"--rate 5% --spot 100.5", "stale-spot.csv", "a spot near 9"},
           {"--rate 5% --ignore spot --spot 105", book_of({101, true}), "a spot near 99.99"},
           {"--rate 5% --date 2027-01-15", stating_vol(",0.3"), "the book's own is 0.3"},
           {"--rate 4% --ignore company --spot 100 --no-imply-forward", "two-underlyings.csv",
            "strikes repeat"},
       }) {
    SCOPED_TRACE(flags);
    const Output output = value("implied-vol " + flags, book);
    EXPECT_THAT(output.texts("status"), Not(testing::Contains("inconsistent")));
    EXPECT_THAT(only_warning(output.notices), HasSubstr(warning));
  }
}

TEST(Chain, GivesBidAndAskVolsAndMarksAZeroBid) {
  const std::string book =
      "type,strike,days,bid,ask\nC,100,365,7.965567,11.923538\nC,200,365,0,0.05";
  const std::string command = "implied-vol --spot 100 --rate 0 ";
  const Output output = value(command + "--bid-ask-vols --verify", book);
  EXPECT_NEAR(output.numbers("bid_vol").at(0), 0.2, 1e-7);
  EXPECT_NEAR(output.numbers("ask_vol").at(0), 0.3, 1e-7);
  EXPECT_EQ(output.texts("zero_bid"), (Texts{"0", "1"}));
  EXPECT_EQ(output.texts("bid_vol").at(1), "");
  EXPECT_LT(output.numbers("implied_vol").at(1), output.numbers("ask_vol").at(1));
  EXPECT_THAT(all_notices(value(command, book).notices), HasSubstr("1 row with a bid of 0"));
  EXPECT_THAT([&] { value(command + "--bid-ask-vols --ignore bid --column quote=ask", book); },
              testing::ThrowsMessage<InputError>(HasSubstr("--column bid=")));
}

}  // namespace
}  // namespace clproof::options
