// Implied forwards, the vols of bids and asks, and the checks on a chain's vols.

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
    EXPECT_THAT(output.numbers("implied_forward"), testing::Each(testing::DoubleNear(103, 5e-7)));
  }
}

TEST(Chain, AnExpiryWithNoPairKeepsItsCarryAndSaysSo) {
  const std::string book = book_of({103}, {100 * std::exp(0.05 * 0.2), true, usual_strikes, "C"});
  const Output output = value(imply, book);
  expect_smile(output);
  EXPECT_EQ(std::ranges::count(output.texts("implied_forward"), ""), 9);
  EXPECT_THAT(only_warning(output.notices),
              HasSubstr("1 of 2 expiries (AB 2027-03-29 on 2027-01-15)"));

  const Output without_spot = value(imply + "--ignore spot", book);
  expect_smile(without_spot, 18);
  EXPECT_EQ(std::ranges::count(without_spot.texts("status"), "no_forward"), 9);
}

TEST(Chain, FewPairsGetANote) {
  const Notices notices = value(imply, book_of({103, false, {100}})).notices;
  EXPECT_THAT(notices.warnings, IsEmpty());
  EXPECT_THAT(notices.notes.at(0), HasSubstr("one or two pairs"));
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

TEST(Chain, AHugeYieldOfAmericanOptionsGetsAWarningBesideGreeks) {
  const Output priced =
      value("price --rate 5% --style american --spot 100 --vol 0.3",
            "type,strike,days\nC,99,7\nP,99,7\nC,100,7\nP,100,7\nC,101,7\nP,101,7\n");
  const std::string command = imply + "--greeks --style american --spot ";
  EXPECT_THAT(value(command + "100.6", priced.csv).notices.warnings.at(0),
              HasSubstr("distorts theta"));
  EXPECT_THAT(value(command + "100", priced.csv).notices.warnings, IsEmpty());
}

TEST(Chain, ASmileGivesItsQuotesBack) {
  const Texts lines = split(example_chain(), "\n");
  std::string shorter;
  for (std::size_t line = 7; line < 13; ++line) (shorter += lines.at(line)) += '\n';
  replace_all(shorter, "07-16", "03-19");
  for (const std::string& flags : Texts{"", "--style american", "--ignore spot"}) {
    const Output solved =
        value("implied-vol --rate 4% --imply-forward " + flags, example_chain() + shorter);
    const Output priced =
        value("price --rate 4% " + (flags == "--ignore spot" ? flags : ""), solved.csv);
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

TEST(Chain, ChecksOnTheVolsNameTheirCause) {
  const std::string as_american = "implied-vol --rate 4% --imply-forward --style american ";
  const auto stating = [](const char* vol) {
    return "ticker,date,expiry,spot,type,strike,bid,ask,IV\n" +
           lines_of({.forward = 100 * std::exp(0.05), .extra_cells = vol});
  };
  struct VolCase {
    std::string command;
    std::string book;
    /// Part of the first warning, or null if there must be none.
    const char* warning = nullptr;
    bool is_only_warning = true;
  };
  for (const auto& [command, book, warning, is_only_warning] : std::initializer_list<VolCase>{
           {"implied-vol --rate 6%", "american-chain.csv", "--style american"},
           {"implied-vol --rate 6% --style american", "american-chain.csv"},
           {solve, book_of({102}), "--imply-forward"},
           {imply, book_of({102})},
           {"implied-vol --rate 1% --imply-forward", book_of({103}), "a rate near 5.0%"},
           {"implied-vol --rate 4% --imply-forward", example_chain(), "--style american"},
           {as_american, example_chain()},
           {as_american + "--ignore spot", example_chain(), "--dividend 0", false},
           {as_american + "--ignore spot --spot 106", example_chain(), "exercise would pay", false},
           {imply, book_of({103}, {136, false, {131, 134, 137, 140, 143}}),
            "--column underlying=", false},
           {solve, stating(",0.21")},
           {solve, stating(",0.3"), "--date"},
           {solve, stating(",0.002"), "--percent"},
       }) {
    SCOPED_TRACE(command);
    const Notices notices = value(command, book).notices;
    if (warning == nullptr) {
      EXPECT_THAT(notices.warnings, IsEmpty());
    } else {
      EXPECT_THAT(is_only_warning ? only_warning(notices) : notices.warnings.at(0),
                  HasSubstr(warning));
    }
  }
  value("implied-vol --rate 6% --style american", "american-chain.csv").expect("0.2 0.2", 2e-4);
}

TEST(Chain, APutOfferedUnderItsExerciseValueIsNotAmerican) {
  const Output output = value(solve, book_of({103.5, false, {100, 105, 110, 115, 125}}));
  EXPECT_THAT(only_warning(output.notices),
              testing::AllOf(HasSubstr("--imply-forward"), Not(HasSubstr("American"))));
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
