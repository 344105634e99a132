#pragma once

#include <clproof/context.hpp>

#include <optional>

namespace clproof {

/// What the host's clock saw of a command, in seconds.
struct HostTimes {
  /// The time from before it was enqueued until it was known to be complete.
  double elapsed = 0;
  /// The part of that for which the host was blocked on it.
  double waited = 0;
};

/// What the driver's clock saw of a command, in nanoseconds.
struct DriverTimes {
  cl_ulong queued = 0;
  cl_ulong start = 0;
  cl_ulong end = 0;
};

/// A complete command's times, if the driver gives them.
std::optional<DriverTimes> driver_times(cl_event event);

/// A command's duration by the driver's clock, unless the host's clock contradicts that.
std::optional<double> plausible_seconds(const std::optional<DriverTimes>& driver,
                                        const HostTimes& host);

/// Whether the driver's times are plausible for most of a few large copies.
bool event_clock_is_sound(const Context& context);

}  // namespace clproof
