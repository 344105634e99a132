#pragma once

#include "harness/check/case.hpp"

// What the sanitizer and other builds say of a launch that ran to its end.

namespace clproof::kernels {

struct LaunchVerdict {
  /// It is a `skip` if the launch could be neither sanitized nor compared.
  CaseResult result;
  /// A build that disagrees with the program, if the launch failed for that.
  std::optional<OtherBuild> witness;
  /// Whether it passed, and an unoptimised build agrees or differs only as it may.
  bool passed_unoptimised = false;
};

/// `with_program` compares a build with what the program got, and `with_replay` compares it with a
/// new run of the program's own build.
LaunchVerdict verdict_on(const Sanitization& found, bool is_strict,
                         const CompareBuilds& with_program, const CompareBuilds& with_replay);

}  // namespace clproof::kernels
