#pragma once

#include <clproof/device.hpp>
#include "harness/bench/bench.hpp"
#include "harness/check/grouping.hpp"
#include "harness/workers/fault.hpp"

#include <map>
#include <optional>
#include <string>

namespace clproof::fleet {

/// One rank, with all that the leader has learnt about it.
struct Member {
  bool is_healthy() const { return !fault; }

  int rank = 0;
  std::string host;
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

}  // namespace clproof::fleet
