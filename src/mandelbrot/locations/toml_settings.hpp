#pragma once

#include <clproof/error.hpp>
#include "mandelbrot/locations/location.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cstdint>
#include <string>
#include <string_view>

// What the locations in TOML share. A key may be a path, and a wrong value throws InputError.

namespace clproof {

Location parse_fraktaler(const toml::table& table);
Location parse_rust_fractal(const toml::table& table);

template <class T>
T setting(const toml::table& table, std::string_view key, T absent, std::string_view wanted) {
  const auto node = table.at_path(key);
  if (!node) return absent;
  const std::optional<T> value = node.value<T>();
  if (!value) throw InputError(fmt::format("{} must be {}", key, wanted));
  return *value;
}

std::string decimal_setting(const toml::table& table, std::string_view key,
                            const std::string& absent);
std::uint32_t whole_setting(const toml::table& table, std::string_view key, std::uint32_t absent);

}  // namespace clproof
