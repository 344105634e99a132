#pragma once

#include "harness/plan/api_call.hpp"
#include "harness/plan/array.hpp"

#include <span>
#include <string>
#include <string_view>

namespace clproof {

/// A C string literal that holds any bytes.
std::string c_string(std::string_view text);

/// The unsigned C type of the same size. Floats are printed as their bits, which keeps NaNs and the
/// signs of zeros.
std::string bits_type_of(ScalarType type);
/// A braced initialiser of the elements' bits.
std::string bits_list(std::span<const std::byte> elements, ScalarType type);

struct CallsInC {
  /// Definitions of the host's functions that the statements use.
  std::string definitions;
  std::string statements;
};

/// The statements need the handles that a plan starts with, `status`, CHECK, and a `char *` for
/// each of the plan's buffers under its own name.
CallsInC calls_in_c(std::span<const ApiCall> calls);

}  // namespace clproof
