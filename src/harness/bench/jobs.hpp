#pragma once

#include <clproof/program.hpp>
#include "harness/bench/benchmark.hpp"
#include "harness/result_json.hpp"
#include "harness/workers/messages.hpp"

#include <string>

// What `bench` asks of a worker.

namespace clproof {

/// A BenchmarkContext, as a worker process is told of it.
struct BenchmarkTarget {
  static BenchmarkTarget of(const DescribedDevice& device, const BuildOptions& build,
                            double scale) {
    return {DeviceAddress::of(device), build.flags, build.cache_directory, build.tuning_directory,
            scale};
  }
  BuildOptions build() const {
    return {flags, cache_directory, {}, tuning_directory, /*check_arguments=*/false};
  }
  bool operator==(const BenchmarkTarget&) const = default;

  DeviceAddress device;
  std::string flags;
  std::string cache_directory;
  std::string tuning_directory;
  double scale = 1;
};

struct MeasureJob {
  static constexpr const char* name = "measure";
  using Result = Measurement;

  BenchmarkTarget target;
  std::string benchmark;
  /// Empty unless it is a user's own kernel.
  std::string definition;
};

/// Gives whether the driver's event times agree with the host's clock.
struct TestClockJob {
  static constexpr const char* name = "test clock";
  using Result = bool;

  DeviceAddress device;
};

class Server;
/// Opens the target, in the worker.
BenchmarkContext benchmark_context(const BenchmarkTarget& target, Server& server);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RooflineCost, read_bytes, written_bytes, instructions,
                                   instruction_ceiling, from_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, name, unit, cost, status, detail, rate, samples,
                                   ceiling, share, was_chosen, is_users)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchmarkTarget, device, flags, cache_directory,
                                   tuning_directory, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureJob, target, benchmark, definition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestClockJob, device)

}  // namespace clproof
