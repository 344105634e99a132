#pragma once

#include "kernels/request.hpp"
#include "kernels/tuning/candidate.hpp"

#include <cstdint>
#include <string>

// What the tuner asks of a worker.

namespace clproof {

struct TuneTarget {
  bool operator==(const TuneTarget&) const = default;

  DeviceAddress device;
  std::string flags;
  KernelRequest request;
  std::string shared_folder;
};

struct Verified {
  KernelCandidate candidate;
  std::uint64_t buffer_bytes = 0;
  /// Whether the kernel may have written to the process's own memory.
  bool strayed = false;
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
  std::size_t fewest_runs = 1;
  /// If not 0, timing stops once the candidate is clearly slower than this.
  double seconds_to_beat = 0;
};

/// How many timed programs a worker keeps, and so how many are worth timing again.
inline constexpr std::size_t most_finalists = 8;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuneTarget, device, flags, request, shared_folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verified, candidate, buffer_bytes, strayed, refusal, ends_search)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VerifyCandidateJob, target, macros, thorough)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeCandidateJob, target, macros, fewest_runs, seconds_to_beat)

}  // namespace clproof
