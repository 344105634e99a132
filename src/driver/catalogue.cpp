#include "driver/catalogue.hpp"

#include "driver/builtins/call.hpp"

namespace clproof::driver {
namespace {

template <auto AddCases>
std::unique_ptr<Suite> builtin_suite() {
  builtins::Cases cases;
  AddCases(cases);
  return builtins::make_suite(std::move(cases));
}

}  // namespace

Catalogue catalogue() {
  Catalogue all;
  all.suites = {
      {"math", builtin_suite<builtins::add_math_cases>},
      {"convert", builtin_suite<builtins::add_convert_cases>},
      {"integer", builtin_suite<builtins::add_integer_cases>},
      {"common", builtin_suite<builtins::add_common_cases>},
      {"geometric", builtin_suite<builtins::add_geometric_cases>},
      {"relational", builtin_suite<builtins::add_relational_cases>},
      {"vector", builtin_suite<builtins::add_vector_cases>},
      {"operator", builtin_suite<builtins::add_operator_cases>},
      {"atomic", builtin_suite<builtins::add_atomic_cases>},
      {"collective", builtin_suite<builtins::add_collective_cases>},
      {"half", make_half_suite},
      {"program", make_program_suite},
      {"generated", make_generated_suite},
      {"api", make_api_suite},
      {"image", make_image_suite},
      {"printf", make_printf_suite},
      {"language", make_language_suite},
  };
  for (SuiteEntry& suite : all.suites) suite.rule = rule_broken_by;
  for (const auto& family :
       {memory_benchmarks, arithmetic_benchmarks, link_benchmarks, half_benchmarks})
    append(all.benchmarks, family());
  return all;
}

}  // namespace clproof::driver
