#include <clproof/queue.hpp>

#include <clproof/timing.hpp>
#include "runtime/calls.hpp"
#include "runtime/event_clock.hpp"

#include <atomic>
#include <limits>
#include <utility>

namespace clproof {
namespace {

// OpenCL refuses an empty transfer, so a marker stands in for one.
cl_int enqueue_nothing(cl_command_queue queue, cl_event* event) {
  return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

// A kernel that still runs may be using host memory that its owner is about to free.
void drain_and_release(cl_command_queue queue) {
  clFinish(queue);
  clReleaseCommandQueue(queue);
}

// The deleter of an Event's handle. It carries the host's view of the command, so that copies of
// an Event share that, and the class keeps the size that built programs rely on.
struct EventState {
  void operator()(cl_event event) const { clReleaseEvent(event); }

  /// Started before the command was enqueued, if a Queue did that.
  std::optional<Stopwatch> age;
  HostTimes host;
};

}  // namespace

Event::Event(cl_event handle, Device device, std::string command)
    : handle_(handle, EventState()), device_(std::move(device)), command_(std::move(command)) {}

Event::Event(cl_event handle, Device device, std::string command, const Stopwatch& age)
    : handle_(handle, EventState{age}), device_(std::move(device)), command_(std::move(command)) {}

void Event::wait() const {
  cl_event event = handle();
  const Stopwatch blocked;
  const cl_int waited = clWaitForEvents(1, &event);
  // Only the first wait says when the command ended.
  auto* state = std::get_deleter<EventState>(handle_);
  double unset = 0;
  if (state != nullptr && state->age &&
      std::atomic_ref(state->host.elapsed).compare_exchange_strong(unset, state->age->seconds())) {
    std::atomic_ref(state->host.waited) = blocked.seconds();
  }
  // The event's own status names the cause; the wait only says that there was one.
  const auto outcome =
      query<cl_int>("clGetEventInfo", clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  check(outcome < 0 ? outcome : waited, command_, device_);
}

double Event::seconds() const {
  wait();
  EventState& state = *std::get_deleter<EventState>(handle_);
  if (!state.age) {
    return believable_seconds(handle(), {.elapsed = std::numeric_limits<double>::max()})
        .value_or(0);
  }
  const HostTimes host{std::atomic_ref(state.host.elapsed), std::atomic_ref(state.host.waited)};
  return believable_seconds(handle(), host).value_or(host.elapsed);
}

Queue::Queue(Context context) : context_(std::move(context)) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(context_.handle(), context_.device().handle(),
                                                CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "clCreateCommandQueue", context_.device());
  handle_.reset(queue, drain_and_release);
}

Event Queue::write_bytes(const Memory& memory, std::span<const std::byte> bytes) {
  constexpr const char* call = "clEnqueueWriteBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueWriteBuffer(handle(), memory.handle(), CL_TRUE, 0, bytes.size(),
                                             bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

Event Queue::read_bytes(const Memory& memory, std::span<std::byte> bytes) {
  constexpr const char* call = "clEnqueueReadBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueReadBuffer(handle(), memory.handle(), CL_TRUE, 0, bytes.size(),
                                            bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

Event Queue::enqueue(const Kernel& kernel, const Range& range) {
  if (!range.local.empty() && range.local.size() != range.global.size()) {
    throw InputError("a range's local and global sizes must have the same number of dimensions");
  }
  const std::string command = "kernel " + kernel.name();
  const Stopwatch age;
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(handle(), kernel.handle(), static_cast<cl_uint>(range.global.size()),
                               nullptr, range.global.data(),
                               range.local.empty() ? nullptr : range.local.data(), 0, nullptr,
                               &event),
        command, context_.device());
  Event launched(event, context_.device(), command, age);
  check(clFlush(handle()), "clFlush", context_.device());
  return launched;
}

}  // namespace clproof
