#include "options/pricer_fixture.hpp"
#include "options/pricing/reference.hpp"
#include "options/pricing/samples.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace clproof::options {
namespace {

using ImpliedVol = Pricing;

TEST_F(ImpliedVol, TellsApartEachReasonForHavingNone) {
  const std::vector<double> strikes{100, 80, 20, 100, 100, 100, 100};
  const std::vector<double> rates{0, 0.05, 0, 0, 0, 0, 0};
  const std::vector<double> times{1, 1, 1, 1, 1, 1, 0};
  const std::vector<double> quotes{7.965567, 22, 80, -1, 101, NAN, 1};
  std::vector<double> vols(quotes.size());
  std::vector<Status> statuses(quotes.size());
  pricer.implied_vol({.spot = 100, .strike = strikes, .time = times, .rate = rates}, quotes,
                     {vols, statuses});
  using enum Status;
  EXPECT_THAT(statuses, testing::ElementsAre(ok, below_intrinsic, undetermined, below_intrinsic,
                                             above_upper_bound, no_quote, expired));
  EXPECT_NEAR(vols[0], 0.2, 2e-8);
  EXPECT_THAT(std::vector(vols.begin() + 1, vols.end()), testing::Each(testing::IsNan()));
}

TEST_F(ImpliedVol, ComesBackToThePrice) {
  constexpr std::size_t rows = 10'001;
  const OptionTable table = demanding_options(rows, 7);
  const auto prices = column(rows, table.options(), table.vol);
  std::vector<double> vols(rows);
  std::vector<Status> statuses(rows);
  pricer.implied_vol(table.options(), prices, {vols, statuses});
  const Verdict verdict = verify_implied_vols(table.options(), prices, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;

  const auto again = column(rows, table.options(), vols);
  std::size_t solved = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (statuses[row] != Status::ok) continue;
    ++solved;
    ASSERT_NEAR(vols[row], table.vol[row], 2e-4) << row;
    // Under this spread a price's bound is only absolute.
    const bool relative = table.vol[row] * std::sqrt(table.time[row]) >= 1e-4;
    const double scale = std::max(table.spot[row], table.strike[row]);
    ASSERT_NEAR(again[row], prices[row], relative ? 1e-8 * prices[row] : 1e-14 * scale) << row;
  }
  EXPECT_GT(solved, rows * 3 / 4);
}

TEST_F(ImpliedVol, AgreesWithItsVerifierAtTinySpreads) {
  constexpr std::size_t rows = 20'000;
  std::vector<double> strikes = random_values<double>(rows, -12, -3, 1);
  std::vector<double> vols = random_values<double>(rows, -1, 1.3, 2);
  for (std::size_t row = 0; row < rows; ++row) {
    strikes[row] = 100 * (1 + std::pow(10, strikes[row]));
    vols[row] = std::log(strikes[row] / 100) / std::pow(10, vols[row]);
  }
  const Options options{.spot = 100, .strike = strikes, .time = 1};
  const auto prices = column(rows, options, vols);
  std::vector<Status> statuses(rows);
  pricer.implied_vol(options, prices, {vols, statuses});
  const Verdict verdict = verify_implied_vols(options, prices, {vols, statuses});
  EXPECT_TRUE(verdict.passed()) << verdict.worst;
}

TEST_F(ImpliedVol, AWithheldVolFailsVerification) {
  std::vector<double> vols{NAN};
  std::vector<Status> statuses{Status::undetermined};
  EXPECT_FALSE(
      verify_implied_vols({.spot = 100, .strike = 100, .time = 1}, 8.0, {vols, statuses}).passed());
}

}  // namespace
}  // namespace clproof::options
