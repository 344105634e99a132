#pragma once

#include "kernels/description/keys.hpp"

#include <toml++/toml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::kernels {

/// A value in a table of keys. Each accessor throws InputError, with the value's location, if the
/// value has another type.
class TomlValue {
 public:
  TomlValue(const toml::node& node, const KeyOrigin& origin, std::string key)
      : node_(&node), origin_(&origin), key_(std::move(key)) {}

  const toml::node& node() const { return *node_; }
  KeyLocation location() const;

  std::string text() const;
  bool flag() const;
  /// An integer beyond TOML's range is written in quotes.
  std::optional<long double> as_number() const;
  long double number() const;
  /// A list's items. Anything else is a list of one.
  std::vector<TomlValue> items() const;
  TomlValue item(const toml::node& node) const { return {node, *origin_, key_}; }

  /// A table's entries, in the file's order, or else by name.
  std::vector<std::pair<std::string, TomlValue>> entries() const;
  /// Refuses a table that has any other key.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  std::optional<TomlValue> find(std::string_view key) const;
  /// `meaning` says what the key should hold, if it is missing.
  TomlValue at(std::string_view key, std::string_view meaning) const;

 private:
  const toml::table& table() const;
  TomlValue member(std::string_view key, const toml::node& node) const;

  const toml::node* node_;
  const KeyOrigin* origin_;
  /// The whole dotted key.
  std::string key_;
};

}  // namespace clproof::kernels
