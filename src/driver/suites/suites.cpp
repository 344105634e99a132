#include "driver/suites/suites.hpp"

#include "driver/builtins/suites.hpp"

#include <array>

namespace clproof {

std::span<const SuiteEntry> all_suites() {
  static constexpr auto suites = std::to_array<SuiteEntry>({
      {"math", builtins::make_math_suite},
      {"convert", builtins::make_convert_suite},
      {"integer", builtins::make_integer_suite},
      {"common", builtins::make_common_suite},
      {"geometric", builtins::make_geometric_suite},
      {"relational", builtins::make_relational_suite},
      {"vector", builtins::make_vector_suite},
      {"operator", builtins::make_operator_suite},
      {"atomic", builtins::make_atomic_suite},
      {"collective", builtins::make_collective_suite},
      {"half", make_half_suite},
      {"program", make_program_suite},
      {"generated", make_generated_suite},
      {"api", make_api_suite},
      {"image", make_image_suite},
      {"workload", make_workload_suite},
  });
  return suites;
}

}  // namespace clproof
