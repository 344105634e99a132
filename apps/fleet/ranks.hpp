#pragma once

#include "common/process.hpp"
#include "harness/workers/device_worker.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clproof::fleet {

class Exchange;

/// The processes of an MPI job, each with a worker. Rank 0 leads, and the others follow.
class Ranks {
 public:
  struct Location {
    std::string host;
    /// The rank's number among those of its host.
    std::size_t local_rank = 0;
  };

  /// Starts MPI, calls `lead` on rank 0 and serves it on the others, and ends MPI. If a rank has
  /// been lost, that would hang, so the job is aborted with the leader's exit code.
  static Exit run(const std::function<Exit(Ranks&)>& lead, const std::stop_token& stop);

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  const std::vector<Location>& locations() const { return locations_; }
  /// A rank that is silent for the timeout gives a fault, as its worker would.
  DeviceWorker& worker_of(int rank);
  void set_timeout(double seconds);
  /// Waits to hear from every rank, once the work is done. Returns a fault for each lost one.
  std::vector<std::optional<Fault>> ping();

 private:
  explicit Ranks(const std::stop_token& stop);
  void follow(const std::stop_token& stop);
  void end(Exit code);

  // Only a child calls the driver, because a rank that crashed would take the whole job with it.
  // It starts before MPI does, because some fabrics abort a process that forks later.
  LocalWorker worker_{worker_command()};
  int rank_ = 0;
  std::vector<Location> locations_;
  std::unique_ptr<Exchange> exchange_;
  std::vector<std::unique_ptr<DeviceWorker>> remote_workers_;
};

}  // namespace clproof::fleet
