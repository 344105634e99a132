#include "driver/builtins/inputs.hpp"
#include "driver/builtins/tables/math_rows.hpp"

#include <gmock/gmock.h>

#include <cfenv>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace clproof::driver::builtins {
namespace {

constexpr ScalarType single = ScalarType::float32;

Value float_value(Real value) { return rounded_to(value, single); }

Allowed allowed(std::string_view function, Real x, Real y = 0, const Rules& rules = {},
                std::size_t result = 0) {
  const Form form = math_form(math_row(function), single, function);
  Operands operands{float_value(x), float_value(y)};
  if (form.operands.size() > 1)
    operands[1] = {bits_of(y, form.operands[1].type), form.operands[1].type};
  const auto all = allowed_for(form, operands, rules);
  return all ? all->at(result) : throw std::logic_error("outside the domain");
}

Value moved(Bits bits, int steps) {
  return {from_ordinal(Value{bits, single}.ordinal() + steps, single), single};
}

TEST(BuiltinNumbers, RoundAsTheHostDoesInEveryMode) {
  const std::array<std::pair<Rounding, int>, 4> modes{{{Rounding::nearest_even, FE_TONEAREST},
                                                       {Rounding::toward_zero, FE_TOWARDZERO},
                                                       {Rounding::upward, FE_UPWARD},
                                                       {Rounding::downward, FE_DOWNWARD}}};
  Random random(1, "rounding");
  for (int round = 0; round < 20'000; ++round) {
    // Short mantissas make ties and exact values common.
    const int exponent = round % 2 == 0 ? random.between(-220, 130) : random.between(-1140, 1030);
    const volatile Real value =
        random.sign() * std::ldexp(Real(random.of_length(random.between(1, 64))), exponent);
    for (const auto& [rounding, mode] : modes) {
      std::fesetround(mode);
      const volatile auto narrow = static_cast<float>(value);
      const volatile auto wide = static_cast<double>(value);
      std::fesetround(FE_TONEAREST);
      ASSERT_EQ(round_to(value, single, rounding), std::bit_cast<std::uint32_t>(+narrow));
      ASSERT_EQ(round_to(value, ScalarType::float64, rounding), std::bit_cast<Bits>(+wide));
    }
  }
}

TEST(BuiltinNumbers, AnUlpAtAPowerOfTwoIsTheSmallerGap) {
  EXPECT_EQ(ulp_at(1, single), 0x1p-24L);
  EXPECT_EQ(ulp_at(1.5, single), 0x1p-23L);
  EXPECT_EQ(ulp_at(0x1p-140, single), 0x1p-149L);
  EXPECT_EQ(ulp_at(1000, ScalarType::half), 0.5L);
}

// Of all floats and of all doubles, these are known to be the nearest to a multiple of pi/2.
TEST(BuiltinInputs, HaveTheHardestAngles) {
  EXPECT_THAT(hard_angles(single), testing::Contains(std::ldexp(16367173.0L, 72)));
  EXPECT_THAT(hard_angles(ScalarType::float64),
              testing::Contains(std::ldexp(6381956970095103.0L, 797)));
}

// The C library is a second opinion on MPFR, and sweeps rely on its being this near.
TEST(MathReferences, AgreeWithTheirEstimates) {
  Random random(2, "estimates");
  std::vector<Real> inputs = hard_angles(single);
  while (inputs.size() < 700)
    inputs.push_back(float_value(random.sign() * random.scaled(-8, 8)).real());
  while (inputs.size() < 1000) inputs.push_back(Value{random.bits(single), single}.real());
  int estimates = 0;
  for (const MathRow& row : math_rows()) {
    for (std::size_t result = 0; result < 2 && row.estimates.at(result) != nullptr; ++result) {
      ++estimates;
      for (const Real x : inputs) {
        const Real exact = row.reference({float_value(x)}, {})[result].exact;
        const double estimate = row.estimates.at(result)(static_cast<double>(x));
        if (std::abs(exact) < FLT_MAX) {
          ASSERT_LT(std::abs(estimate - exact), 1e-4 * ulp_at(exact, single))
              << row.name << ' ' << x;
        } else if (!std::isinf(exact)) {
          ASSERT_FALSE(std::abs(estimate) < FLT_MAX) << row.name << ' ' << x;
        }
      }
    }
  }
  EXPECT_GT(estimates, 20);
}

TEST(MathReferences, GiveTheSpecificationsEdgeCasesAndNothingElse) {
  struct Edge {
    std::string_view function;
    Real x;
    Real y;
    Real result;
  };
  constexpr Real nan = not_a_number;
  // clang-format off
  const std::vector<Edge> edges{
      {"acospi", 1, 0, 0}, {"asinpi", 2, 0, nan}, {"atanpi", -infinity, 0, -0.5},
      {"atan2pi", -0.0L, -0.0L, -1}, {"atan2pi", -0.0L, 0, -0.0L}, {"atan2pi", infinity, -infinity, 0.75},
      {"ceil", -0.5, 0, -0.0L}, {"cospi", -0.0L, 0, 1}, {"cospi", -1.5, 0, 0},
      {"exp10", -infinity, 0, 0}, {"fdim", 1, nan, nan}, {"fmod", 0, nan, nan},
      {"fract", -0.0L, 0, -0.0L}, {"fract", -infinity, 0, -0.0L}, {"fract", -1e-30L, 0, 0x1.fffffep-1},
      {"hypot", nan, infinity, infinity}, {"modf", -infinity, 0, -0.0L}, {"nextafter", -0.0L, 1, 0x1p-149},
      {"pow", -0.0L, -infinity, infinity}, {"pow", -1, infinity, 1}, {"pow", 1, nan, 1},
      {"pown", nan, 0, 1}, {"pown", -0.0L, -3, -infinity}, {"pown", -0.0L, 2, 0},
      {"powr", -1, 2, nan}, {"powr", 0, 0, nan}, {"powr", 1, infinity, nan}, {"powr", -0.0L, -1, infinity},
      {"remquo", infinity, 1, nan}, {"rint", -0.5, 0, -0.0L}, {"round", 2.5, 0, 3},
      {"rootn", -0.0L, -3, -infinity}, {"rootn", -0.0L, 2, 0}, {"rootn", -8, 2, nan}, {"rootn", 2, 0, nan},
      {"sinpi", 3, 0, 0}, {"sinpi", -3, 0, -0.0L}, {"tanh", infinity, 0, 1},
      {"tanpi", -2, 0, -0.0L}, {"tanpi", 1, 0, -0.0L}, {"tanpi", -1, 0, 0},
      {"tanpi", 0.5, 0, infinity}, {"tanpi", 1.5, 0, -infinity}, {"tgamma", -0.0L, 0, -infinity}};
  // clang-format on
  for (const auto& [function, x, y, result] : edges) {
    SCOPED_TRACE(testing::Message() << function << ' ' << x << ' ' << y);
    const Allowed own = allowed(function, x, y);
    const Value value{own.value, single};
    if (std::isnan(result)) {
      EXPECT_TRUE(value.is_nan());
      continue;
    }
    EXPECT_EQ(own.value, float_value(result).bits);
    EXPECT_EQ(own.signed_zero, result == 0);
    EXPECT_FALSE(own.contains(moved(own.value, result > 0 ? -1 : 1)));
  }
  EXPECT_EQ(allowed("lgamma_r", -2, 0, {}, 1).value, 0U);
  const Value sign{allowed("lgamma_r", -0.5, 0, {}, 1).value, ScalarType::int32};
  EXPECT_EQ(sign.ordinal(), -1);
  EXPECT_TRUE(allowed("erfc", 0).contains(moved(float_value(1).bits, -16)));
}

TEST(MathBounds, EndWhereTheSpecificationSays) {
  // The nearest float to e is 0.35 ULP under it.
  const Allowed full = allowed("exp", 1);
  EXPECT_EQ(full.value, float_value(std::numbers::e_v<Real>).bits);
  for (int steps = -5; steps <= 5; ++steps) {
    const Value value = moved(full.value, steps);
    EXPECT_EQ(full.contains(value), -2 <= steps && steps <= 3) << steps;
    EXPECT_EQ(allowed("exp", 1, 0, {.embedded = true}).contains(value), -3 <= steps && steps <= 4);
  }
}

TEST(MathBounds, LetOnlyAFlushingDeviceFlush) {
  const Rules flushing{.single = {.flush_subnormals = true}};
  const Value zero = float_value(0);
  EXPECT_FALSE(allowed("exp2", -130).contains(zero));
  EXPECT_TRUE(allowed("exp2", -130, 0, flushing).contains(zero));
  EXPECT_FALSE(allowed("exp2", -125, 0, flushing).contains(zero));
  EXPECT_FALSE(allowed("log2", 0x1p-130).contains(float_value(-infinity)));
  EXPECT_TRUE(allowed("log2", 0x1p-130, 0, flushing).contains(float_value(-infinity)));
  EXPECT_TRUE(allowed("log2", 0x1p-130, 0, flushing).contains(float_value(-130)));
  EXPECT_FALSE(allowed("log2", 0x1p-130, 0, flushing).contains(float_value(-126)));
}

}  // namespace
}  // namespace clproof::driver::builtins
