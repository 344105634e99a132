#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

// Under `ulimit -v`, a driver that runs out of address space fails as if it were faulty.

namespace clproof {

inline constexpr std::string_view memory_limit_message =
    "out of memory under the limit of 'ulimit -v'; raise it, or ask for a smaller job";

/// How a worker tells its parent. No driver is known to exit with it.
inline constexpr int memory_limit_exit_code = 112;

/// In bytes; nothing if there is none.
std::optional<std::size_t> address_space_limit();

/// Whether that limit is near enough to explain a failure. A signal handler may call it.
bool is_at_memory_limit();

/// Throws InputError unless the limit leaves room for `bytes` more. A driver may crash if not,
/// while the limit is still too far off to be blamed.
void require_address_space(std::size_t bytes);

/// The message for an error that the limit may have caused; nothing if it cannot have.
std::optional<std::string> blame_on_memory_limit(const std::exception& error);

}  // namespace clproof
