#include <clproof/queue.hpp>

#include "runtime/calls.hpp"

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

}  // namespace

Event::Event(cl_event handle, Device device, std::string command)
    : handle_(handle, clReleaseEvent), device_(std::move(device)), command_(std::move(command)) {}

void Event::wait() const {
  cl_event event = handle();
  const cl_int waited = clWaitForEvents(1, &event);
  // The event's own status names the cause; the wait only says that there was one.
  const auto outcome =
      query<cl_int>("clGetEventInfo", clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  check(outcome < 0 ? outcome : waited, command_, device_);
}

double Event::seconds() const {
  wait();
  const auto nanoseconds = [&](cl_profiling_info moment) {
    return query<cl_ulong>("clGetEventProfilingInfo", clGetEventProfilingInfo, handle(), moment);
  };
  const cl_ulong start = nanoseconds(CL_PROFILING_COMMAND_START);
  const cl_ulong end = nanoseconds(CL_PROFILING_COMMAND_END);
  return end > start ? static_cast<double>(end - start) * 1e-9 : 0;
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
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueWriteBuffer(handle(), memory.handle(), CL_TRUE, 0, bytes.size(),
                                             bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call};
}

Event Queue::read_bytes(const Memory& memory, std::span<std::byte> bytes) {
  constexpr const char* call = "clEnqueueReadBuffer";
  cl_event event = nullptr;
  check(bytes.empty() ? enqueue_nothing(handle(), &event)
                      : clEnqueueReadBuffer(handle(), memory.handle(), CL_TRUE, 0, bytes.size(),
                                            bytes.data(), 0, nullptr, &event),
        call, context_.device());
  return {event, context_.device(), call};
}

Event Queue::enqueue(const Kernel& kernel, const Range& range) {
  if (!range.local.empty() && range.local.size() != range.global.size()) {
    throw InputError("a range's local and global sizes must have the same number of dimensions");
  }
  const std::string command = "kernel " + kernel.name();
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(handle(), kernel.handle(), static_cast<cl_uint>(range.global.size()),
                               nullptr, range.global.data(),
                               range.local.empty() ? nullptr : range.local.data(), 0, nullptr,
                               &event),
        command, context_.device());
  Event launched(event, context_.device(), command);
  check(clFlush(handle()), "clFlush", context_.device());
  return launched;
}

}  // namespace clproof
