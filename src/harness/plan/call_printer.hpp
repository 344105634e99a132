#pragma once

#include "harness/plan/api_call.hpp"

#include <span>
#include <string>

namespace clproof {

struct CallsInC {
  /// Definitions of the host's functions that the statements use.
  std::string definitions;
  std::string statements;
};

/// The statements need the handles that a plan starts with, `status`, CHECK, and a `char *` for
/// each of the plan's buffers under its own name.
CallsInC calls_in_c(std::span<const ApiCall> calls);

}  // namespace clproof
