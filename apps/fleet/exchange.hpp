#pragma once

#include "core/formats/json.hpp"
#include "harness/workers/awake_clock.hpp"

#include <mpi.h>

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace clproof::fleet {

/// Messages between rank 0 and each other rank. A thread of its own makes all the MPI calls, and
/// none that could wait for another rank. It also sends heartbeats, so that a rank that is stopped
/// or cut off can be told from one that is busy.
class Exchange {
 public:
  struct Location {
    std::array<char, MPI_MAX_PROCESSOR_NAME> host;
    /// The rank's number among those of its host.
    int local_rank;
  };

  /// Starts MPI. `interrupted` tells whether this process has had a signal.
  explicit Exchange(std::stop_token interrupted);

  int rank() const { return rank_; }
  /// Only rank 0 has these.
  const std::vector<Location>& locations() const { return locations_; }

  void send(int rank, const nlohmann::json& message);
  std::optional<nlohmann::json> receive(int rank);

  /// Sets the timeout here and in the peers.
  void set_timeout(double seconds);
  double timeout() const;
  /// Whether that rank was ever silent for the timeout. It then gets no more messages.
  bool has_lost(int rank) const;

  /// Sends SIGTERM to the peers.
  void interrupt_peers();

  /// Whether a peer has begun to `end`.
  bool is_closing(int rank) const;
  /// Ends MPI, once each peer has got this far. If one is lost, that would hang, so it aborts the
  /// job with `abort_code`.
  void end(int abort_code);

 private:
  enum class Tag { message, heartbeat, timeout, interrupt, close };

  struct Transfer {
    bool is_done();

    Tag tag = Tag::message;
    std::string bytes;
    std::optional<MPI_Request> request;
  };

  struct Peer {
    std::deque<Transfer> outgoing;
    std::deque<Transfer> incoming;
    std::deque<std::string> messages;
    AwakeClock silence;
    bool lost = false;
    bool is_closing = false;
  };

  bool has_lost_any() const;
  void run(const std::stop_token& abandoned);
  void start_receives();
  void advance(int rank, Peer& peer);
  void handle(Peer& peer, Transfer& transfer);

  int rank_ = 0;
  std::vector<Location> locations_;
  mutable std::mutex mutex_;
  std::map<int, Peer> peers_;
  /// This value lasts until the leader has read its flags.
  double timeout_ = 300;
  bool closing_ = false;
  std::stop_token interrupted_;
  std::jthread thread_;
};

}  // namespace clproof::fleet
