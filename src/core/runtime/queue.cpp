#include <clproof/queue.hpp>

#include <clproof/timing.hpp>
#include "core/runtime/calls.hpp"
#include "core/runtime/event_clock.hpp"
#include "core/runtime/group_size.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>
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
// an Event share that.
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

Event Queue::write_bytes(const Memory& memory, std::size_t offset,
                         std::span<const std::byte> bytes) {
  constexpr const char* call = "clEnqueueWriteBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueWriteBuffer(handle(), memory.handle(), CL_TRUE, offset,
                                             bytes.size(), bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

Event Queue::read_bytes(const Memory& memory, std::size_t offset, std::span<std::byte> bytes) {
  constexpr const char* call = "clEnqueueReadBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueReadBuffer(handle(), memory.handle(), CL_TRUE, offset,
                                            bytes.size(), bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

std::size_t Queue::within(std::size_t elements, std::size_t size) {
  if (elements <= size) return elements;
  throw InputError(fmt::format("an offset or count of {} passes the end of a buffer of {}",
                               elements, count_of(size, "element")));
}

Event Queue::fill_bytes(const Memory& memory, std::size_t offset, std::size_t bytes,
                        std::span<const std::byte> pattern) {
  // OpenCL fills only with patterns of the sizes that its own types have.
  constexpr std::size_t largest_pattern = 128;
  if (bytes == 0 || !std::has_single_bit(pattern.size()) || pattern.size() > largest_pattern) {
    std::vector<std::byte> repeated;
    repeated.reserve(bytes);
    while (repeated.size() < bytes) repeated.insert(repeated.end(), pattern.begin(), pattern.end());
    return write_bytes(memory, offset, repeated);
  }
  constexpr const char* call = "clEnqueueFillBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(clEnqueueFillBuffer(handle(), memory.handle(), pattern.data(), pattern.size(), offset,
                            bytes, 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

Event Queue::copy_bytes(const Memory& from, const Memory& to, std::size_t from_offset,
                        std::size_t to_offset, std::size_t bytes) {
  constexpr const char* call = "clEnqueueCopyBuffer";
  const Stopwatch age;
  cl_event event = nullptr;
  check(bytes == 0 ? enqueue_nothing(handle(), &event)
                   : clEnqueueCopyBuffer(handle(), from.handle(), to.handle(), from_offset,
                                         to_offset, bytes, 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call, age};
}

void Queue::finish() { check(clFinish(handle()), "clFinish", context_.device()); }

Event Queue::enqueue(const Kernel& kernel, const Range& range) {
  if (!range.local.empty() && range.local.size() != range.global.size()) {
    throw InputError("a range's local and global sizes must have the same number of dimensions");
  }
  const std::string command = "kernel " + kernel.name();
  const Stopwatch age;
  cl_event event = nullptr;
  if (!range.offset.empty() && range.offset.size() != range.global.size()) {
    throw InputError("a range's offset and global size must have the same number of dimensions");
  }
  const auto data_of = [](const Extent& extent) {
    return extent.empty() ? nullptr : extent.data();
  };
  const cl_int status = clEnqueueNDRangeKernel(
      handle(), kernel.handle(), static_cast<cl_uint>(range.global.size()), data_of(range.offset),
      range.global.data(), data_of(range.local), 0, nullptr, &event);
  if (status != CL_SUCCESS) {
    const DeviceInfo& device = context_.device().info();
    const std::string problem = group_size_problem(range, device, &kernel.work_group_info());
    if (!problem.empty()) throw OpenClError({status, command, device.name}, problem);
    check(status, command, device.name);
  }
  Event launched(event, context_.device(), command, age);
  check(clFlush(handle()), "clFlush", context_.device());
  return launched;
}

}  // namespace clproof
