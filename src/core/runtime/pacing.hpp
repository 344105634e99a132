#pragma once

#include <clproof/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clproof {

/// Chooses the size of each worker's next chunk from how fast all have been.
class Pacing {
 public:
  /// `window` is how many items may be undelivered.
  Pacing(std::span<const Worker> workers, std::uint64_t window);

  void record(std::size_t worker, std::uint64_t items, double seconds);

  /// Returns 0 if an optional worker is so slow that the others would have to wait for it.
  std::uint64_t next_size(std::size_t worker, std::uint64_t remaining) const;

 private:
  struct Pace {
    std::uint64_t items = 0;
    double rate = 0;
  };

  std::span<const Worker> workers_;
  std::uint64_t window_;
  std::vector<Pace> paces_;
};

}  // namespace clproof
