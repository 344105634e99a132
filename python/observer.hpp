#pragma once

#include <clproof/scheduler.hpp>
#include "harness/observer.hpp"
#include "kernels/calls.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <functional>

// What the bindings of long calls share. clproof/_running.py is the Python half, and
// `kernels::installed_worker_command` starts their workers.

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

/// Runs `job` on a thread of its own, without the GIL. Meanwhile this thread calls `progress`,
/// unless it is None, with each clproof.Progress, and issues each warning as a RuntimeWarning.
///
/// Ctrl-C asks the job to stop, and this then gives true once the job has returned its partial
/// results. Any other exception from Python also stops the job, and is then raised.
bool run_observed(nanobind::handle progress, const std::function<void(const Observer&)>& job);

/// The same for a job that has no partial results, so Ctrl-C raises KeyboardInterrupt.
void run_whole(nanobind::handle progress, const std::function<void(const Observer&)>& job);

/// Runs a job without the GIL. Only a long one is worth the thread that noticing Ctrl-C needs.
void interruptibly(bool is_long, const std::function<void(const Control&)>& job);

}  // namespace clproof
