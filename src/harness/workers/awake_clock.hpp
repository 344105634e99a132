#pragma once

#include <clproof/timing.hpp>

#include <algorithm>

namespace clproof {

/// The time for which this process has not been suspended. It must be read often: a long gap
/// between readings is taken for a suspension, which is no hang.
class AwakeClock {
 public:
  double seconds() {
    constexpr double max_gap = 1;
    total_ += std::min(gap_.seconds(), max_gap);
    gap_.reset();
    return total_;
  }
  void reset() { *this = {}; }

 private:
  Stopwatch gap_;
  double total_ = 0;
};

}  // namespace clproof
