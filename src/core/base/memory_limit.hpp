#pragma once

#include <cstddef>
#include <optional>

// Under `ulimit -v`, a driver that runs out of address space crashes as if it were faulty. So the
// runtime checks for room before it loads the drivers, builds a program or makes a buffer.

namespace clproof {

inline constexpr const char* memory_limit_message =
    "out of memory under the limit of 'ulimit -v'; raise it, or ask for a smaller job";

/// The limit in bytes, if there is one.
std::optional<std::size_t> address_space_limit();

/// Throws InputError unless the limit leaves room for `bytes`, and for a driver's compiler to run.
void require_address_space(std::size_t bytes = 0);

}  // namespace clproof
