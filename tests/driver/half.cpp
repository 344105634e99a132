#include "harness/plan/half.hpp"
#include "driver/suites/half/cases.hpp"
#include "sanitized.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace clproof::driver::half {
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

TEST(HalfLoads, BringEveryPatternToEveryLaneAtAnOffset) {
  const Device device = default_device();
  DeviceInfo small = device.info();
  small.max_constant_buffer_bytes = 1U << 16U;
  Streams streams(device, 1);
  std::size_t loads = 0;
  for (const Case& test : all_cases()) {
    if (test.store || test.shape != KernelShape::plain || test.space != Space::in_constant)
      continue;
    ++loads;
    if (sanitized && test.width > 3) continue;
    std::vector<std::vector<bool>> seen(test.width, std::vector<bool>(1U << 16U));
    for (const TestPlan& plan : plans_of(test, Probe({&test, 1}, small), streams.of(test), small)) {
      const PlanBuffer& input = plan.buffers.at(0);
      ASSERT_LE(input.size() * 2, small.max_constant_buffer_bytes);
      ASSERT_EQ(input.layout.offset == test.pitch(), test.aligned);
      ASSERT_GE(input.layout.offset, test.pitch());
      for (std::size_t index = 0; index < input.count; ++index)
        seen[index % test.width][input.initial.bits(index)] = true;
    }
    for (const auto& lane : seen)
      EXPECT_EQ(std::count(lane.begin(), lane.end(), true), 1 << 16) << test.name();
  }
  EXPECT_EQ(loads, 11);
}

}  // namespace
}  // namespace clproof::driver::half
