#include "kernels/worker/bounds.hpp"
#include "harness/plan/allowed.hpp"
#include "kernels/worker/rounding.hpp"
#include "kernels/worker/values.hpp"

#include <clproof/fill.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <set>

namespace clproof::kernels {
namespace {

// A sample of the halves, and those around each end, against the definitions in the manual.
TEST(Bounds, AllowExactlyTheValuesWithinThem) {
  const std::vector<double> references{0,    1,       -1,    1.0004,   -2.0007,
                                       3e-8, -6.1e-5, 65504, -65000.5, 0.1};
  for (const ErrorBounds bounds :
       {ErrorBounds{}, {.absolute = 0.01}, {.relative = 0.003}, {.absolute = 1e9}}) {
    const Expected expected = allowed_by(references, bounds, ScalarType::half);
    for (std::size_t index = 0; index < references.size(); ++index) {
      const AllowedBits allowed(expected, index);
      const long double right = references[index];
      const long double nearest = value_of(nearest_bits(right, ScalarType::half), ScalarType::half);
      std::vector<std::uint16_t> halves{0x8000, 0x7c00, 0xfc00};
      for (int bits = 0; bits <= UINT16_MAX; bits += 61)
        halves.push_back(static_cast<std::uint16_t>(bits));
      for (const Array& end : {expected.low, expected.high}) {
        for (const int step : {-2, -1, 0, 1, 2})
          halves.push_back(static_cast<std::uint16_t>(end.bits(index) + step));
      }
      for (const std::uint64_t bits : halves) {
        const long double value = value_of(bits, ScalarType::half);
        const bool within =
            std::abs(value - right) <=
            std::max<long double>(bounds.absolute, bounds.relative * std::abs(right));
        ASSERT_EQ(allowed.contains(bits), within || value == nearest) << right << ' ' << value;
      }
    }
  }
}

TEST(Bounds, UlpsCountFromTheExactValueAndIntegersStopAtTheirEnds) {
  const auto range_of = [](const Array& reference, const ErrorBounds& bounds, ScalarType type) {
    const Expected expected = allowed_by(reference, bounds, type);
    return std::pair(value_of(expected.low.bits(0), type), value_of(expected.high.bits(0), type));
  };
  using testing::Pair;
  EXPECT_THAT(range_of(std::vector{1.0}, {.ulps = 2}, ScalarType::float32),
              Pair(1 - 0x2p-24, 1 + 0x2p-23));
  EXPECT_THAT(range_of(std::vector{1.5 + 0x1p-25}, {.ulps = 1}, ScalarType::float32),
              Pair(1.5, 1.5 + 0x1p-23));
  EXPECT_THAT(range_of(std::vector{0.0F}, {.ulps = 1}, ScalarType::float32),
              Pair(-0x1p-149, 0x1p-149));
  EXPECT_THAT(range_of(std::vector<std::int8_t>{-127}, {.absolute = 2.5}, ScalarType::int8),
              Pair(-128, -125));
  EXPECT_THAT(range_of(std::vector{UINT64_MAX - 1}, {.ulps = 2}, ScalarType::uint64),
              Pair(UINT64_MAX - 3, UINT64_MAX));
}

// Rows of 1,024 terms are summed in floats, and the order of the sum should not matter.
TEST(Rounding, ExplainsAnotherOrderOfASumButNotALostTerm) {
  constexpr std::size_t rows = 32;
  constexpr std::size_t length = 1024;
  const Array terms = random_values<float>(rows * length, -1, 1, 7);
  const auto sums_of = [](const Array& values, bool backward) {
    std::vector<float> sums(rows);
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::size_t index = backward ? values.size() - 1 - at : at;
      sums[index / length] += static_cast<float>(value_at(values, index));
    }
    return Array(sums);
  };
  const Array reference = sums_of(terms, false);
  const Perturbation perturbation = Perturbation::of({terms});
  RoundingEstimate estimate(reference, ScalarType::float32, perturbation);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    estimate.add_small(sums_of(perturbation.perturb_slightly(terms, seed, 1), false),
                       sums_of(perturbation.perturb_slightly(terms, seed, -1), false));
    estimate.add_large(sums_of(perturbation.perturb_further(terms, ~seed), false));
  }
  const Array other = sums_of(terms, true);
  const std::vector<double> allowances = estimate.allowances();
  for (std::size_t row = 0; row < rows; ++row) {
    EXPECT_LE(std::abs(value_at(other, row) - value_at(reference, row)), allowances[row]);
    EXPECT_LT(allowances[row], 0.002) << "A typical term is 0.5";
  }
}

TEST(Rounding, AJumpOrASmallValueEarnsNoAllowanceFromOthers) {
  const Perturbation perturbation = Perturbation::of({std::vector{1.0}});
  RoundingEstimate estimate(std::vector{5.0, 1e-30, 1e30}, ScalarType::float64, perturbation);
  const auto after = [](double move) {
    return std::vector{0.0, 1e-30 * (1 - move), 1e30 * (1 - move)};
  };
  estimate.add_small(after(perturbation.small), after(-perturbation.small));
  estimate.add_large(after(perturbation.large));
  using testing::Lt;
  EXPECT_THAT(estimate.allowances(), testing::ElementsAre(0, Lt(1e-43), Lt(1e17)));
}

}  // namespace
}  // namespace clproof::kernels
