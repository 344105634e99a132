#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clproof {

/// The text under `keyword` before a PNG's pixels, from the start of the file. Throws InputError if
/// that is damaged.
std::optional<std::string> read_png_text(std::string_view start, std::string_view keyword);

}  // namespace clproof
