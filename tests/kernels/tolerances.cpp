#include <clproof/compare.hpp>
#include "harness/plan/allowed.hpp"
#include "harness/plan/ulp_scale.hpp"
#include "kernels/worker/bounds.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <vector>

namespace clproof::kernels {
namespace {

// A KernelTest judges its outputs by `allowed_by`. The values on both sides of each end are tried.
template <class Actual, class Reference>
void expect_one_verdict(Reference reference, const Tolerance& tolerance) {
  const ScalarType type = scalar_type<Actual>();
  const std::vector references{reference};
  const Expected expected = allowed_by(references,
                                       {.absolute = tolerance.absolute,
                                        .relative = tolerance.relative,
                                        .ulps = static_cast<double>(tolerance.ulps)},
                                       type);
  const AllowedBits allowed(expected, 0);
  for (const Array& end : {expected.low, expected.high}) {
    for (int step = -3; !end.empty() && step <= 3; ++step) {
      const std::uint64_t bits = from_ordinal(ordinal(end.bits(0), type) + step, type);
      const std::vector actual{static_cast<Actual>(value_of(bits, type))};
      const Comparison comparison = compare(references, actual, tolerance);
      EXPECT_EQ(comparison.passed(), allowed.contains(bits)) << comparison.summary();
    }
  }
}

TEST(Tolerances, IncludeTheEdgeThatWasTyped) {
  EXPECT_TRUE(compare(std::vector{10.0}, std::vector{13.0}, {.relative = 0.3}).passed());
  EXPECT_FALSE(
      compare(std::vector{10.0}, std::vector{std::nextafter(13.0, 14.0)}, {.relative = 0.3})
          .passed());
}

TEST(Tolerances, GiveOneVerdictInCompareAndInAKernelTest) {
  for (const Tolerance tolerance : {Tolerance{},
                                    {.ulps = 1},
                                    {.ulps = 4},
                                    {.absolute = 0.1},
                                    {.relative = 0.3},
                                    {.absolute = 1e-7, .relative = 1e-7, .ulps = 2}}) {
    for (const double reference : {0.0, 1.0, 10.0, -0.1, 1.5 + 0x1p-25, 1 - 0x1p-26, -2 - 0x1p-24,
                                   1e-45, double{FLT_MAX}, 1e60}) {
      expect_one_verdict<float>(reference, tolerance);
      expect_one_verdict<float>(static_cast<float>(reference), tolerance);
      expect_one_verdict<double>(reference, tolerance);
    }
    for (const int reference : {0, 10, -100, INT32_MAX})
      expect_one_verdict<int>(reference, tolerance);
  }
}

}  // namespace
}  // namespace clproof::kernels
