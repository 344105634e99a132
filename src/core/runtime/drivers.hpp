#pragma once

#include <string>
#include <vector>

namespace clproof {

/// A registered driver that gives no device.
struct DriverProblem {
  /// Its .icd file or library, or its platform's name if it got that far.
  std::string driver;
  std::string reason;
};

/// The ICD loader skips such drivers silently, so this repeats its steps to find out why.
std::vector<DriverProblem> driver_problems();

/// The problems as the end of a message, such as " [a.icd: it cannot be loaded: ...]"; or nothing.
std::string driver_problems_text();

}  // namespace clproof
