#include "checks/half/conversion.hpp"
#include "checks/half/launch.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace clproof::half {
namespace {

TEST(HalfReference, WidensToKnownValues) {
  EXPECT_EQ(widen(0x3c00), 1);
  EXPECT_EQ(widen(0xfbff), -65504);
  EXPECT_EQ(widen(0x0001), 0x1p-24);
  EXPECT_EQ(widen(0x3555), 0.333251953125);
  EXPECT_TRUE(std::signbit(widen(0x8000)));
  EXPECT_EQ(widen(0x7c00), INFINITY);
  EXPECT_TRUE(std::isnan(widen(0x7c01)));
}

TEST(HalfReference, RoundsAroundEveryMidpoint) {
  for (std::uint16_t low = 0; low < 0x7c00; ++low) {
    const int high = low + 1;
    const double middle =
        (widen(low) + std::min(widen(static_cast<std::uint16_t>(high)), 65536.0)) / 2;
    ASSERT_EQ(narrow(widen(low), Rounding::upward), low);
    ASSERT_EQ(narrow(middle, Rounding::nearest_even), low % 2 == 0 ? low : high);
    ASSERT_EQ(narrow(std::nextafter(middle, 0), Rounding::nearest_even), low);
    ASSERT_EQ(narrow(std::nextafter(middle, 1e9), Rounding::nearest_even), high);
    ASSERT_EQ(narrow(-middle, Rounding::toward_zero), 0x8000 + low);
    ASSERT_EQ(narrow(middle, Rounding::upward), high);
    ASSERT_EQ(narrow(-middle, Rounding::upward), 0x8000 + low);
    ASSERT_EQ(narrow(-middle, Rounding::downward), 0x8000 + high);
  }
  EXPECT_EQ(narrow(1e300, Rounding::toward_zero), 0x7bff);
}

TEST(HalfLoads, BringEveryPatternToEveryLaneAtAnOffsetAndCannotPassUnwritten) {
  const Device device = default_device();
  DeviceInfo small = device.info();
  small.max_constant_buffer_bytes = 1U << 16U;
  const Allowances allowances(device);
  Streams streams;
  for (const Case& test : all_cases()) {
    if (test.store || test.shape != Shape::plain || test.space != Space::constant) continue;
    EXPECT_NE(test.function(), "vloada_half");
    std::vector<std::vector<bool>> seen(test.width, std::vector<bool>(1U << 16U));
    for (const Launch& launch : Launch::all(test, streams.of(test, allowances), small)) {
      std::vector<std::byte> input;
      std::vector<std::byte> expected;
      std::vector<std::byte> prefill;
      launch.fill(input, expected, prefill);
      ASSERT_LE(input.size(), small.max_constant_buffer_bytes);
      ASSERT_EQ(launch.shift == 0, test.aligned);
      ASSERT_GT(launch.input_index(0), launch.shift);
      ASSERT_FALSE(std::isnan(value_of(bits_at(prefill, 0, Element::float32), Element::float32)));
      ASSERT_TRUE(launch.first_wrong(expected, prefill, allowances));
      for (std::size_t item = 0; item < launch.items; ++item) {
        for (std::size_t lane = 0; lane < test.width; ++lane) {
          seen[lane][bits_at(input, launch.input_index(item) + lane, Element::half)] = true;
        }
      }
    }
    for (const auto& lane : seen)
      EXPECT_EQ(std::count(lane.begin(), lane.end(), true), 1 << 16) << test.name();
  }
}

}  // namespace
}  // namespace clproof::half
