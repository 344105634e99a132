#include "core/runtime/event_clock.hpp"

#include <clproof/queue.hpp>
#include <clproof/timing.hpp>

#include <algorithm>

namespace clproof {
namespace {

// No device runs a command as quickly as this.
constexpr double min_command_seconds = 20e-9;
// How long the host may take to wake after a command ends: usually, and when it is busy.
constexpr double usual_wake = 500e-6;
constexpr double slow_wake = 5e-3;
// These allow for the two clocks' resolution and drift.
constexpr double clock_slack = 50e-6;
constexpr double clock_drift = 1.05;

}  // namespace

std::optional<DriverTimes> driver_times(cl_event event) {
  DriverTimes times;
  const auto read = [&](cl_profiling_info moment, cl_ulong& value) {
    return clGetEventProfilingInfo(event, moment, sizeof value, &value, nullptr) == CL_SUCCESS;
  };
  if (read(CL_PROFILING_COMMAND_QUEUED, times.queued) &&
      read(CL_PROFILING_COMMAND_START, times.start) && read(CL_PROFILING_COMMAND_END, times.end))
    return times;
  return std::nullopt;
}

std::optional<double> plausible_seconds(const std::optional<DriverTimes>& driver,
                                        const HostTimes& host) {
  if (!driver || driver->end <= driver->start) return std::nullopt;
  const auto [queued, start, end] = *driver;
  const double running = static_cast<double>(end - start) * 1e-9;
  if (running < min_command_seconds || running > host.elapsed * clock_drift + clock_slack)
    return std::nullopt;
  // The wait also covers earlier commands and late compiling, so it is compared with the time
  // since the command was queued.
  const double lifetime = static_cast<double>(end - std::min(queued, start)) * 1e-9;
  if (lifetime < std::max(0.75 * host.waited - slow_wake, (host.waited - usual_wake) / 8))
    return std::nullopt;
  return running;
}

bool event_clock_is_sound(const Context& context) {
  constexpr int copies = 7;
  const std::size_t bytes =
      std::min<std::size_t>(64U << 20U, context.device().info().max_buffer_bytes);
  const Buffer<std::byte> from(context, std::vector<std::byte>(bytes));
  const Buffer<std::byte> to(context, bytes);
  Queue queue(context);
  int plausible = 0;
  for (int copy = 0; copy < copies; ++copy) {
    const Stopwatch elapsed;
    const Event event = queue.copy(from, to);
    const Stopwatch waited;
    event.wait();
    const HostTimes host{elapsed.seconds(), waited.seconds()};
    if (plausible_seconds(driver_times(event.handle()), host)) ++plausible;
  }
  return 2 * plausible > copies;
}

}  // namespace clproof
