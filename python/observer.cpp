#include "observer.hpp"

#include "text.hpp"

#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace nb = nanobind;

namespace clproof {
namespace {

/// Calls that a job leaves for the thread that holds the GIL.
class PendingCalls {
 public:
  void add(std::function<void()> call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(std::move(call));
  }

  std::vector<std::function<void()>> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(calls_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> calls_;
};

nb::object running_module() { return nb::module_::import_("clproof._running"); }

Observer observer_for(nb::handle progress, PendingCalls& pending, std::stop_token stop) {
  Observer observer{std::move(stop)};
  observer.on_warning = [&pending](const std::string& line) {
    pending.add([line] { running_module().attr("warn")(python_text(line)); });
  };
  if (progress.is_none()) return observer;
  observer.on_progress = [&pending, progress](const Progress& now) {
    pending.add([progress, stage = std::string(now.stage), fraction = now.fraction,
                 detail = std::string(now.detail)] {
      progress(
          running_module().attr("Progress")(python_text(stage), fraction, python_text(detail)));
    });
  };
  return observer;
}

}  // namespace

bool run_observed(nb::handle progress, const std::function<void(const Observer&)>& job) {
  PendingCalls pending;
  std::stop_source stop;
  std::future<void> done =
      std::async(std::launch::async, job, observer_for(progress, pending, stop.get_token()));
  std::exception_ptr raised;
  bool is_interrupt = false;
  for (bool has_ended = false; !has_ended;) {
    {
      const WithoutGil released;
      has_ended = done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    }
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      for (const std::function<void()>& call : pending.take()) {
        if (!raised) call();
      }
    } catch (const nb::python_error& error) {
      stop.request_stop();
      is_interrupt = (!raised || is_interrupt) && error.matches(PyExc_KeyboardInterrupt);
      raised = std::current_exception();
    }
  }
  if (raised && !is_interrupt) std::rethrow_exception(raised);
  try {
    done.get();
  } catch (const std::exception&) {
    // The job has no partial results to give.
    if (raised) std::rethrow_exception(raised);
    throw;
  }
  return is_interrupt;
}

void run_whole(nb::handle progress, const std::function<void(const Observer&)>& job) {
  if (!run_observed(progress, job)) return;
  PyErr_SetNone(PyExc_KeyboardInterrupt);
  throw nb::python_error();
}

void interruptibly(bool is_long, const std::function<void(const Control&)>& job) {
  if (is_long)
    return run_whole(nb::none(), [&](const Observer& observer) { job({observer.stop}); });
  const WithoutGil released;
  job({});
}

}  // namespace clproof
