#include "driver/builtins/tables/collective.hpp"

#include "driver/builtins/suites.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {

KernelCase collective_case(std::string_view function, ScalarType type, const std::string& variant) {
  KernelCase own;
  own.info = {.name = fmt::format("collective/{}/{}{}{}", function, name_of(type),
                                  variant.empty() ? "" : "/", variant),
              .cost = 20,
              .family = fmt::format("collective/{}", function),
              .traits = {static_cast<int>(type)}};
  own.info.quick = is_sampled(own.info.name, 40);
  require_type(own.info.requirements, type);
  return own;
}

std::unique_ptr<Suite> make_collective_suite() {
  Cases cases;
  add_group_memory_cases(cases);
  add_group_function_cases(cases);
  return make_suite(std::move(cases));
}

}  // namespace clproof::driver::builtins
