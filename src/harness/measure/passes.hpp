#pragma once

#include <clproof/timing.hpp>

#include <cstdint>
#include <functional>

namespace clproof {

/// Seconds for one pass of a job, from host memory to host memory.
struct PassTime {
  double wall = 0;
  DeviceTime device;

  PassTime& operator+=(const PassTime& other) {
    wall += other.wall;
    device += other.device;
    return *this;
  }
};

/// The mean of `passes` passes, after an untimed one if there are several.
PassTime time_passes(std::uint64_t passes, const std::function<DeviceTime()>& pass);

}  // namespace clproof
