#pragma once

#include <cstdint>
#include <string_view>

namespace clproof {

/// A set of the readers of files, with one bit for each.
using Readers = std::uint32_t;
inline constexpr Readers every_reader = UINT32_MAX;

/// Gives bytes to some readers. Gives those that took them; the rest threw InputError.
Readers read_with(Readers chosen, std::string_view bytes);

}  // namespace clproof
