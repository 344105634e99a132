#pragma once

#include <string_view>

namespace clproof {

/// Gives back `text`, for the parser. Copying, comparing and printing JSON all recurse, so this
/// throws an nlohmann::json::exception, as bad syntax would, if it is nested more than 32 deep.
std::string_view shallow_json(std::string_view text);

}  // namespace clproof
