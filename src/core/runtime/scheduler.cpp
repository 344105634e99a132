#include <clproof/scheduler.hpp>

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/pacing.hpp"
#include "core/runtime/pipeline.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

namespace clproof {

void run_chunks(std::uint64_t total, std::span<const Worker> workers, const Control& control) {
  if (workers.empty()) throw InputError("run_chunks needs at least one worker");
  std::uint64_t window = 0;
  for (const Worker& worker : workers) {
    if (worker.smallest == 0 || worker.smallest > worker.largest) {
      throw InputError("a worker's smallest chunk must be from 1 to its largest");
    }
    window += std::min(worker.largest, total);
  }
  if (control.stop.stop_requested()) throw Cancelled();
  if (total == 0) return;

  std::mutex mutex;
  Pacing pacing(workers, window);
  const auto compute = [&](std::size_t worker, Chunk chunk, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    Delivery delivery = workers[worker].compute(chunk, stop);
    const std::scoped_lock lock(mutex);
    pacing.record(worker, chunk.count, stopwatch.seconds());
    return Delivery([&control, total, chunk, delivery = std::move(delivery)] {
      if (delivery) delivery();
      if (control.progress) control.progress(chunk.first + chunk.count, total);
    });
  };

  // Starting threads would take longer than a small job does.
  if (total <= workers.front().smallest) return compute(0, {0, total}, control.stop)();

  std::uint64_t next = 0;
  const auto claim = [&](std::size_t worker) -> std::optional<Task> {
    const std::scoped_lock lock(mutex);
    const Chunk chunk{next, pacing.next_size(worker, total - next)};
    if (chunk.count == 0) {
      pacing.record(worker, 0, 0);  // The other workers must not count on this one.
      return std::nullopt;
    }
    next += chunk.count;
    return Task{chunk.count, [&compute, worker, chunk](const std::stop_token& stop) {
                  return compute(worker, chunk, stop);
                }};
  };
  run_pipeline(workers.size(), window, claim, control.stop);
}

}  // namespace clproof
