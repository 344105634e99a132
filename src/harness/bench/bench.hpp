#pragma once

#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include "harness/bench/benchmark.hpp"
#include "harness/observer.hpp"

#include <functional>
#include <string>
#include <vector>

namespace clproof {

struct BenchRequest {
  /// Those that `select_benchmarks` chose.
  std::vector<Benchmark> benchmarks;
  /// Where to find the peaks that those are compared with. With none, they get no `share`.
  std::vector<Benchmark> peaks;
  /// A program and its arguments, which must call `serve`.
  std::vector<std::string> worker_command;
  BuildOptions build;
  /// Multiplies the size of every built-in problem.
  double scale = 1;
  /// Seconds for which the worker may be silent.
  double timeout = 300;
  /// Optional. It gets each measurement as it comes, without its `share`.
  std::function<void(const Measurement&)> on_result;
};

struct BenchResults {
  /// A peak that was not chosen counts only if it failed.
  Tally tally() const;

  /// The peaks come first, and the user's kernels last.
  std::vector<Measurement> measurements;
  /// Whether launches were timed by the host, because the driver's clock disagrees with it.
  bool event_times_wrong = false;
  bool interrupted = false;
};

/// Those that match any pattern, and then the user's `own`. With neither, it gives them all. A
/// pattern that matches nothing throws InputError.
std::vector<Benchmark> select_benchmarks(std::vector<Benchmark> all,
                                         const std::vector<std::string>& patterns,
                                         const std::vector<Benchmark>& own = {});

/// Verifies and times each benchmark in a worker process, so that a crash or hang is only its own
/// result. Throws InputError for a mistake of the user's.
BenchResults bench(const BenchRequest& request, const DescribedDevice& device,
                   const Observer& observer = {});

}  // namespace clproof
