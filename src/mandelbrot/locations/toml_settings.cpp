#include "mandelbrot/locations/toml_settings.hpp"

#include <cmath>

namespace clproof {

// As a TOML number it would already have been rounded to a double.
std::string decimal_setting(const toml::table& table, std::string_view key,
                            const std::string& absent) {
  auto text = setting(table, key, absent, "a number in quotes, which keep all its digits");
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  return text;
}

std::uint32_t whole_setting(const toml::table& table, std::string_view key, std::uint32_t absent) {
  const auto value = setting<double>(table, key, absent, "a whole number");
  if (!(value >= 1 && value <= UINT32_MAX) || value != std::floor(value)) {
    throw InputError(fmt::format("{} must be a whole number from 1 to {}", key, UINT32_MAX));
  }
  return static_cast<std::uint32_t>(value);
}

}  // namespace clproof
