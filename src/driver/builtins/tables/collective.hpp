#pragma once

#include "driver/builtins/call.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>

// What the cases of functions that work-items call together share.

namespace clproof::driver::builtins {

inline constexpr std::size_t collective_groups = 32;

/// The case `collective/FUNCTION/TYPE`, and then `/VARIANT` if there is one.
inline KernelCase collective_case(std::string_view function, ScalarType type,
                                  const std::string& variant = "") {
  KernelCase test;
  test.info = {.name = fmt::format("collective/{}/{}{}{}", function, name_of(type),
                                   variant.empty() ? "" : "/", variant),
               .cost = 20,
               .family = fmt::format("collective/{}", function),
               .traits = {static_cast<int>(type)}};
  test.info.quick = is_sampled(test.info.name, 40);
  require_type(test.info.requirements, type);
  return test;
}

}  // namespace clproof::driver::builtins
