#pragma once

#include <clproof/context.hpp>
#include "harness/workers/channel.hpp"
#include "harness/workers/messages.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace clproof {

/// The child's side of an IsolatedWorker.
class Server {
 public:
  /// Throws InputError unless this process was started as a worker.
  Server();

  /// `handler` takes a Job and gives its Result. Whatever it throws becomes a fault.
  template <class Job, class Handler>
  void handle(const Handler& handler) {
    handlers_[Job::name] = [handler](const nlohmann::json& body) -> nlohmann::json {
      return handler(body.get<Job>());
    };
  }

  /// Answers requests until the parent goes, or a job fails.
  void serve();

  /// Says what comes next, and restarts the timeout. A job starts in the build phase.
  void heartbeat(Phase phase) const;
  /// A heartbeat for timed loops. It seldom sends, because waking the parent disturbs a CPU's
  /// timings.
  std::function<void()> occasional_heartbeat() const;
  /// `text` goes at the end of a fault's detail, such as "in the reference".
  void announce_stage(JobStage stage, const std::string& text);
  bool is_in_stage() const { return in_stage_; }
  void send_event(const nlohmann::json& event) const;

  /// It is made once: that is slow on a GPU.
  const Context& context(const DeviceAddress& address);

 private:
  Channel channel_;
  std::map<std::string, std::function<nlohmann::json(const nlohmann::json&)>> handlers_;
  std::optional<Context> context_;
  bool in_stage_ = false;
};

}  // namespace clproof
