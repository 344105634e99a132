#include <clproof/queue.hpp>

#include <clproof/timing.hpp>
#include "core/runtime/calls.hpp"
#include "core/runtime/event_clock.hpp"
#include "core/runtime/group_size.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>
#include <mutex>
#include <utility>

namespace clproof {
namespace {

// OpenCL refuses an empty transfer, so a marker stands in for one.
cl_int enqueue_marker(cl_command_queue queue, cl_event* event) {
  return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

// A kernel that still runs may be using host memory that its owner is about to free.
void finish_and_release(cl_command_queue queue) {
  clFinish(queue);
  clReleaseCommandQueue(queue);
}

const std::size_t* data_or_null(const Extent& extent) {
  return extent.empty() ? nullptr : extent.data();
}

}  // namespace

struct Event::State {
  State(cl_event event, Device owner, std::string name)
      : handle(event, clReleaseEvent), device(std::move(owner)), command(std::move(name)) {}

  std::unique_ptr<_cl_event, cl_int (*)(cl_event)> handle;
  Device device;
  std::string command;
  /// The time since just before the command was enqueued. It is known only if a Queue did that.
  std::optional<Stopwatch> age;
  /// Only the first wait tells when the command ended.
  std::once_flag first_wait;
  HostTimes host{.elapsed = std::numeric_limits<double>::max()};
};

Event::Event(cl_event handle, Device device, std::string command)
    : state_(std::make_shared<State>(handle, std::move(device), std::move(command))) {}

cl_event Event::handle() const { return state_->handle.get(); }

void Event::wait() const {
  cl_event event = handle();
  State& state = *state_;
  const Stopwatch blocked;
  const cl_int waited = clWaitForEvents(1, &event);
  std::call_once(state.first_wait, [&] {
    if (state.age) state.host = {state.age->seconds(), blocked.seconds()};
  });
  // The event's own status names the cause; the wait only says that there was one.
  const auto status =
      query<cl_int>("clGetEventInfo", clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  check(status < 0 ? status : waited, state.command, state.device);
}

double Event::seconds() const {
  wait();
  return plausible_seconds(driver_times(handle()), state_->host)
      .value_or(state_->age ? state_->host.elapsed : 0);
}

Queue::Queue(Context context) : context_(std::move(context)) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(context_.handle(), context_.device().handle(),
                                                CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "clCreateCommandQueue", context_.device());
  handle_.reset(queue, finish_and_release);
}

Queue::Queue(Context context, std::shared_ptr<_cl_command_queue> handle)
    : context_(std::move(context)), handle_(std::move(handle)) {}

Queue Queue::adopt(cl_command_queue handle) {
  constexpr const char* call = "clGetCommandQueueInfo";
  const auto properties =
      query<cl_command_queue_properties>(call, clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    throw InputError("the queue to adopt runs commands out of order; make an in-order one");
  Context context =
      Context::adopt(query<cl_context>(call, clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT),
                     query<cl_device_id>(call, clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE));
  check(clRetainCommandQueue(handle), "clRetainCommandQueue", context.device());
  return {std::move(context), {handle, clReleaseCommandQueue}};
}

// Every command is flushed, because another queue may wait only for commands that have been.
Event Queue::submit(std::string command, const std::function<cl_int(cl_event*)>& call) {
  const Stopwatch age;
  cl_event raw = nullptr;
  check(call(&raw), command, context_.device());
  Event event(raw, context_.device(), std::move(command));
  event.state_->age = age;
  check(clFlush(handle()), "clFlush", context_.device());
  return event;
}

Queue& Queue::after(const std::vector<Event>& events) {
  if (events.empty()) return *this;
  std::vector<cl_event> handles;
  handles.reserve(events.size());
  for (const Event& event : events) handles.push_back(event.handle());
  check(clEnqueueBarrierWithWaitList(handle(), static_cast<cl_uint>(handles.size()), handles.data(),
                                     nullptr),
        "clEnqueueBarrierWithWaitList", context_.device());
  return *this;
}

Event Queue::write_bytes(const Memory& memory, std::size_t offset, std::span<const std::byte> bytes,
                         cl_bool blocking) {
  return submit("clEnqueueWriteBuffer", [&](cl_event* event) {
    if (bytes.empty()) return enqueue_marker(handle(), event);
    return clEnqueueWriteBuffer(handle(), memory.handle(), blocking, offset, bytes.size(),
                                bytes.data(), 0, nullptr, event);
  });
}

Event Queue::read_bytes(const Memory& memory, std::size_t offset, std::span<std::byte> bytes,
                        cl_bool blocking) {
  return submit("clEnqueueReadBuffer", [&](cl_event* event) {
    if (bytes.empty()) return enqueue_marker(handle(), event);
    return clEnqueueReadBuffer(handle(), memory.handle(), blocking, offset, bytes.size(),
                               bytes.data(), 0, nullptr, event);
  });
}

std::size_t Queue::require_within(std::size_t elements, std::size_t size) {
  if (elements <= size) return elements;
  throw InputError(fmt::format("an offset or count of {} passes the end of a buffer of {}",
                               elements, count_of(size, "element")));
}

Event Queue::fill_bytes(const Memory& memory, std::size_t offset, std::size_t bytes,
                        std::span<const std::byte> pattern) {
  // OpenCL fills only with patterns of the sizes that its own types have.
  constexpr std::size_t max_pattern_bytes = 128;
  if (bytes == 0 || !std::has_single_bit(pattern.size()) || pattern.size() > max_pattern_bytes) {
    std::vector<std::byte> repeated;
    repeated.reserve(bytes);
    while (repeated.size() < bytes) repeated.insert(repeated.end(), pattern.begin(), pattern.end());
    return write_bytes(memory, offset, repeated, CL_TRUE);
  }
  return submit("clEnqueueFillBuffer", [&](cl_event* event) {
    return clEnqueueFillBuffer(handle(), memory.handle(), pattern.data(), pattern.size(), offset,
                               bytes, 0, nullptr, event);
  });
}

Event Queue::copy_bytes(const Memory& from, const Memory& to, std::size_t from_offset,
                        std::size_t to_offset, std::size_t bytes) {
  return submit("clEnqueueCopyBuffer", [&](cl_event* event) {
    if (bytes == 0) return enqueue_marker(handle(), event);
    return clEnqueueCopyBuffer(handle(), from.handle(), to.handle(), from_offset, to_offset, bytes,
                               0, nullptr, event);
  });
}

void Queue::finish() { check(clFinish(handle()), "clFinish", context_.device()); }

Event Queue::enqueue(const Kernel& kernel, const Range& range) {
  if (!range.local.empty() && range.local.size() != range.global.size())
    throw InputError("a range's local and global sizes must have the same number of dimensions");
  if (!range.offset.empty() && range.offset.size() != range.global.size())
    throw InputError("a range's offset and global size must have the same number of dimensions");
  try {
    return submit("kernel " + kernel.name(), [&](cl_event* event) {
      return clEnqueueNDRangeKernel(handle(), kernel.handle(),
                                    static_cast<cl_uint>(range.global.size()),
                                    data_or_null(range.offset), range.global.data(),
                                    data_or_null(range.local), 0, nullptr, event);
    });
  } catch (const OpenClError& error) {
    const std::string problem =
        group_size_problem(range, context_.device().info(), &kernel.work_group_info());
    if (problem.empty()) throw;
    throw OpenClError(error, problem);
  }
}

}  // namespace clproof
