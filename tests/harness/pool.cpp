#include "harness/workers/pool.hpp"

#include <clproof/error.hpp>

#include <gtest/gtest.h>

#include <set>

namespace clproof {
namespace {

void wait_for_stop(const std::stop_token& stop) {
  while (!stop.stop_requested()) std::this_thread::yield();
}

TEST(WorkerPool, KeepsEachThreadBetweenRunsAndDeliversOnTheCallers) {
  WorkerPool pool;
  std::set<std::thread::id> workers;
  std::set<std::thread::id> receivers;
  for (int run = 0; run < 20; ++run) {
    pool.add(
        [&](const std::stop_token& /*stop*/) {
          workers.insert(std::this_thread::get_id());
          pool.deliver([&] { receivers.insert(std::this_thread::get_id()); });
        },
        1);
    pool.run(3, {});
  }
  EXPECT_EQ(workers.size(), 1);
  EXPECT_EQ(receivers, std::set{std::this_thread::get_id()});
}

TEST(WorkerPool, TheFirstExceptionStopsTheRestAndThePoolCanRunAgain) {
  WorkerPool pool;
  pool.add(wait_for_stop);
  pool.add([](const std::stop_token& /*stop*/) { throw InputError("first"); });
  EXPECT_THROW(pool.run(2, {}), InputError);
  bool was_stopped = true;
  pool.add([&](const std::stop_token& stop) { was_stopped = stop.stop_requested(); });
  pool.run(2, {});
  EXPECT_FALSE(was_stopped);
}

TEST(WorkerPool, AStopStillDeliversWhatWasFinished) {
  WorkerPool pool;
  std::stop_source source;
  bool delivered = false;
  pool.add([&](const std::stop_token& stop) {
    source.request_stop();
    wait_for_stop(stop);
    pool.deliver([&] { delivered = true; });
  });
  EXPECT_THROW(pool.run(1, source.get_token()), Cancelled);
  EXPECT_TRUE(delivered);
}

}  // namespace
}  // namespace clproof
