#include <clproof/scheduler.hpp>

#include <clproof/error.hpp>
#include "runtime/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace clproof {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough to hide a launch, short enough that a slow device does not hold up a fast one.
constexpr std::chrono::duration<double> chunk_time{0.05};

std::uint64_t next_size(const Worker& worker, std::uint64_t size, Clock::duration took) {
  const double growth = std::min(8.0, chunk_time / std::max(took, Clock::duration(1)));
  const double wanted =
      std::min(static_cast<double>(size) * growth, static_cast<double>(worker.largest));
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(wanted) / worker.smallest, 1) *
         worker.smallest;
}

}  // namespace

void run_chunks(std::uint64_t total, std::span<const Worker> workers, const Control& control) {
  if (workers.empty()) throw InputError("run_chunks needs at least one worker");
  std::vector<std::uint64_t> sizes;
  std::uint64_t window = 0;
  for (const Worker& worker : workers) {
    if (worker.smallest == 0 || worker.smallest > worker.largest) {
      throw InputError("a worker's smallest chunk must be from 1 to its largest");
    }
    sizes.push_back(worker.smallest);
    window += std::min(worker.largest, total);
  }
  if (control.stop.stop_requested()) throw Cancelled();
  if (total == 0) return;

  const auto compute = [&](std::size_t worker, Chunk chunk, const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    Delivery delivery = workers[worker].compute(chunk, stop);
    sizes[worker] = next_size(workers[worker], chunk.count, Clock::now() - start);
    return Delivery([&control, total, chunk, delivery = std::move(delivery)] {
      if (delivery) delivery();
      if (control.progress) control.progress(chunk.first + chunk.count, total);
    });
  };
  // Starting threads would take longer than a small job does.
  if (total <= sizes.front()) return compute(0, {0, total}, control.stop)();

  std::uint64_t next = 0;
  const auto claim = [&](std::size_t worker) -> std::optional<Task> {
    if (next == total) return std::nullopt;
    const Chunk chunk{next, std::min(sizes[worker], total - next)};
    next += chunk.count;
    return Task{chunk.count, [&compute, worker, chunk](const std::stop_token& stop) {
                  return compute(worker, chunk, stop);
                }};
  };
  run_pipeline(workers.size(), window, claim, control.stop);
}

}  // namespace clproof
