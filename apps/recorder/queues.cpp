// Follows queues and events, to know when it is safe to wait for the device.

#include "objects.hpp"

#include <chrono>
#include <thread>

namespace clproof::recorder {
namespace {

/// The program's references to each.
using Queues = std::map<cl_command_queue, std::size_t>;
/// Those that have not been set.
using UserEvents = std::set<cl_event>;

cl_command_queue follow(cl_command_queue queue) {
  (*lasting<Queues>().lock())[queue] = 1;
  return queue;
}

// The device's times need profiling, which a queue on the device cannot have.
std::vector<cl_queue_properties> with_profiling(const cl_queue_properties* given) {
  std::vector<cl_queue_properties> all;
  cl_queue_properties flags = 0;
  for (; given != nullptr && given[0] != 0; given += 2) {
    if (given[0] == CL_QUEUE_PROPERTIES) {
      flags = given[1];
    } else {
      all.insert(all.end(), given, given + 2);
    }
  }
  all.insert(all.end(),
             {CL_QUEUE_PROPERTIES,
              flags | ((flags & CL_QUEUE_ON_DEVICE) != 0 ? 0 : CL_QUEUE_PROFILING_ENABLE), 0});
  return all;
}

bool wait_for(cl_event event, std::chrono::steady_clock::time_point deadline) {
  if (lasting<UserEvents>().lock()->empty()) return below->clWaitForEvents(1, &event) == CL_SUCCESS;
  while (true) {
    const auto status =
        ask<cl_int>(below->clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status <= CL_COMPLETE || std::chrono::steady_clock::now() > deadline)
      return status == CL_COMPLETE;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

struct Callback {
  static void call(cl_event event, cl_int status, void* data) {
    const std::unique_ptr<Callback> own(static_cast<Callback*>(data));
    const Scoped inside(is_in_callback, true);
    own->function(event, status, own->data);
  }

  void (*function)(cl_event, cl_int, void*);
  void* data;
};

void intercept_events(Interception& calls) {
  calls.add<&cl_icd_dispatch::clCreateUserEvent>([](auto call, auto... rest) {
    const auto held = hold_launches();
    cl_event event = call(rest...);
    if (event != nullptr) lasting<UserEvents>().lock()->insert(event);
    return event;
  });
  calls.add<&cl_icd_dispatch::clSetUserEventStatus>([](auto call, cl_event event, cl_int status) {
    lasting<UserEvents>().lock()->erase(event);
    return call(event, status);
  });
  calls.add<&cl_icd_dispatch::clSetEventCallback>(
      [](auto call, cl_event event, cl_int when, auto function, void* data) {
        if (function == nullptr) return call(event, when, function, data);
        return call(event, when, Callback::call, new Callback{function, data});
      });
}

}  // namespace

std::unique_lock<std::recursive_mutex> hold_launches() {
  static auto* const mutex = new std::recursive_mutex();
  return is_in_callback ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(*mutex);
}

bool settle(const std::set<cl_command_queue>& queues, std::span<const cl_event> events,
            cl_command_queue own) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  for (cl_command_queue queue : queues) {
    if (queue != own && !lasting<Queues>().lock()->contains(queue)) continue;
    cl_event marker = nullptr;
    if (below->clEnqueueMarker(queue, &marker) != CL_SUCCESS) return false;
    below->clFlush(queue);
    const bool is_done = wait_for(marker, deadline);
    below->clReleaseEvent(marker);
    if (!is_done) return false;
  }
  return std::ranges::all_of(
      events, [&](cl_event event) { return event != nullptr && wait_for(event, deadline); });
}

void intercept_queues(Interception& calls) {
  intercept_events(calls);
  calls.add<&cl_icd_dispatch::clCreateCommandQueue>(
      [](auto call, cl_context context, cl_device_id device, cl_command_queue_properties flags,
         cl_int* status) {
        return follow(call(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status));
      });
  calls.add<&cl_icd_dispatch::clCreateCommandQueueWithProperties>(
      [](auto call, cl_context context, cl_device_id device, const cl_queue_properties* given,
         cl_int* status) {
        return follow(call(context, device, with_profiling(given).data(), status));
      });
  calls.add<&cl_icd_dispatch::clRetainCommandQueue>([](auto call, cl_command_queue queue) {
    if (const auto queues = lasting<Queues>().lock(); queues->contains(queue)) ++queues->at(queue);
    return call(queue);
  });
  calls.add<&cl_icd_dispatch::clReleaseCommandQueue>([](auto call, cl_command_queue queue) {
    {
      const auto held = hold_launches();
      const auto queues = lasting<Queues>().lock();
      if (queues->contains(queue) && --queues->at(queue) == 0) queues->erase(queue);
    }
    return call(queue);
  });
}

}  // namespace clproof::recorder
