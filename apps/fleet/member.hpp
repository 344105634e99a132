#pragma once

#include "core/formats/json.hpp"
#include "harness/bench/bench.hpp"
#include "harness/check/grouping.hpp"
#include "harness/workers/device_worker.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clproof::fleet {

/// One rank, with all that the leader has learnt about it.
struct Member {
  bool is_healthy() const { return !fault; }

  int rank = 0;
  /// Its number among the ranks of its host.
  int local_rank = 0;
  std::string host;
  /// A rank that is silent for the timeout gives a fault, as its worker would.
  DeviceWorker* worker = nullptr;
  std::optional<DeviceInfo> device;
  /// Why it dropped out, if it did.
  std::optional<Fault> fault;

  // The results of `check`, `bench` and `mandelbrot`.
  std::optional<GroupedResults> checked;
  BenchResults measured;
  /// For each benchmark that it is slow at, the rate of other devices of its model.
  std::map<std::string, double> peer_rates;
  /// Number of bands or frames that it rendered.
  std::optional<std::size_t> pieces;
};

// A member's results, in each format. A fleet is large, so the text has few lines for each.

/// Such as "node7, rank 3, device 1 (NVIDIA H200, PCI ...)".
std::string label_of(const Member& member);
/// Its label and its fault, with no newline. It is empty for a healthy member.
std::string fault_line(const Member& member);

// Each says "ok", or gives the first failure and the number of them. `quiet` leaves out "ok".
std::string check_text(const Member& member, bool quiet, bool interrupted);
std::string bench_text(const Member& member, bool quiet);
/// A line for each fault that it found.
std::string reproducers_text(const Member& member);
/// A line for each benchmark that it is slow at.
std::string slowness_text(const Member& member);

/// One entry of "ranks".
Json rank_json(const Member& member);
/// The XML of a check, with a suite for each member.
std::string junit_of(const std::vector<Member>& members, bool interrupted);

}  // namespace clproof::fleet
