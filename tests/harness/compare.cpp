#include <clproof/clproof.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace clproof {
namespace {

TEST(Compare, FindsOneBadElementInAMillionEvenTheFirst) {
  const std::vector<float> expected(1'000'000, 1);
  for (const std::size_t index : {0, 999'999}) {
    std::vector<float> actual = expected;
    actual[index] = 1.001F;
    const Comparison result = compare(expected, actual, {.relative = 1e-6});
    EXPECT_EQ(result.failures, 1);
    EXPECT_EQ(result.worst.index, index);
    EXPECT_THAT(result.summary(), testing::StartsWith("Failed"));
  }
}

TEST(Compare, EachToleranceHasItsEdge) {
  const auto passes = [](double expected, double actual, const Tolerance& tolerance) {
    return compare(std::vector{expected}, std::vector{actual}, tolerance).passed();
  };
  EXPECT_TRUE(passes(8, 8.5, {.absolute = 0.5}));
  EXPECT_FALSE(passes(8, 8.51, {.absolute = 0.5}));
  EXPECT_TRUE(passes(8, 9, {.relative = 0.125}));
  EXPECT_FALSE(passes(0, 1e-300, {.relative = 0.125}));
  EXPECT_TRUE(passes(1, 1 + 0x1p-51, {.ulps = 2}));
  EXPECT_FALSE(passes(1, 1 + 0x1p-51, {.ulps = 1}));
  EXPECT_TRUE(passes(0.0, -0.0, {}));
  EXPECT_FALSE(passes(1, NAN, {.absolute = 1e300}));
  EXPECT_FALSE(passes(INFINITY, 1e308, {.ulps = UINT64_MAX}));
  EXPECT_THROW(compare(std::vector{1.0}, std::vector{1.0, 2.0}), InputError);
}

TEST(Compare, WhatCannotFailDoesNotPass) {
  const std::vector<float> none;
  EXPECT_FALSE(compare(none, none).passed());
  const std::vector<float> nans(3, NAN);
  EXPECT_FALSE(compare(nans, nans).passed());
  EXPECT_EQ(compare(nans, nans).summary(), "Failed: every expected value is a NaN");
  const std::vector<float> some{NAN, 1, NAN};
  EXPECT_TRUE(compare(some, some).passed());
  EXPECT_EQ(compare(nans, some).failures, 1);
  EXPECT_THROW(compare(some, some, {.absolute = INFINITY}), InputError);
  EXPECT_THROW(compare(some, some, {.relative = INFINITY}), InputError);
}

TEST(Compare, TheNearestFloatPassesAndItsTrueErrorIsGiven) {
  const Comparison result =
      compare(std::vector{1 + 0x1p-30, 1e-60, 1e60}, std::vector{1.0F, 0.0F, INFINITY});
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.worst.absolute_error, 0x1p-30);
  EXPECT_EQ(result.worst.ulps, 0);
  EXPECT_EQ(result.largest_errors.relative, 0);
}

TEST(Compare, UlpsCountFromTheExactValue) {
  const std::vector exact{1.5 + 0x1p-25};
  EXPECT_EQ(compare(exact, std::vector{1.5F + 0x1p-23F}).worst.ulps, 1);
  EXPECT_EQ(compare(exact, std::vector{1.5F - 0x1p-23F}).worst.ulps, 2);
}

TEST(Compare, EachOfTheLargestErrorsPassesEveryElement) {
  const std::vector expected{10, 100};
  const std::vector actual{13, 101};
  const Tolerance largest = compare(expected, actual).largest_errors;
  for (const Tolerance& one :
       {Tolerance{.absolute = largest.absolute}, Tolerance{.relative = largest.relative},
        Tolerance{.ulps = largest.ulps}})
    EXPECT_TRUE(compare(expected, actual, one).passed());
}

TEST(Fill, IsSeededInRangeAndResumable) {
  const auto values = random_values(1000, -3, 3, 7);
  EXPECT_EQ(*std::min_element(values.begin(), values.end()), -3);
  EXPECT_EQ(*std::max_element(values.begin(), values.end()), 3);
  EXPECT_NE(values, random_values(1000, -3, 3, 8));
  std::vector<int> rest(400);
  fill_random<int>(rest, -3, 3, 7, 600);
  EXPECT_TRUE(std::equal(rest.begin(), rest.end(), values.begin() + 600));
}

TEST(Table, AlignsColumnsAndKeepsTextInert) {
  Table table({"a", "b"});
  table.add_row({"long", "\x1b[2J"});
  EXPECT_EQ(table.text(), "a     b\nlong  \\x1b[2J\n");
  EXPECT_THROW(table.add_row({"one"}), InputError);
}

}  // namespace
}  // namespace clproof
