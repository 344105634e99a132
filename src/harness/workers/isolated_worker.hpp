#pragma once

#include "core/base/child.hpp"
#include "harness/workers/awake_clock.hpp"
#include "harness/workers/channel.hpp"
#include "harness/workers/messages.hpp"

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace clproof {

/// Whether what drivers and kernels print in workers reaches this process's standard error. Only
/// clproof's own programs set it, as they start, because the library never prints.
inline bool shows_worker_output = false;

/// Runs jobs one at a time in a child process, so that a driver's crash or hang is only a fault.
/// A fault ends the process, and the next job starts a fresh one. Use it from one thread.
class IsolatedWorker {
 public:
  using EventHandler = std::function<void(const nlohmann::json&)>;

  /// The command must run a `Server`.
  explicit IsolatedWorker(std::vector<std::string> command,
                          std::optional<Child::Outputs> outputs = {})
      : command_(std::move(command)), outputs_(std::move(outputs)) {}

  /// Throws Cancelled if stopped.
  template <class Job>
  Reply<Job> call(const Job& job, const Timeouts& timeouts, const std::stop_token& stop = {},
                  const EventHandler& on_event = {}) {
    send(Request::of(job), timeouts);
    return Reply<Job>(wait(stop, on_event));
  }

  // The steps of `call`. `poll` gives an event, the result or a fault, if one comes in time.
  void send(const Request& request, const Timeouts& timeouts);
  std::optional<Response> poll(std::chrono::milliseconds wait);
  Response wait(const std::stop_token& stop = {}, const EventHandler& on_event = {});

  /// Starts the process now, and not with the next job.
  void start();
  bool has_process() const { return child_.has_value(); }
  /// Whether the last job launched a kernel.
  bool has_launched() const { return has_launched_; }
  /// Ends the process, if there is one.
  void reset();

  /// If not 0, the stack of each thread in the next process.
  std::size_t stack_bytes = 0;

 private:
  Response fail(Fault fault);
  Response fail(Fault::Kind kind, const std::string& detail) { return fail({kind, detail}); }
  Response fail_on_exit();

  std::vector<std::string> command_;
  std::optional<Child::Outputs> outputs_;
  std::optional<Child> child_;
  Channel channel_{-1};
  Timeouts timeouts_;
  Phase phase_ = Phase::build;
  std::pair<JobStage, std::string> stage_;
  bool has_launched_ = false;
  AwakeClock silence_;
};

}  // namespace clproof
