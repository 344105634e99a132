#include <clproof/queue.hpp>

#include <clproof/mapping.hpp>
#include "core/base/lists.hpp"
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

Event Event::adopt(const Context& context, cl_event handle) {
  if (query<cl_context>("clGetEventInfo", clGetEventInfo, handle, CL_EVENT_CONTEXT) !=
      context.handle())
    throw InputError("the event to adopt belongs to another context");
  check(clRetainEvent(handle), "clRetainEvent", context.device());
  return {handle, context.device(), "an adopted command"};
}

cl_event Event::handle() const { return state_->handle.get(); }

void Event::wait() const {
  cl_event event = handle();
  State& state = *state_;
  const Stopwatch blocked;
  const cl_int waited = clWaitForEvents(1, &event);
  std::call_once(state.first_wait, [&] {
    if (state.age) state.host = {state.age->seconds(), blocked.seconds()};
  });
  // The event's own status names the cause; the wait only says that there was one. After a kernel's
  // bad access, NVIDIA's driver gives the cause as the failure of every call.
  cl_int status = CL_COMPLETE;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr),
        state.command, state.device);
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
  const std::vector<cl_event> handles = transformed(events, &Event::handle);
  check(clEnqueueBarrierWithWaitList(handle(), static_cast<cl_uint>(handles.size()), handles.data(),
                                     nullptr),
        "clEnqueueBarrierWithWaitList", context_.device());
  return *this;
}

std::size_t Queue::require_within(std::size_t first, std::optional<std::size_t> count,
                                  std::size_t size) {
  if (first <= size && count.value_or(0) <= size - first) return count.value_or(size - first);
  throw InputError(fmt::format("a buffer of {} does not have {} from index {} on",
                               count_of(size, "element"), count ? std::to_string(*count) : "any",
                               first));
}

Event Queue::write_region(const Region& to, const void* from, cl_bool blocking) {
  return submit("clEnqueueWriteBuffer", [&](cl_event* event) {
    if (to.bytes == 0) return enqueue_marker(handle(), event);
    return clEnqueueWriteBuffer(handle(), to.memory, blocking, to.offset, to.bytes, from, 0,
                                nullptr, event);
  });
}

Event Queue::read_region(const Region& from, void* to, cl_bool blocking) {
  return submit("clEnqueueReadBuffer", [&](cl_event* event) {
    if (from.bytes == 0) return enqueue_marker(handle(), event);
    return clEnqueueReadBuffer(handle(), from.memory, blocking, from.offset, from.bytes, to, 0,
                               nullptr, event);
  });
}

Event Queue::fill_region(const Region& region, std::span<const std::byte> pattern) {
  const std::size_t bytes = region.bytes;
  // OpenCL fills only with patterns of the sizes that its own types have.
  constexpr std::size_t max_pattern_bytes = 128;
  if (bytes == 0 || !std::has_single_bit(pattern.size()) || pattern.size() > max_pattern_bytes) {
    std::vector<std::byte> repeated;
    repeated.reserve(bytes);
    while (repeated.size() < bytes) repeated.insert(repeated.end(), pattern.begin(), pattern.end());
    return write_region(region, repeated.data(), CL_TRUE);
  }
  return submit("clEnqueueFillBuffer", [&](cl_event* event) {
    return clEnqueueFillBuffer(handle(), region.memory, pattern.data(), pattern.size(),
                               region.offset, region.bytes, 0, nullptr, event);
  });
}

Event Queue::copy_region(const Region& from, const Region& to) {
  return submit("clEnqueueCopyBuffer", [&](cl_event* event) {
    if (from.bytes == 0) return enqueue_marker(handle(), event);
    return clEnqueueCopyBuffer(handle(), from.memory, to.memory, from.offset, to.offset, from.bytes,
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

MappedMemory::MappedMemory(Queue queue, Memory memory, cl_map_flags flags, std::size_t offset,
                           std::size_t bytes)
    : queue_(std::move(queue)), memory_(std::move(memory)) {
  if (bytes == 0) return;  // OpenCL refuses an empty region.
  cl_int status = CL_SUCCESS;
  data_ = clEnqueueMapBuffer(queue_.handle(), memory_.handle(), CL_TRUE, flags, offset, bytes, 0,
                             nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer", queue_.context().device());
}

MappedMemory::~MappedMemory() {
  try {
    unmap();
  } catch (const std::exception&) {
    // A destructor cannot report it. Callers who need to know call `unmap`.
  }
}

void MappedMemory::unmap() {
  if (data_ == nullptr) return;
  constexpr const char* call = "clEnqueueUnmapMemObject";
  const Device& device = queue_.context().device();
  cl_event event = nullptr;
  check(clEnqueueUnmapMemObject(queue_.handle(), memory_.handle(), std::exchange(data_, nullptr), 0,
                                nullptr, &event),
        call, device);
  // After this, other queues may use the buffer too.
  Event(event, device, call).wait();
}

}  // namespace clproof
