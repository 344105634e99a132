#include <clproof/error.hpp>
#include "options/pricer_fixture.hpp"
#include "options/pricing/option.hpp"
#include "options/pricing/reference.hpp"
#include "options/pricing/samples.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace clproof::options {
namespace {

TEST_F(Pricing, GivesTheAnswersThatOtherLibrariesGotWrong) {
  EXPECT_EQ(one({.spot = 100, .strike = 100, .time = 0}, 0.2), 0);
  EXPECT_NEAR(one({.spot = 100, .strike = 100, .time = 0.25 / 365}, 0.2), 0.208816, 1e-6);
  EXPECT_NEAR(one({.spot = 100, .strike = 100, .time = 1, .rate = 0.05}, 0), 4.877058, 1e-6);
  EXPECT_NEAR(one({put, 100, 100, 0.5, -0.005}, 0.2), 5.770290, 1e-6);
  EXPECT_NEAR(one({put, 100, 46, 0.25, 0.03}, 0.2), 1.9e-15, 0.05e-15);
  EXPECT_NEAR(one({.spot = 100, .strike = 100, .time = 2.0 / 365}, 0.2, &Valuation::theta) / 365,
              -0.147651, 1e-6);
}

TEST_F(Pricing, ObeysParityBoundsAndMonotonicity) {
  constexpr std::size_t rows = 20'001;
  const OptionTable table = demanding_options(rows, 5);
  std::vector<double> higher_vols = table.vol;
  for (double& vol : higher_vols) vol *= 1.01;
  const auto calls = column(rows, table.options(), table.vol, &Valuation::call);
  const auto puts = column(rows, table.options(), table.vol, &Valuation::put);
  const auto dearer = column(rows, table.options(), higher_vols, &Valuation::call);
  for (std::size_t row = 0; row < rows; ++row) {
    const double spot = table.spot[row] * std::exp(-table.dividend[row] * table.time[row]);
    const double strike = table.strike[row] * std::exp(-table.rate[row] * table.time[row]);
    const double noise = 1e-14 * std::max(spot, strike);
    ASSERT_NEAR(calls[row] - puts[row], spot - strike, noise) << row;
    ASSERT_GE(calls[row], std::max(spot - strike - noise, 0.0)) << row;
    ASSERT_GE(puts[row], 0) << row;
    ASSERT_LE(calls[row], spot + noise) << row;
    ASSERT_GE(dearer[row], calls[row] - noise) << row;
  }
}

TEST_F(Pricing, MeetsItsBoundsOnSpotsAndOnForwards) {
  constexpr std::size_t rows = 20'001;
  OptionTable table = demanding_options(rows, 6);
  std::vector<std::vector<double>> columns(greeks.size() + 1, std::vector<double>(rows));
  Valuation results{.price = columns.back()};
  for (std::size_t index = 0; index < greeks.size(); ++index)
    results.*greeks[index].results = columns[index];
  for (const bool on_forward : {false, true}) {
    table.on_forward = on_forward;
    pricer.price(table.options(), table.vol, results);
    const Verdict verdict = verify_valuation(rows, table.options(), table.vol, results);
    EXPECT_TRUE(verdict.passed()) << verdict.worst;
    EXPECT_EQ(verdict.checked, rows * columns.size());
  }
  columns.back()[0] += 1e-14 * std::max(table.spot[0], table.strike[0]) * 100;
  EXPECT_EQ(verify_valuation(rows, table.options(), table.vol, results).wrong, 1);
}

TEST_F(Pricing, GreeksAreRightForTinyAmountsAndSpreads) {
  constexpr std::size_t rows = 2001;
  OptionTable table = demanding_options(rows, 8);
  for (std::size_t row = 0; row < rows; ++row) {
    const double scale = std::pow(10.0, -static_cast<double>(row % 280));
    table.spot[row] *= scale;
    table.strike[row] *= scale;
  }
  std::vector<std::vector<double>> columns(greeks.size() + 1, std::vector<double>(rows));
  Valuation results{.price = columns.back()};
  for (std::size_t index = 0; index < greeks.size(); ++index)
    results.*greeks[index].results = columns[index];
  pricer.price(table.options(), table.vol, results);
  const Verdict verdict = verify_valuation(rows, table.options(), table.vol, results);
  EXPECT_TRUE(verdict.passed()) << verdict.worst;

  const Options at_the_money{.spot = 100, .strike = 100, .time = 1};
  EXPECT_NEAR(one(at_the_money, 1e-310, &Valuation::gamma), 3.9894228e307, 1e300);
  EXPECT_NEAR(one(at_the_money, 1e-310, &Valuation::vanna), 0.19947114, 1e-8);
  EXPECT_NEAR(one(at_the_money, 1e-310, &Valuation::volga), 0, 1e-300);
}

TEST_F(Pricing, GreeksAreSlopes) {
  using Input = Column<double> Options::*;
  using Result = std::span<double> Valuation::*;
  struct Slope {
    Result greek;
    Result of;
    Input by;  // Null for the vol.
    double sign = 1;
  };
  for (const OptionType type : {OptionType::call, put}) {
    const Options base{type, 105, 100, 0.7, 0.04, 0.015};
    for (const Slope& slope :
         {Slope{&Valuation::delta, &Valuation::price, &Options::spot},
          Slope{&Valuation::gamma, &Valuation::delta, &Options::spot},
          Slope{&Valuation::vega, &Valuation::price, nullptr},
          Slope{&Valuation::theta, &Valuation::price, &Options::time, -1},
          Slope{&Valuation::rho, &Valuation::price, &Options::rate},
          Slope{&Valuation::dividend_rho, &Valuation::price, &Options::dividend},
          Slope{&Valuation::vanna, &Valuation::delta, nullptr},
          Slope{&Valuation::volga, &Valuation::vega, nullptr},
          Slope{&Valuation::charm, &Valuation::delta, &Options::time, -1}}) {
      const auto bumped = [&](double by) {
        Options options = base;
        if (slope.by != nullptr) options.*slope.by = (base.*slope.by)[0] + by;
        return one(options, slope.by == nullptr ? 0.3 + by : 0.3, slope.of);
      };
      EXPECT_NEAR(one(base, 0.3, slope.greek), slope.sign * (bumped(1e-5) - bumped(-1e-5)) / 2e-5,
                  1e-6);
    }
  }
}

TEST_F(Pricing, GreeksTakeTheirLimitsWithNoSpread) {
  const auto at_expiry = [&](double spot, std::span<double> Valuation::*which) {
    return one({.spot = spot, .strike = 100, .time = 0, .rate = 0.05}, 0.2, which);
  };
  EXPECT_EQ(at_expiry(110, &Valuation::delta), 1);
  EXPECT_EQ(at_expiry(90, &Valuation::delta), 0);
  EXPECT_DOUBLE_EQ(at_expiry(100, &Valuation::delta), 0.5);
  EXPECT_DOUBLE_EQ(at_expiry(110, &Valuation::theta), -5);
  EXPECT_EQ(at_expiry(100, &Valuation::gamma), 0);
  EXPECT_DOUBLE_EQ(one({put, 90, 100, 2, 0}, 0, &Valuation::rho), -200);
}

TEST_F(Pricing, ABadRowSpoilsNoOther) {
  const std::vector<double> spots{100, -1, NAN, 100, 100, 100, 1e308, 100};
  const std::vector<double> times{1, 1, 1, -1, 1, INFINITY, 1, 1};
  const std::vector<double> vols{0.2, 0.2, 0.2, 0.2, -0.2, 0.2, 0.2, 0.2};
  std::vector<double> prices(spots.size());
  std::vector<Status> statuses(spots.size());
  pricer.price({.spot = spots, .strike = 100, .time = times, .dividend = -1}, vols,
               {.price = prices, .status = statuses});
  using enum Status;
  EXPECT_THAT(statuses, testing::ElementsAre(ok, bad_spot, bad_spot, expired, bad_vol, bad_time,
                                             out_of_range, ok));
  for (std::size_t row = 0; row < prices.size(); ++row)
    EXPECT_EQ(std::isnan(prices[row]), statuses[row] != ok);
  EXPECT_EQ(prices.front(), one({.spot = 100, .strike = 100, .time = 1, .dividend = -1}, 0.2));
  EXPECT_EQ(prices.back(), prices.front());
}

TEST_F(Pricing, TakesAnyLengthAndAlignmentAndWritesNoFurther) {
  const OptionTable table = sample_options({0, 40});
  const auto whole = column(40, table.options(), table.vol);
  for (std::size_t rows = 0; rows < 39; ++rows) {
    const auto part = [&](const std::vector<double>& values) {
      return std::span(values).subspan(1, rows);
    };
    std::vector<double> prices(40, -1);
    pricer.price({.spot = part(table.spot),
                  .strike = part(table.strike),
                  .time = part(table.time),
                  .rate = part(table.rate)},
                 part(table.vol), {.price = std::span(prices).subspan(1, rows)});
    for (std::size_t row = 0; row < 40; ++row)
      ASSERT_EQ(prices[row], row >= 1 && row <= rows ? whole[row] : -1);
  }
  EXPECT_THROW(column(39, table.options(), table.vol), InputError);
}

TEST(PinnedArray, OutlivesItsPricer) {
  const auto array = Pricer().pinned_array(3);
  std::fill_n(array.get(), 3, 100.0);
  std::vector<double> prices(3);
  Pricer().price({.spot = std::span(array.get(), 3), .strike = 90, .time = 0}, 0.2,
                 {.price = prices});
  EXPECT_THAT(prices, testing::Each(10));
}

}  // namespace
}  // namespace clproof::options
