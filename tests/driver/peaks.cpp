#include "core/base/patterns.hpp"
#include "driver/catalogue.hpp"

#include <gtest/gtest.h>

namespace clproof::driver {
namespace {

TEST(MemoryRead, CanRunAgainAfterItIsVerified) {
  BenchmarkContext bench{.context = Context(), .scale = 1e-3};
  const Benchmark read = item_named(memory_benchmarks(), "memory/read");
  const Trial trial = read.prepare(bench);
  for (int round = 0; round < 2; ++round) {
    trial.run();
    EXPECT_TRUE(trial.verify().passed()) << round;
  }
}

}  // namespace
}  // namespace clproof::driver
