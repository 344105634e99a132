#pragma once

#include "device_worker.hpp"

#include <memory>
#include <string>
#include <vector>

namespace clproof {

/// MPI, for as long as this lives. Rank 0 sends the requests, and the others follow.
class Ranks {
 public:
  struct Location {
    std::string host;
    /// The rank's number among those of its host.
    std::size_t place = 0;
  };

  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  bool leads() const { return rank_ == 0; }
  /// Every rank's. Only the leader has them.
  const std::vector<Location>& locations() const { return locations_; }

  /// For the leader: a rank's device. Another rank is dismissed when this object ends.
  static std::unique_ptr<DeviceWorker> worker_of(int rank);

  /// For the others: passes the leader's requests to this rank's device until dismissed.
  static void follow();

 private:
  int rank_ = 0;
  std::vector<Location> locations_;
};

}  // namespace clproof
