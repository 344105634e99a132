#pragma once

#include <clproof/api.hpp>

#include <chrono>

namespace clproof {

/// Wall-clock time. It runs from construction, and adds up over stops and starts.
class CLPROOF_API Stopwatch {
 public:
  void start();
  void stop();
  /// Back to zero, running.
  void reset() { *this = {}; }
  double seconds() const;

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point started_ = Clock::now();
  Clock::duration banked_{};
  bool running_ = true;
};

/// Seconds that a job kept a device busy, by its own clock. With several devices, the busiest's.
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
