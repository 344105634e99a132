#pragma once

#include "harness/bench/jobs.hpp"
#include "harness/tune/candidate.hpp"

#include <string>
#include <vector>

// What the tuner asks of a worker.

namespace clproof {

struct TuneTarget {
  bool operator==(const TuneTarget&) const = default;

  BenchmarkTarget bench;
  /// A workload's name, or the definition of a user's own kernel. That may be large, so only a
  /// process's first job has it.
  std::string workload;
  std::string definition;
  CandidateOptions options;
  /// How many of the fastest programs a worker keeps while it builds another.
  std::size_t max_kept = 1;
};

struct Verified {
  ResultStatus status = ResultStatus::fail;
  Verification verification;
  /// If it is invalid: why, with the file and line.
  std::string refusal;
  /// Whether that refusal holds for every candidate.
  bool ends_search = false;
};

/// Builds and verifies a candidate, and keeps its program.
struct VerifyCandidateJob {
  static constexpr const char* name = "verify candidate";
  using Result = Verified;

  TuneTarget target;
  Macros macros;
  bool thorough = false;
};

struct TimeCandidateJob {
  static constexpr const char* name = "time candidate";
  using Result = std::vector<double>;

  TuneTarget target;
  Macros macros;
  std::size_t min_runs = 1;
  /// If not 0, timing stops once the candidate is clearly slower than this.
  double seconds_to_beat = 0;
};

struct SanitizeCandidateJob {
  static constexpr const char* name = "sanitize candidate";
  using Result = Sanitization;

  TuneTarget target;
  Macros macros;
};

// Journals store candidates in this form, so keys may be added but not changed.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, macros, status, detail, samples)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CandidateOptions, shared_folder, runs_optional_stages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuneTarget, bench, workload, definition, options, max_kept)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verification, passed, detail, buffer_bytes, strayed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verified, status, verification, refusal, ends_search)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VerifyCandidateJob, target, macros, thorough)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeCandidateJob, target, macros, min_runs, seconds_to_beat)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SanitizeCandidateJob, target, macros)

}  // namespace clproof
