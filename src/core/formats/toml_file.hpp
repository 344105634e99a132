#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace clproof {

/// Throws InputError for bad syntax or deep nesting. Its message starts with the line's number.
toml::table parse_toml(std::string_view text);

}  // namespace clproof
