#pragma once

#include "harness/plan/array.hpp"

#include <span>
#include <string>
#include <string_view>

namespace clproof {

/// A literal, in which any bytes are inert.
std::string c_string(std::string_view text);

/// Floats are given as their bits, which keeps NaNs and the signs of zeros.
std::string bits_type_of(ScalarType type);
/// In braces.
std::string bits_list(std::span<const std::byte> elements, ScalarType type);

}  // namespace clproof
