#pragma once

#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include "harness/observer.hpp"
#include "harness/tune/candidate.hpp"
#include "harness/tune/tunable.hpp"
#include "harness/workers/pool.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

struct TuneRequest {
  /// A program and its arguments, which must call `serve`.
  std::vector<std::string> worker_command;
  /// Compiler options for every candidate.
  std::string flags;
  /// The most worker processes. Large buffers leave room for fewer.
  std::size_t jobs = default_jobs();
  /// Seconds for one launch. With none, a user's kernel gets a multiple of its first candidate's.
  std::optional<double> timeout;
  /// With either limit, a model chooses which of a user's candidates to try. Those from a journal
  /// count as evaluations.
  std::optional<double> budget_seconds;
  std::optional<std::size_t> max_evaluations;
  /// Optional: a file that keeps results as they come. Those that it already has are reused.
  std::filesystem::path journal;
  /// For a built-in workload: a factor for its size and, optionally, where to store its winner.
  double scale = 1;
  std::filesystem::path tuning_directory;
  /// For the candidate of a user's kernel that is to be recommended.
  SanitizerOptions sanitizer;
  /// Optional. It gets each candidate's first result, and another if a later test rejects it.
  std::function<void(const Candidate&)> on_candidate;
};

struct TuneResults {
  Tally tally() const;
  /// The indices of the candidates that passed, the fastest first.
  std::vector<std::size_t> ranking() const;

  /// It passes if a candidate did.
  ResultStatus status = ResultStatus::fail;
  /// Why it failed or was skipped, or what the candidates were compared with.
  std::string detail;
  /// All candidates, in the order in which they were tried.
  std::vector<Candidate> candidates;
  std::optional<std::size_t> best;
  /// The best one's speed over that of the defaults, if they passed.
  std::optional<double> speed_up;
  /// How many results came from the journal.
  std::size_t resumed = 0;
  double seconds = 0;
  bool interrupted = false;
};

/// Finds the fastest candidate that passes all that `check` does. After a stop, it verifies the
/// best so far and gives that. Throws InputError for a mistake of the user's.
TuneResults tune(const Tunable& tunable, const TuneRequest& request, const DescribedDevice& device,
                 const Observer& observer = {});

}  // namespace clproof
