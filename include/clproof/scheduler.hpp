#pragma once

#include <clproof/api.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>

namespace clproof {

/// How a caller watches and stops a long job.
struct Control {
  /// Once a stop is requested, the job throws Cancelled.
  std::stop_token stop{};
  /// This is called on the caller's thread as work is delivered.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
};

struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// The last step for a computed chunk, which runs in order on the caller's thread. It may be empty.
using Delivery = std::function<void()>;

/// A worker computes one chunk at a time. Two on one device overlap transfers with computing.
struct Worker {
  /// Chunks start at `smallest` items, grow towards `largest` while they finish quickly, and shrink
  /// at the end. All but the last are multiples of `smallest`.
  std::uint64_t smallest = 1;
  std::uint64_t largest = 1;
  std::function<Delivery(Chunk, const std::stop_token&)> compute{};
  /// Whether it may be left idle once it proves so slow that it would hold up the rest.
  bool optional = false;
};

/// Hands items 0 to `total` - 1 to the workers as each becomes free, and delivers them in order.
/// Undelivered work never exceeds twice the sum of the workers' `largest`. The first exception
/// stops the rest and is rethrown.
CLPROOF_API void run_chunks(std::uint64_t total, std::span<const Worker> workers,
                            const Control& control = {});

}  // namespace clproof
