#pragma once

#include <clproof/scheduler.hpp>

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>
#include <functional>
#include <future>

namespace clproof {

/// Python ends a daemon thread that wants the GIL back at exit by unwinding it, which would abort
/// the process. Such a thread waits here for the end instead.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Runs a job without the GIL. A long one gets a thread, so that this one can notice Ctrl-C, and
/// call `meanwhile` with the GIL now and then. If that throws, the job is cancelled.
inline void interruptibly(bool is_long, const std::function<void(const Control&)>& job,
                          const std::function<void()>& meanwhile = {}) {
  if (!is_long) {
    const WithoutGil released;
    return job({});
  }
  std::stop_source stop;
  std::future<void> done = std::async(std::launch::async, job, Control{stop.get_token()});
  const auto ends_soon = [&] {
    const WithoutGil released;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  std::exception_ptr interruption;
  while (!ends_soon()) {
    if (interruption) continue;
    try {
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
      if (meanwhile) meanwhile();
    } catch (const std::exception&) {
      interruption = std::current_exception();
      stop.request_stop();
    }
  }
  if (interruption) std::rethrow_exception(interruption);
  done.get();
}

}  // namespace clproof
