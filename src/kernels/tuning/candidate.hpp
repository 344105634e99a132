#pragma once

#include "harness/bench/measurement_json.hpp"
#include "kernels/kernel_file.hpp"

#include <string>

namespace clproof {

/// What became of one combination of a kernel file's parameters.
struct KernelCandidate {
  bool passed() const { return status == "pass"; }

  Macros macros;
  /// "pass", "fail", "crash", "timeout", "error", or "invalid" for a launch that cannot be.
  std::string status;
  std::string detail;
  Samples samples;
};

// Journals store candidates in this form, so keys may be added but not changed.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCandidate, macros, status, detail, samples)

}  // namespace clproof
