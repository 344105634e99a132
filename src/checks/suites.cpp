#include "checks/suite.hpp"

#include <array>

namespace clproof {

std::span<const SuiteEntry> built_in_suites() {
  static constexpr auto suites = std::to_array<SuiteEntry>({
      {"half", make_half_suite},
      {"program", make_program_suite},
      {"workload", make_workload_suite},
  });
  return suites;
}

}  // namespace clproof
