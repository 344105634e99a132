#pragma once

#include "station.hpp"

#include <memory>
#include <string>
#include <vector>

namespace clproof {

/// MPI, for as long as this lives. Rank 0 gives the orders, and the others follow.
class Ranks {
 public:
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  bool leads() const { return rank_ == 0; }
  /// This rank's number among those of its host.
  int place() const { return place_; }
  /// Every rank's host. Only the leader has them.
  const std::vector<std::string>& hosts() const { return hosts_; }

  /// For the leader: another rank's device. The rank is dismissed when this object ends.
  static std::unique_ptr<Station> station_of(int rank);

  /// For the others: passes the leader's requests to `answer` until dismissed.
  static void follow(const std::function<Json(const Json&)>& answer);

 private:
  int rank_ = 0;
  int place_ = 0;
  std::vector<std::string> hosts_;
};

/// One rank, as the leader knows it.
struct Member {
  bool is_sound() const { return !json.contains("fault"); }
  /// Keeps a reply's fault, if it has one, and gives whether the member is still sound.
  bool accept(const Json& reply);
  /// Such as "node7, rank 3, device 1 (NVIDIA H200)".
  std::string label() const;

  std::unique_ptr<Station> station;
  /// Its entry in the report.
  Json json;
};

/// Sends a request to every sound member, and keeps all of each reply in its entry.
void ask_all(std::vector<Member>& members, const Json& request);

}  // namespace clproof
