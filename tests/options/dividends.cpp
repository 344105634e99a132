#include "options/pricer_fixture.hpp"
#include "options/pricing/bounds.hpp"
#include "options/pricing/reference.hpp"
#include "options/pricing/samples.hpp"

#include <clproof/error.hpp>

#include <gmock/gmock.h>

#include <random>

namespace clproof::options {
namespace {

using Dividends = Pricing;

TEST_F(Dividends, AScheduleIsSortedAndChecked) {
  const DividendSchedule schedule{{2, 1}, {0, 5}, {1, 3}, {1.5, 0}};
  EXPECT_TRUE(std::ranges::equal(schedule.until(2), std::vector<CashDividend>{{1, 3}, {2, 1}}));
  EXPECT_EQ(schedule.until(1.9).size(), 1);
  EXPECT_THROW(DividendSchedule({{1, -1}}), InputError);
  EXPECT_THROW(DividendSchedule({{NAN, 1}}), InputError);
}

TEST_F(Dividends, OneAtExpiryMovesAEuropeanStrike) {
  for (const OptionType type : {call, put}) {
    const double paying = one({.type = type,
                               .spot = 100,
                               .strike = 95,
                               .time = 1,
                               .rate = 0.05,
                               .cash_dividends = DividendSchedule{{1, 3}}},
                              0.3);
    EXPECT_NEAR(paying, one({type, 100, 98, 1, 0.05}, 0.3), bounds::cash * 95);
  }
}

TEST_F(Dividends, OneJustBeforeExpiryLeavesVolgaSmooth) {
  for (const double vol : {0.55, 0.6, 0.63, 0.7}) {
    const Options paying{
        .spot = 80, .strike = 100, .time = 0.75, .cash_dividends = DividendSchedule{{0.7499, 48}}};
    const double moved = one({call, 80, 148, 0.75}, vol, &Valuation::volga);
    EXPECT_NEAR(one(paying, vol, &Valuation::volga), moved, 0.01 * moved) << vol;
  }
}

TEST_F(Dividends, TheBoundHoldsAcrossAnExerciseBoundary) {
  const std::vector<double> spots{40, 41, 42, 43, 44, 45, 46, 47, 48};
  for (const double first : {1e-4, 1.2}) {
    const Options options{put,
                          spots,
                          100,
                          2,
                          0.1,
                          0,
                          false,
                          ExerciseStyle::american,
                          DividendSchedule{{first, 0.1}, {1.9, 0.1}}};
    std::vector<double> prices = column(spots.size(), options, 0.65);
    const Verdict verdict = verify_valuation(spots.size(), options, 0.65, {.price = prices});
    EXPECT_TRUE(verdict.passed()) << verdict.worst;
    if (first < 1) continue;
    EXPECT_EQ(prices.front(), 60);
    EXPECT_GT(prices.back(), 52.01);
  }
}

TEST_F(Dividends, APutIsExercisedOnceItsShareHasPaidAllThatItIsWorth) {
  const Options options{put,
                        100,
                        100,
                        1,
                        0.05,
                        0,
                        false,
                        ExerciseStyle::american,
                        DividendSchedule{{0.1, 49.5}, {0.2, 49.5}, {0.3, 0.9}}};
  std::vector<double> prices{one(options, 0.3)};
  const Verdict verdict = verify_valuation(1, options, 0.3, {.price = prices});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
}

TEST_F(Dividends, ACallWithANegativeYieldIsHeldThroughALateDividendIfItIsDeep) {
  const Options options{call,
                        1200,
                        100,
                        1,
                        0.05,
                        -0.05,
                        false,
                        ExerciseStyle::american,
                        DividendSchedule{{0.99, 0.4}}};
  std::vector<double> prices{one(options, 0.4)};
  const Verdict verdict = verify_valuation(1, options, 0.4, {.price = prices});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
}

TEST_F(Dividends, RowsOfEveryKindShareACallAndKeepTheirOwnResults) {
  OptionTable table = test_options(Pricer::Job::dividend_price, 21);
  for (const std::size_t row : {2, 8, 20}) table.schedule[row] = {{0.01, 0}};
  table.vol[4] = 9;
  table.schedule[5] = {{0.01, table.spot[5] * 2}};
  table.strike[6] = -1;
  table.strike[7] = table.spot[7];
  table.schedule[7] = {{0.01, table.spot[7] * 0.6}};
  std::vector<double> prices(table.size());
  std::vector<double> puts(table.size());
  std::vector<Status> statuses(table.size());
  pricer.price(table.options(), table.vol, {.price = prices, .put = puts, .status = statuses});
  EXPECT_EQ(std::vector(&statuses[3], &statuses[8]),
            std::vector({Status::ok, Status::unsupported, Status::bad_dividend, Status::bad_strike,
                         Status::unsupported}));
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Option option = option_at(table.options(), row);
    Options alone{option.type, option.spot,     option.strike, option.time,
                  option.rate, option.dividend, false,         option.style};
    if (option.pays_cash()) alone.cash_dividends = option.schedule;
    EXPECT_THAT(prices[row], testing::NanSensitiveDoubleEq(one(alone, table.vol[row]))) << row;
    alone.type = put;
    EXPECT_THAT(puts[row], testing::NanSensitiveDoubleEq(one(alone, table.vol[row]))) << row;
  }
}

// The kernel and the reference both take them from the equation.
TEST_F(Dividends, ThetaAndCharmAreWhatTimeDoes) {
  const auto after = [&](double years, std::span<double> Valuation::*which) {
    return one({put, 100, 105, 1 - years, 0.05, 0.01, false, ExerciseStyle::american,
                DividendSchedule{{0.2 - years, 1}, {0.7 - years, 1}}},
               0.3, which);
  };
  EXPECT_NEAR(after(0, &Valuation::theta),
              (after(0.01, &Valuation::price) - after(-0.01, &Valuation::price)) / 0.02, 5e-3);
  EXPECT_NEAR(after(0, &Valuation::charm),
              (after(0.01, &Valuation::delta) - after(-0.01, &Valuation::delta)) / 0.02, 1e-3);
}

TEST_F(Dividends, AQuoteWithNoVolSaysWhy) {
  // Exercise just before the dividend is worth 20.4 today.
  const Options options{
      call, 100, 80, 0.5, 0.05, 0, false, ExerciseStyle::american, DividendSchedule{{0.1, 5}}};
  const std::vector<double> quotes{20.2, 101, NAN, 99.9, 22};
  std::vector<double> vols(quotes.size());
  std::vector<Status> statuses(quotes.size());
  pricer.implied_vol(options, quotes, {vols, statuses});
  EXPECT_EQ(statuses, std::vector({Status::below_intrinsic, Status::above_upper_bound,
                                   Status::no_quote, Status::unsupported, Status::ok}));
  EXPECT_NEAR(one(options, vols[4]), 22, 1e-6);
  const Verdict verdict = verify_implied_vols(options, quotes, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
}

TEST_F(Dividends, ACallWithTwoBoundariesHasNoPriceAndNoVol) {
  const Options options{
      call, 100, 80, 1, -0.05, -0.01, false, ExerciseStyle::american, DividendSchedule{{0.1, 1}}};
  std::vector<double> results(1);
  std::vector<Status> statuses(1);
  pricer.price(options, 0.3, {.price = results, .status = statuses});
  EXPECT_EQ(statuses[0], Status::two_boundaries);
  pricer.implied_vol(options, 25, {results, statuses});
  EXPECT_EQ(statuses[0], Status::two_boundaries);
  EXPECT_TRUE(verify_implied_vols(options, 25, {results, statuses}).passed());
}

struct DividendRange {
  const char* name;
  std::pair<double, double> vol{0.1, 0.8};
  std::pair<double, double> time{1.0 / 365, 2};
  std::pair<double, double> rate{-0.005, 0.1};
  double max_yield = 0;
  double max_amount = 0.015;
  double deviations = 2.5;
  bool is_uneven = false;
};

// Many have a dividend within hours of today or of expiry, where grids do worst.
OptionTable options_in(const DividendRange& range, std::size_t rows, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(engine);
  };
  const auto any_size = [&](double low, double high) {
    return uniform(0, 1) < 0.5 ? uniform(low, high)
                               : std::exp(uniform(std::log(low), std::log(high)));
  };
  OptionTable table;
  while (table.size() < rows) {
    const double vol = any_size(range.vol.first, range.vol.second);
    Option option{
        .type = table.size() % 2 == 0 ? OptionType::call : OptionType::put,
        .spot = any_size(1, 1000),
        .time = any_size(range.time.first, range.time.second),
        .rate = uniform(range.rate.first, range.rate.second),
        .dividend = range.max_yield * uniform(-0.3, 1),
        .style = table.size() % 5 == 0 ? ExerciseStyle::european : ExerciseStyle::american};
    const double width = std::min(vol * std::sqrt(option.time) + 0.005, 0.5);
    option.strike = option.spot * std::exp(range.deviations * uniform(-width, width));
    const double period = std::array{1.0 / 12, 0.25, 0.25, 1.0}.at(engine() % 4);
    const double offset = std::min(period, option.time) * any_size(1e-4, 1);
    const auto any_amount = [&] { return option.spot * range.max_amount * any_size(0.01, 1); };
    const double amount = any_amount();
    std::vector<CashDividend> dividends;
    for (double time = engine() % 2 == 0 ? offset : std::fmod(option.time - offset, period);
         time <= option.time; time += period)
      dividends.push_back({time, range.is_uneven ? any_amount() : amount});
    option.schedule = DividendSchedule(dividends);
    if (option.pays_cash() && diagnose(option, vol) == Status::ok) table.append(option, vol);
  }
  return table;
}

class DividendRanges : public testing::TestWithParam<DividendRange> {
 protected:
  Pricer& pricer = shared_pricer();
  OptionTable table_ =
      options_in(GetParam(), std::getenv("CLPROOF_SLOW") != nullptr ? 1500 : 12, 7);
};

TEST_P(DividendRanges, PricesAndGreeksKeepTheirBounds) {
  std::vector<std::vector<double>> columns(1 + greeks.size(), std::vector<double>(table_.size()));
  Valuation results{.price = columns[0]};
  for (std::size_t index = 0; index < greeks.size(); ++index)
    results.*greeks[index].results = columns[index + 1];
  pricer.price(table_.options(), table_.vol, results);
  const Verdict verdict = verify_valuation(table_.size(), table_.options(), table_.vol, results);
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
  EXPECT_LE(50 * verdict.set_aside, table_.size());
}

TEST_P(DividendRanges, VolsKeepTheirBounds) {
  const std::vector<double> quotes = fair_quotes(table_);
  std::vector<double> vols(table_.size());
  std::vector<Status> statuses(table_.size());
  pricer.implied_vol(table_.options(), quotes, {vols, statuses});
  const Verdict verdict = verify_implied_vols(table_.options(), quotes, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
  for (std::size_t row = 0; row < vols.size(); ++row) {
    if (statuses[row] != Status::ok) continue;
    EXPECT_NEAR(vols[row], table_.vol[row], bounds::largest_cash_vol_error) << row;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Dividends, DividendRanges,
    testing::Values(
        DividendRange{"usual"},
        DividendRange{.name = "yields", .rate = {-0.02, 0.1}, .max_yield = 0.08},
        DividendRange{.name = "negative",
                      .time = {0.1, 2},
                      .rate = {-0.05, 0.1},
                      .max_yield = -0.1,
                      .deviations = 6},
        DividendRange{.name = "wings", .deviations = 5},
        DividendRange{.name = "large", .time = {0.003, 1}, .max_amount = 0.3},
        DividendRange{.name = "special", .time = {0.1, 2}, .max_amount = 0.9, .is_uneven = true},
        DividendRange{.name = "quiet", .vol = {1e-3, 0.1}, .max_yield = 0.03, .deviations = 1},
        DividendRange{.name = "brief", .vol = {0.05, 3}, .time = {1e-5, 0.05}, .max_yield = 0.3},
        DividendRange{
            .name = "wild", .vol = {0.5, 2}, .time = {1, 4}, .rate = {0, 0.25}, .max_yield = 0.1}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace clproof::options
