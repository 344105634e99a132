#pragma once

#include <clproof/scheduler.hpp>

#include <nanobind/nanobind.h>
#include <unistd.h>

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

/// Runs a job without the GIL. A long one gets a thread, so that this one can notice Ctrl-C.
inline void interruptibly(bool is_long, const std::function<void(const Control&)>& job) {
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
  while (!ends_soon()) {
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    while (!ends_soon()) {
    }
    throw nanobind::python_error();
  }
  done.get();
}

}  // namespace clproof
