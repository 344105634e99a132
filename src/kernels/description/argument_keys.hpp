#pragma once

#include "kernels/description/toml_value.hpp"

// Reads the [arguments] of a table of keys, and the kinds of value that other keys share with them.

namespace clproof::kernels {

Formula formula_of(const TomlValue& value);
std::vector<Formula> formulas_of(const TomlValue& value);
std::optional<Formula> formula_at(const TomlValue& table, std::string_view key);
std::filesystem::path existing_file(const TomlValue& value);

std::map<std::string, ArgumentDescription> arguments_of(const TomlValue& table);
/// An argument that is written as a number, an expression or a list.
ArgumentDescription bare_argument_of(const TomlValue& value);

}  // namespace clproof::kernels
