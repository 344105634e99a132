#pragma once

#include <clproof/context.hpp>
#include <clproof/program.hpp>
#include "checks/experiment.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

enum class CaseStatus { pass, fail, crash, timeout, skip };
std::string_view name_of(CaseStatus status);

inline bool is_failure(CaseStatus status) {
  return status != CaseStatus::pass && status != CaseStatus::skip;
}

/// Where in a case things went wrong: enough to make its reproducer.
struct Clue {
  std::uint64_t launch = 0;
  std::optional<std::uint64_t> element;
};

struct CaseResult {
  std::string name;
  CaseStatus status = CaseStatus::pass;
  std::string detail;
  Clue clue;
  double seconds = 0;
  /// Kernel time for one element: the mean and the best over the case's launches, or 0.
  double average_ns = 0;
  double best_ns = 0;
};

struct CaseInfo {
  std::string name;
  /// Cases with the same batch share a program.
  std::string batch;
  /// For an exhaustive sweep: how the names of the cases that it extends begin.
  std::string extends;
  /// Roughly how long it takes; the longest batches start first.
  double cost = 1;
};

/// What a case may use, in the child process.
struct Bench {
  Context context;
  /// With no cache: `check` tests the compiler.
  BuildOptions build;
  std::uint64_t passes = 1;
  /// Says that a launch is about to start, and restarts the timeout. `fraction` is for long cases.
  std::function<void(std::uint64_t launch, double fraction)> heartbeat;
};

/// Runs one of the cases that were built together. It may throw.
using BuiltCases = std::function<CaseResult(const std::string& name)>;

/// A family of cases. To add one, implement this and list it in suites.cpp.
class Suite {
 public:
  virtual ~Suite() = default;

  /// The same for every device: one that cannot run a case skips it.
  virtual std::vector<CaseInfo> cases() const = 0;

  /// Compiles what the named cases share. `bench` outlives the result.
  virtual BuiltCases build(const std::vector<std::string>& names, const Bench& bench) = 0;

  /// The smallest launch that should show a case's failure. It builds and runs nothing.
  virtual Experiment reproduce(const std::string& name, const Clue& clue, const Device& device) = 0;
};

std::unique_ptr<Suite> make_half_suite();
std::unique_ptr<Suite> make_program_suite();
std::unique_ptr<Suite> make_workload_suite();

}  // namespace clproof
