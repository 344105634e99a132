#include "core/runtime/event_clock.hpp"

#include <gtest/gtest.h>

namespace clproof {
namespace {

TEST(EventClock, IsBelievedOnlyIfTheHostsClockAgrees) {
  const HostTimes host{.elapsed = 0.012, .waited = 0.011};
  EXPECT_EQ(plausible_seconds(DriverTimes{0, 1'000'000, 11'000'000}, host), 0.01);
  // A short command that spent most of the wait in the queue.
  EXPECT_EQ(plausible_seconds(DriverTimes{0, 10'000'000, 11'000'000}, host), 0.001);

  EXPECT_FALSE(plausible_seconds(std::nullopt, host)) << "absent";
  EXPECT_FALSE(plausible_seconds(DriverTimes{0, 2, 3}, {.elapsed = 1e-4})) << "fixed";
  EXPECT_FALSE(plausible_seconds(DriverTimes{0, 1'000, 11'000}, host)) << "slow";
  EXPECT_FALSE(plausible_seconds(DriverTimes{0, 1'000'000'000, 11'000'000'000}, host)) << "fast";
  EXPECT_FALSE(plausible_seconds(DriverTimes{0, 11'000'000, 1'000'000}, host)) << "backwards";
}

}  // namespace
}  // namespace clproof
