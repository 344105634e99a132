#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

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

}  // namespace clproof
