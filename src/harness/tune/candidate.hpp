#pragma once

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "harness/check/blame.hpp"
#include "harness/check/finding.hpp"
#include "harness/result.hpp"
#include "harness/tune/space.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace clproof {

/// The result of one combination of the parameters' values.
struct Candidate {
  bool passed() const { return status == ResultStatus::pass; }

  Macros macros;
  ResultStatus status = ResultStatus::fail;
  std::string detail;
  Samples samples;
  /// Only a user's candidate that was about to be recommended has the first of these, and one that
  /// was then rejected has both. Journals store neither.
  std::optional<Sanitization> sanitization;
  std::optional<Blame> blame;
};

/// The parameters' values give a size or a launch that cannot be. Other values may do.
class InvalidCandidate : public InputError {
 public:
  InvalidCandidate(const std::string& message, std::string short_message)
      : InputError(message), reason(std::move(short_message)) {}

  /// The message without the name of the user's file.
  std::string reason;
};

/// A mistake that no values of the parameters could get past, so it ends a search too.
class UnusableKernel : public InputError {
 public:
  using InputError::InputError;
};

/// What verifying a candidate found.
struct Verification {
  bool passed = false;
  /// What is wrong, or a remark on what the outputs were compared with.
  std::string detail;
  /// The size of its buffers, which limits how many workers there may be.
  std::uint64_t buffer_bytes = 0;
  /// Whether the kernel may have written to the process's own memory.
  bool strayed = false;
};

/// A candidate's program and data, in a worker process.
struct BuiltCandidate {
  /// A `thorough` test is all that `check` does.
  std::function<Verification(bool thorough)> verify;
  /// Gives the seconds of one run.
  std::function<double()> time;
  /// Only a user's kernel has this.
  std::function<Sanitization()> sanitize;
};
using BuildCandidate = std::function<BuiltCandidate(const Macros&)>;

struct CandidateOptions {
  bool operator==(const CandidateOptions&) const = default;

  /// A temporary folder that all the search's workers share.
  std::string shared_folder;
  /// False once a worker has crashed or hung in a `JobStage::optional`.
  bool runs_optional_stages = true;
};

}  // namespace clproof
