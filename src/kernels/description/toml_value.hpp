#pragma once

#include "kernels/description/description.hpp"

#include <toml++/toml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// A value in a TOML file, which can say where it is when it is not what its reader wants.
class TomlValue {
 public:
  TomlValue(const toml::node& node, const std::string& file, std::string key)
      : node_(&node), place_{file, node.source().begin.line, std::move(key)} {}

  const toml::node& node() const { return *node_; }
  const Place& place() const { return place_; }

  std::string text() const;
  bool flag() const;
  /// An integer beyond TOML's range is written in quotes.
  std::optional<long double> as_number() const;
  long double number() const;
  /// A list's items. Anything else is a list of one.
  std::vector<TomlValue> items() const;

  /// A table's entries, in the file's order.
  std::vector<std::pair<std::string, TomlValue>> entries() const;
  /// Refuses a table that has any other key.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  std::optional<TomlValue> find(std::string_view key) const;
  /// `meaning` says what the key should hold, if it is missing.
  TomlValue at(std::string_view key, std::string_view meaning) const;

 private:
  const toml::table& table() const;

  const toml::node* node_;
  Place place_;
};

}  // namespace clproof
