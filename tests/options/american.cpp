#include "options/pricer_fixture.hpp"
#include "options/pricing/dividend_quadrature.hpp"
#include "options/pricing/reference.hpp"
#include "options/pricing/samples.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace clproof::options {
namespace {

using American = Pricing;
using testing::ElementsAre;
constexpr ExerciseStyle american = ExerciseStyle::american;
constexpr std::size_t book_rows = 2003;

// Cox, Ross and Rubinstein's tree, which knows nothing of boundaries or symmetry.
double tree_price(const Option& option, double vol, std::size_t steps) {
  const double step = option.time / static_cast<double>(steps);
  const double up = std::exp(vol * std::sqrt(step));
  const double chance = (std::exp((option.rate - option.dividend) * step) - 1 / up) / (up - 1 / up);
  const double discount = std::exp(-option.rate * step);
  const double sign = option.type == call ? 1 : -1;
  std::vector<double> values(steps + 2);
  for (std::size_t level = steps + 1; level-- > 0;) {
    double spot = option.spot * std::pow(up, -static_cast<double>(level));
    for (std::size_t node = 0; node <= level; ++node, spot *= up * up) {
      const double held = discount * (chance * values[node + 1] + (1 - chance) * values[node]);
      values[node] = std::max(held, sign * (spot - option.strike));
    }
  }
  return values[0];
}

TEST_F(American, CallsAndPutsAgreeWithATree) {
  for (const OptionType type : {call, put}) {
    for (const auto& [rate, dividend] :
         {std::pair(0.08, 0.03), {0.03, 0.08}, {-0.01, 0.0}, {0.0, -0.04}}) {
      const Option option{type, 100, type == call ? 90.0 : 110.0, 2, rate, dividend};
      const Options options{type, 100, option.strike, 2, rate, dividend, false, american};
      EXPECT_NEAR(one(options, 0.25),
                  (tree_price(option, 0.25, 800) + tree_price(option, 0.25, 801)) / 2, 4e-3);
    }
  }
}

TEST_F(American, PricesRiseWithVolAndAreNeverUnderTheirFloors) {
  OptionTable table = american_options(book_rows, 1);
  const auto prices = column(book_rows, table.options(), table.vol);
  Options as_european = table.options();
  as_european.style = ExerciseStyle::european;
  const auto european = column(book_rows, as_european, table.vol);
  for (double& vol : table.vol) vol *= 1.001;
  const auto higher = column(book_rows, table.options(), table.vol);
  std::size_t exercised = 0;
  for (std::size_t row = 0; row < book_rows; ++row) {
    const double now = (table.type[row] == call ? 1 : -1) * (table.spot[row] - table.strike[row]);
    ASSERT_GE(prices[row], std::max(european[row], now)) << row;
    ASSERT_GE(higher[row], prices[row]) << row;
    exercised += prices[row] == now ? 1 : 0;
  }
  EXPECT_GT(exercised, 10);
  EXPECT_LT(exercised, book_rows / 10);
}

TEST_F(American, ACallIsThePutWithItsAmountsAndRatesExchanged) {
  const OptionTable table = american_options(book_rows, 2);
  const auto& [type, spot, strike, time, rate, dividend, vol, on_forward, style, cash] = table;
  const auto calls =
      column(book_rows, {call, spot, strike, time, rate, dividend, false, style}, vol);
  const auto puts = column(book_rows, {call, strike, spot, time, dividend, rate, false, style}, vol,
                           &Valuation::put);
  for (std::size_t row = 0; row < book_rows; ++row) {
    ASSERT_NEAR(calls[row], puts[row], 1e-13 * strike[row]) << row;
  }
}

TEST_F(American, VolsComeBackFromPrices) {
  const OptionTable table = mixed_options(book_rows, 3);
  std::vector<double> prices(book_rows);
  std::vector<double> vegas(book_rows);
  pricer.price(table.options(), table.vol, {.price = prices, .vega = vegas});
  std::vector<double> vols(book_rows);
  std::vector<Status> statuses(book_rows);
  pricer.implied_vol(table.options(), prices, {vols, statuses});
  std::size_t owed = 0;
  for (std::size_t row = 0; row < book_rows; ++row) {
    const double bound = 1e-6 * table.strike[row] / std::abs(vegas[row]) + 1e-6;
    if (bound >= 1e-3 && statuses[row] != Status::ok) continue;
    ++owed;
    ASSERT_NEAR(vols[row], table.vol[row], std::min(bound, 2e-3)) << row;
  }
  EXPECT_GT(owed, book_rows * 3 / 4);
}

// Puts at the edges of the supported range, with a time of 1, and the calls that mirror them.
OptionTable extreme_options() {
  struct Put {
    double spread, rate, dividend, moneyness;
  };
  OptionTable table;
  for (const auto& [spread, rate, dividend, moneyness] : std::initializer_list<Put>{
           {1.887, 2e-4, -7.986, -0.1992},  // Beyond single precision, and 14 points.
           {1.163, 0.048, -6.856, -0.096},  // Beyond 12 nodes.
           {4.58, 1.7e-5, 0.0102, -11.33},  // The call's bound is tiny beside its premium.
           {3.3, 0.0023, -1.09, -3.2},      // The edge of single precision.
           {4.683, 9.495e-9, -0.4288, 0},   // Needs a deep first guess.
           {3.5e-9, 4.3e-11, 2.6e-8, -6.4},
           {2e-9, 1e-9, 1e-9, 0},
           {0.02478, 2.225e-15, 2.595e-15, 0.03},
           {0.008, 7.9, 0, 1e-5},
           {0.53, 0.1, 8, -4.4}}) {
    const double spot = std::exp(moneyness);
    table.append({put, spot, 1, 1, rate, dividend, false, american}, spread);
    table.append({call, 1, spot, 1, dividend, rate, false, american}, spread);
  }
  return table;
}

TEST_F(American, PricesAndVolsKeepTheirBoundsAtTheEdgesOfTheRange) {
  const OptionTable table = extreme_options();
  std::vector<double> prices(table.size());
  std::vector<Status> statuses(table.size());
  const Valuation results{.price = prices, .status = statuses};
  pricer.price(table.options(), table.vol, results);
  Verdict verdict = verify_valuation(table.size(), table.options(), table.vol, results);
  std::vector<double> vols(table.size());
  pricer.implied_vol(table.options(), prices, {vols, statuses});
  verdict += verify_implied_vols(table.options(), prices, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
  EXPECT_EQ(verdict.set_aside, 0);
}

TEST_F(American, TheReferenceFollowsAPremiumThatANegativeDividendCarriesFar) {
  const Option far{put, 2e7, 100, 1, 4e-5, -5.8, false, ExerciseStyle::american};
  const BoundedValue found = reference_valuation(far, 3.9, Derivatives::none).price;
  EXPECT_NEAR(static_cast<double>(found.value), integrate_dividends(far, 3.9, 128).value, 1e-5);
}

TEST_F(American, AskingForGreeksDoesNotChangeAPrice) {
  for (const OptionTable& table : {extreme_options(), mixed_options(99, 5)}) {
    std::vector<double> prices(table.size());
    std::vector<double> deltas(table.size());
    pricer.price(table.options(), table.vol, {.price = prices, .delta = deltas});
    EXPECT_EQ(prices, column(table.size(), table.options(), table.vol));
  }
}

TEST_F(American, ARowDoesNotDependOnItsNeighbours) {
  OptionTable table = mixed_options(99, 4);
  // Some of these take their steps in doubles, beside lanes that take them in floats.
  const OptionTable extreme = extreme_options();
  for (std::size_t row = 0; row < extreme.size(); ++row) {
    table.append(option_at(extreme.options(), row), extreme.vol[row]);
  }
  const auto together = column(table.size(), table.options(), table.vol);
  for (std::size_t row = 0; row < table.size(); ++row) {
    const auto [type, spot, strike, time, rate, dividend, on_forward, style, cash] =
        option_at(table.options(), row);
    EXPECT_EQ(together[row],
              one({type, spot, strike, time, rate, dividend, on_forward, style}, table.vol[row]));
  }
}

TEST_F(American, LimitsAreExact) {
  const Options no_dividend{call, 100, 90, 2, 0.05, 0, false, american};
  for (const auto result : {&Valuation::price, &Valuation::gamma, &Valuation::theta}) {
    EXPECT_EQ(one(no_dividend, 0.3, result), one({call, 100, 90, 2, 0.05}, 0.3, result));
  }
  const Options deep{put, 40, 100, 1, 0.05, 0, false, american};
  for (const double vol : {0.0, 0.2}) {
    EXPECT_EQ(one(deep, vol), 60);
    EXPECT_EQ(one(deep, vol, &Valuation::delta), -1);
    EXPECT_EQ(one(deep, vol, &Valuation::theta), 0);
  }
  const Options expiring{put, 90, 100, 0, 0.05, 0, false, american};
  EXPECT_EQ(one(expiring, 0.2), 10);
  EXPECT_EQ(one(expiring, 0.2, &Valuation::theta), 0);
  // Interest overtakes dividends when the spot has halved, by when the strike is worth half too.
  const Options waiting{put, 100, 100, 30, 0.05, 0.1, false, american};
  EXPECT_NEAR(one(waiting, 0), 25, 1e-13);
  EXPECT_NEAR(one(waiting, 0, &Valuation::delta), -0.25, 1e-15);
  EXPECT_NEAR(one(waiting, 0, &Valuation::gamma), 0.005, 1e-17);
  // A put that never expires has a closed form.
  const double power = 2 * 0.08 / (0.1 * 0.1);
  EXPECT_NEAR(one({put, 100, 100, 90, 0.08, 0, false, american}, 0.1),
              100 / (1 + power) * std::pow(power / (1 + power), power), 1e-4);
}

TEST_F(American, WhatIsNotSupportedGetsAStatus) {
  using enum Status;
  const std::vector<double> rates{-0.01, -0.01, 0.05, 0.01, 0.05, 0.05};
  const std::vector<double> dividends{-0.03, -0.03, 0, 0.1, 0, 0};
  const std::vector<double> vols{0.2, 0, 5.1, 0.005, 0.2, 0.001};
  std::vector styles(6, american);
  styles[4] = ExerciseStyle{7};
  std::vector<double> prices(6);
  std::vector<Status> statuses(6);
  const Options options{put, 100, 100, 1, rates, dividends, false, styles};
  const Valuation results{.price = prices, .status = statuses};
  pricer.price(options, vols, results);
  EXPECT_THAT(statuses, ElementsAre(two_boundaries, ok, unsupported, unsupported, bad_style, ok));
  const Verdict verdict = verify_valuation(6, options, vols, results);
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
}

TEST_F(American, TellsApartEachReasonForHavingNoVol) {
  using enum Status;
  const std::vector<double> quotes{19, 20, 21, 97, 99.9, 101, NAN};
  std::vector<double> vols(quotes.size());
  std::vector<Status> statuses(quotes.size());
  const Options options{put, 80, 100, 1, 0.1, 0, false, american};
  pricer.implied_vol(options, quotes, {vols, statuses});
  EXPECT_THAT(statuses, ElementsAre(below_intrinsic, undetermined, ok, unsupported, unsupported,
                                    above_upper_bound, no_quote));
  const Verdict verdict = verify_implied_vols(options, quotes, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;

  vols[2] += 2e-5;
  EXPECT_EQ(verify_implied_vols(options, quotes, {vols, statuses}).wrong, 1);
  vols[2] = NAN;
  for (const Status excuse : {undetermined, unsupported, two_boundaries}) {
    statuses[2] = excuse;
    EXPECT_EQ(verify_implied_vols(options, quotes, {vols, statuses}).wrong, 1);
  }
}

TEST_F(American, GreeksOnAFutureVerifyAndWrongOnesDoNot) {
  const Options options{put, 95, 100, 1.5, 0.06, 0, true, american};
  std::array<double, greeks.size() + 1> values{};
  Valuation results{.price = std::span(values).last(1)};
  for (std::size_t index = 0; index < greeks.size(); ++index) {
    results.*greeks.at(index).results = std::span(values).subspan(index, 1);
  }
  pricer.price(options, 0.2, results);
  EXPECT_TRUE(verify_valuation(1, options, 0.2, results).passed());
  for (double& value : values) value = 1.1 * value + 0.2;
  EXPECT_EQ(verify_valuation(1, options, 0.2, results).wrong, values.size());
}

}  // namespace
}  // namespace clproof::options
