#pragma once

#include <clproof/api.hpp>

#include <chrono>
#include <cstddef>
#include <functional>

namespace clproof {

/// Wall-clock time. It runs from construction, and adds up over stops and starts.
class Stopwatch {
 public:
  void start() {
    if (!running_) started_ = Clock::now();
    running_ = true;
  }

  void stop() {
    if (running_) accumulated_ += Clock::now() - started_;
    running_ = false;
  }

  /// Restarts from zero.
  void reset() { *this = {}; }
  double seconds() const {
    const Clock::duration lap = running_ ? Clock::now() - started_ : Clock::duration{};
    return std::chrono::duration<double>(accumulated_ + lap).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point started_ = Clock::now();
  Clock::duration accumulated_{};
  bool running_ = true;
};

/// Repeated timings of one thing.
struct Samples {
  /// The median time, in seconds.
  double median = 0;
  /// The interquartile range, divided by the median.
  double spread = 0;
  std::size_t count = 0;
};

/// Times as `clproof bench` does. `run` does the work once, and gives its seconds. It is called for
/// 0.1 s to warm up, and then at least five times, until the spread settles or 0.7 s pass.
CLPROOF_API Samples time_runs(const std::function<double()>& run);

/// Seconds that a job kept a device busy, by the device's clock. With several devices, these are
/// the times of the busiest.
struct DeviceTime {
  double kernel = 0;
  double transfer = 0;

  DeviceTime& operator+=(const DeviceTime& other) {
    kernel += other.kernel;
    transfer += other.transfer;
    return *this;
  }
};

}  // namespace clproof
