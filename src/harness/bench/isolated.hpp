#pragma once

#include "harness/bench/runner.hpp"
#include "harness/catalogue.hpp"
#include "harness/workers/isolated_worker.hpp"

#include <string>
#include <vector>

namespace clproof {

class Server;

/// A BenchmarkContext, as a worker process is told of it.
struct BenchmarkTarget {
  DeviceAddress device;
  std::string flags;
  std::string cache_directory;
  std::string tuning_directory;
  double scale = 1;
};

/// Measures and tunes one device from a worker process, so that a benchmark or a candidate that
/// crashes or hangs is only a failure of its own.
class IsolatedBenchmarks {
 public:
  /// The command must call `serve_benchmarks`. The worker may be silent for `timeout` seconds.
  IsolatedBenchmarks(std::vector<std::string> command, const Device& device,
                     const BuildOptions& build, double scale, double timeout);

  std::vector<Measurement> run(const std::vector<Benchmark>& benchmarks,
                               const Control& control = {});
  /// Whether launches are timed by the driver's clock, and not by the host's in its place.
  bool trusts_event_times();
  /// This object and the tunable must outlive it.
  CandidateTimer timer_for(const Tunable& tunable);

 private:
  template <class Job>
  Reply<Job> call(const Job& job);

  IsolatedWorker worker_;
  Device device_;
  BenchmarkTarget target_;
  Timeouts timeouts_;
};

void serve_benchmarks(Server& server, const Catalogue& catalogue);

}  // namespace clproof
