#pragma once

#include <clproof/timing.hpp>

#include <algorithm>
#include <span>

namespace clproof {

/// Devices work in parallel, so a job's time is that of the one that computed longest.
inline DeviceTime busiest(std::span<const DeviceTime> devices) {
  return *std::max_element(devices.begin(), devices.end(),
                           [](DeviceTime a, DeviceTime b) { return a.kernel < b.kernel; });
}

}  // namespace clproof
