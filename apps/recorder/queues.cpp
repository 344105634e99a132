// Follows queues and events, to know when it is safe to wait for the device.

#include "objects.hpp"

#include <chrono>
#include <future>
#include <thread>

namespace clproof::recorder {
namespace {

/// How long the recorder waits for what may be waiting for it.
constexpr std::chrono::milliseconds patience(200);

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
  if (!has_user_events()) return below->clWaitForEvents(1, &event) == CL_SUCCESS;
  while (true) {
    const auto status =
        ask<cl_int>(below->clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status <= CL_COMPLETE || std::chrono::steady_clock::now() > deadline)
      return status == CL_COMPLETE;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// The functions below, while this thread sets a callback.
thread_local const cl_icd_dispatch* setting_callback = nullptr;

struct Callback {
  static void call(cl_event event, cl_int status, void* data) {
    const Callback own = *std::unique_ptr<Callback>(static_cast<Callback*>(data));
    if (setting_callback == nullptr) return own.run(event, status);
    // A captured launch has ended, so its callback comes at once, while the program may hold a
    // lock.
    setting_callback->clRetainEvent(event);
    std::packaged_task<void()> task([=, functions = setting_callback] {
      own.run(event, status);
      functions->clReleaseEvent(event);
    });
    const std::future<void> done = task.get_future();
    std::thread(std::move(task)).detach();
    done.wait_for(patience);
  }

  void run(cl_event event, cl_int status) const {
    const Scoped inside(is_in_callback, true);
    function(event, status, data);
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
        const Scoped setting(setting_callback, below);
        return call(event, when, Callback::call, new Callback{function, data});
      });
}

}  // namespace

bool has_user_events() { return !lasting<UserEvents>().lock()->empty(); }

std::unique_lock<std::recursive_timed_mutex> hold_launches() {
  static auto* const mutex = new std::recursive_timed_mutex();
  std::unique_lock lock(*mutex, std::defer_lock);
  if (is_in_callback) return lock;
  while (!lock.try_lock_for(patience) && !has_user_events()) {
  }
  return lock;
}

bool settle(const std::set<cl_command_queue>& queues, std::span<const cl_event> events,
            cl_command_queue own) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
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
