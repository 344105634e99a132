#include "driver/catalogue.hpp"

#include "core/base/lists.hpp"
#include "driver/builtins/suites.hpp"
#include "driver/peaks/peaks.hpp"
#include "driver/suites.hpp"

namespace clproof::driver {

Catalogue catalogue() {
  Catalogue all;
  all.suites = {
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
  };
  for (const auto& family :
       {memory_benchmarks, arithmetic_benchmarks, link_benchmarks, half_benchmarks})
    append(all.benchmarks, family());
  return all;
}

}  // namespace clproof::driver
