#include "harness/measure/passes.hpp"

namespace clproof {

PassTime time_passes(std::uint64_t passes, const std::function<DeviceTime()>& pass) {
  if (passes > 1) pass();
  DeviceTime device;
  const Stopwatch stopwatch;
  for (std::uint64_t done = 0; done < passes; ++done) device += pass();
  const auto count = static_cast<double>(passes);
  return {stopwatch.seconds() / count, {device.kernel / count, device.transfer / count}};
}

}  // namespace clproof
