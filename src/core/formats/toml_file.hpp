#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace clproof {

/// Throws InputError, starting with the line.
toml::table parse_toml(std::string_view text);

}  // namespace clproof
