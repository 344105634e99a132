#include <clproof/clproof.hpp>
#include "core/runtime/background_pipeline.hpp"
#include "core/runtime/pacing.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

namespace clproof {
namespace {

TEST(Scheduler, DeliversEveryItemOnceInOrderWithinItsWindow) {
  for (const std::uint64_t total : {0, 1, 257, 10'007}) {
    std::atomic<std::uint64_t> delivered = 0;
    const auto caller = std::this_thread::get_id();
    const auto compute = [&](Chunk chunk, const std::stop_token& /*stop*/) -> Delivery {
      EXPECT_LE(chunk.first + chunk.count - delivered, 2 * (9 + 64 + 1));
      return [&, chunk] {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        EXPECT_EQ(delivered.fetch_add(chunk.count), chunk.first);
      };
    };
    std::uint64_t reported = 0;
    run_chunks(total,
               std::vector<Worker>{{3, 9, compute}, {4, 64, compute, true}, {1, 1, compute, true}},
               {.progress = [&](std::uint64_t done, std::uint64_t /*total*/) { reported = done; }});
    EXPECT_EQ(delivered, total);
    EXPECT_EQ(reported, total);
  }
}

TEST(Scheduler, UsesThreeWorkersAtOnce) {
  std::latch all_started(3);
  std::atomic<int> finished = 0;
  const Worker worker{1, 1, [&](Chunk /*chunk*/, const std::stop_token& /*stop*/) {
                        all_started.arrive_and_wait();
                        ++finished;
                        return Delivery();
                      }};
  run_chunks(3, std::vector(3, worker));
  EXPECT_EQ(finished, 3);
}

TEST(Scheduler, StopsAtAFailureOrARequest) {
  std::stop_source source;
  std::atomic<int> computed = 0;
  const auto worker_that = [&](const std::function<void()>& at_ten) {
    return std::vector(
        2, Worker{1, 1, [&computed, at_ten](Chunk chunk, const std::stop_token& /*stop*/) {
                    ++computed;
                    if (chunk.first == 10) at_ten();
                    return Delivery();
                  }});
  };
  EXPECT_THROW(run_chunks(1000, worker_that([] { throw OutputError("full"); })), OutputError);
  EXPECT_THROW(run_chunks(1000, worker_that([&] { source.request_stop(); }), {source.get_token()}),
               Cancelled);
  EXPECT_LT(computed, 40);
  EXPECT_THROW(run_chunks(1, {}), InputError);
}

TEST(Pacing, KeepsASlowOptionalWorkerOutOfTheWay) {
  const std::vector<Worker> workers{
      {1000, 100'000, {}}, {10, 100'000, {}, true}, {10, 100'000, {}}};
  Pacing pacing(workers, 100'000);
  pacing.record(0, 100'000, 0.001);
  for (const std::size_t slow : {1, 2}) pacing.record(slow, 1000, 0.001);
  EXPECT_EQ(pacing.next_size(0, 1'000'000), 100'000);
  EXPECT_EQ(pacing.next_size(1, 1'000'000), 240);
  EXPECT_EQ(pacing.next_size(1, 2000), 0);
  EXPECT_EQ(pacing.next_size(2, 2000), 20);
}

TEST(Pacing, SharesTheLastItemsByRate) {
  const std::vector<Worker> workers(2, {10, 100'000, {}});
  Pacing pacing(workers, 200'000);
  pacing.record(0, 30'000, 0.001);
  EXPECT_EQ(pacing.next_size(0, 4005), 4005);
  pacing.record(1, 10'000, 0.001);
  EXPECT_EQ(pacing.next_size(0, 4000), 3000);
  EXPECT_EQ(pacing.next_size(1, 4000), 1000);
  EXPECT_EQ(pacing.next_size(1, 7), 7);
}

TEST(BackgroundPipeline, DeliversInOrderWithinItsWindow) {
  std::atomic<std::size_t> delivered = 0;
  BackgroundPipeline pipeline;
  for (std::size_t task = 0; task < 2000; ++task) {
    pipeline.add([&, task] { return [&, task] { EXPECT_EQ(delivered++, task); }; });
    ASSERT_LE(task + 1 - delivered, 4 * host_threads());
  }
  pipeline.finish();
  EXPECT_EQ(delivered, 2000);
}

TEST(BackgroundPipeline, AFailureEndsTheAddingOrTheFinish) {
  for (const int more : {0, 1'000'000}) {
    BackgroundPipeline pipeline;
    pipeline.add_delivery([] { throw OutputError("full"); });
    const auto go_on = [&] {
      for (int task = 0; task < more; ++task) pipeline.add_delivery([] { ADD_FAILURE(); });
      if (more == 0) pipeline.finish();
    };
    EXPECT_THROW(go_on(), OutputError);
  }
}

}  // namespace
}  // namespace clproof
