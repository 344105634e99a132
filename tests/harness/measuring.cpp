#include "harness/bench/benchmark.hpp"
#include "harness/measure/passes.hpp"
#include "harness/measure/sampling.hpp"

#include <gtest/gtest.h>

namespace clproof {
namespace {

TEST(Sampling, GivesTheMedianAndInterquartileSpread) {
  const Samples samples = summarise_samples({9, 10, 1000, 11, 8});
  EXPECT_EQ(samples.median, 10);
  EXPECT_DOUBLE_EQ(samples.spread, 0.2);
}

TEST(Sampling, GoesOnWhileTheTimesDrift) {
  EXPECT_EQ(sample_until_settled([] { return 1.0; }, 1000).count, 10);
  int calls = 0;
  const Samples drifting =
      sample_until_settled([&] { return ++calls < 20 ? 40.0 - calls : 1; }, 1000);
  EXPECT_EQ(drifting.median, 1);
}

TEST(Sampling, CallsAChangeWithinTheNoiseUnclear) {
  EXPECT_EQ(change_of(100, 0.01, 110, 0.01), Change::faster);
  EXPECT_EQ(change_of(110, 0.01, 100, 0.01), Change::slower);
  EXPECT_EQ(change_of(100, 0.01, 110, 0.2), Change::unclear);
}

TEST(Passes, WarmUpOnlyIfThereAreSeveral) {
  for (const auto& [passes, runs] : {std::pair(1, 1), std::pair(3, 4)}) {
    int calls = 0;
    const PassTime time =
        time_passes(passes, [&] { return DeviceTime{.kernel = ++calls == 1 ? 9.0 : 2.0}; });
    EXPECT_EQ(calls, runs);
    EXPECT_EQ(time.device.kernel, passes == 1 ? 9 : 2);
  }
}

TEST(CeilingShares, AreOfTheCeilingThatBinds) {
  std::vector<Measurement> all{{.name = "memory/read", .rate = 100},
                               {.name = "memory/copy", .rate = 80},
                               {.name = "fma", .rate = 1000},
                               {.name = "copying", .cost = {1, 1, 1, "fma"}, .rate = 20},
                               {.name = "computing", .cost = {1, 1, 100, "fma"}, .rate = 9}};
  find_shares(all);
  EXPECT_EQ(all[0].ceiling, "");
  EXPECT_EQ(all[3].ceiling, "memory");
  EXPECT_DOUBLE_EQ(all[3].share, 0.5);
  EXPECT_EQ(all[4].ceiling, "fma");
  EXPECT_DOUBLE_EQ(all[4].share, 0.9);
}

}  // namespace
}  // namespace clproof
