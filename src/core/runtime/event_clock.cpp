#include "core/runtime/event_clock.hpp"

#include <clproof/queue.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/calls.hpp"

#include <algorithm>

namespace clproof {
namespace {

// No device runs a command as quickly as this.
constexpr double shortest_command = 20e-9;
// How long the host may take to wake after a command ends: usually, and when it is busy.
constexpr double usual_wake = 500e-6;
constexpr double slow_wake = 5e-3;
// For the two clocks' resolution and drift.
constexpr double clock_slack = 50e-6;
constexpr double clock_drift = 1.05;

}  // namespace

std::optional<double> believable_seconds(cl_event event, const HostTimes& host) {
  bool answered = true;
  const auto nanoseconds = [&](cl_profiling_info moment) {
    cl_ulong value = 0;
    answered &= clGetEventProfilingInfo(event, moment, sizeof value, &value, nullptr) == CL_SUCCESS;
    return value;
  };
  const cl_ulong queued = nanoseconds(CL_PROFILING_COMMAND_QUEUED);
  const cl_ulong start = nanoseconds(CL_PROFILING_COMMAND_START);
  const cl_ulong end = nanoseconds(CL_PROFILING_COMMAND_END);
  if (!answered || end <= start) return std::nullopt;
  const double running = static_cast<double>(end - start) * 1e-9;
  if (running < shortest_command || running > host.elapsed * clock_drift + clock_slack)
    return std::nullopt;
  // The wait also covers earlier commands and late compiling, so it is set against the whole life.
  const double life = static_cast<double>(end - std::min(queued, start)) * 1e-9;
  if (life < std::max(0.75 * host.waited - slow_wake, (host.waited - usual_wake) / 8))
    return std::nullopt;
  return running;
}

bool event_clock_is_sound(const Context& context) {
  constexpr int copies = 7;
  const std::size_t bytes =
      std::min<std::size_t>(64U << 20U, context.device().info().max_buffer_bytes);
  const Buffer<std::byte> from(context, std::vector<std::byte>(bytes));
  const Buffer<std::byte> to(context, bytes);
  const Queue queue(context);
  int believed = 0;
  for (int copy = 0; copy < copies; ++copy) {
    const Stopwatch elapsed;
    cl_event handle = nullptr;
    check(clEnqueueCopyBuffer(queue.handle(), from.handle(), to.handle(), 0, 0, bytes, 0, nullptr,
                              &handle),
          "clEnqueueCopyBuffer", context.device());
    const Event event(handle, context.device(), "clEnqueueCopyBuffer");
    const Stopwatch waited;
    event.wait();
    if (believable_seconds(handle, {elapsed.seconds(), waited.seconds()})) ++believed;
  }
  return 2 * believed > copies;
}

}  // namespace clproof
