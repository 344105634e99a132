#pragma once

#include <clproof/scheduler.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clproof {

/// Chooses the size of each worker's next chunk from how fast all have been.
class Pacing {
 public:
  /// `window` is how many items may be undelivered.
  Pacing(std::span<const Worker> workers, std::uint64_t window)
      : workers_(workers), window_(window), paces_(workers.size()) {}

  void record(std::size_t worker, std::uint64_t items, double seconds) {
    paces_[worker] = {items, static_cast<double>(items) / std::max(seconds, 1e-9)};
  }

  /// Returns 0 if an optional worker is so slow that the others would have to wait for it.
  std::uint64_t next_size(std::size_t worker, std::uint64_t remaining) const {
    const Worker& limits = workers_[worker];
    const Pace& own = paces_[worker];
    if (own.items == 0) return std::min(limits.smallest, remaining);

    double fastest = 0;
    double total_rate = 0;
    for (const Pace& pace : paces_) {
      fastest = std::max(fastest, pace.rate);
      total_rate += pace.rate;
    }
    // Chunks shrink at the end, so that workers finish together and the last transfer is short.
    const double share = static_cast<double>(remaining) * (own.rate / total_rate);
    double size = std::min({own.rate * chunk_seconds, max_growth * static_cast<double>(own.items),
                            static_cast<double>(limits.largest),
                            share + static_cast<double>(limits.smallest - 1)});
    if (limits.optional && own.rate * straggler_ratio < fastest) {
      // It must be done well before the others fill the window or run out of work.
      const double max_items =
          static_cast<double>(std::min(window_, remaining)) * own.rate / total_rate / 4;
      if (max_items < static_cast<double>(limits.smallest)) return 0;
      size = std::min(size, max_items);
    }
    const std::uint64_t units = static_cast<std::uint64_t>(size) / limits.smallest;
    return std::min(std::max<std::uint64_t>(units, 1) * limits.smallest, remaining);
  }

 private:
  // A chunk is long enough to hide a launch, and short enough for progress and cancelling.
  static constexpr double chunk_seconds = 0.05;
  static constexpr double max_growth = 8;
  // A worker this many times slower than another is a straggler.
  static constexpr double straggler_ratio = 4;

  struct Pace {
    std::uint64_t items = 0;
    double rate = 0;
  };

  std::span<const Worker> workers_;
  std::uint64_t window_;
  std::vector<Pace> paces_;
};

}  // namespace clproof
