#pragma once

#include "driver/builtins/form.hpp"

#include <optional>

namespace clproof::driver::builtins {

struct Integers {
  Int x;
  Int y;
  Int z;
  /// The type of x.
  ScalarType type;
};

/// Gives nothing where the behaviour is undefined or left to the implementation. A result that the
/// type cannot hold is wrapped.
using IntegerReference = std::optional<Int> (*)(const Integers&);

inline Form::Reference on_integers(IntegerReference reference) {
  return [reference](const Operands& operands,
                     const Rules& /*rules*/) -> std::optional<Form::Answers> {
    const auto& [x, y, z] = operands;
    const std::optional<Int> result = reference({x.ordinal(), y.ordinal(), z.ordinal(), x.type});
    if (!result) return std::nullopt;
    return one(Answer::exactly(static_cast<std::int64_t>(*result)));
  };
}

/// Unsigned arithmetic wraps. Signed arithmetic must not overflow.
inline std::optional<Int> unless_overflow(Int result, ScalarType type) {
  return is_signed_integer(type) && !fits(result, type) ? std::nullopt : std::optional(result);
}

}  // namespace clproof::driver::builtins
